import { fieldOf, stateOf } from '../act/fields';
import type { PageContext } from '../api';
import { type Box, boxOf, type Point } from '../dom/geometry';
import { elementAt, isDisabled, isWithin } from '../dom/tree';
import { type Control, type Moment, textTarget } from './moment';
import type { Intent, Omission } from './reports';

const DRAG_DISTANCE = 8;
const MOST_POINTS = 200;
const TOGGLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
const ENTRY = /^(textbox|searchbox|spinbutton|slider)$/;

const pointOf = ({ clientX: x, clientY: y }: MouseEvent): Point => ({ x, y });
const holds = (box: Box, { x, y }: Point): boolean =>
  x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
const offsetIn = (box: Box, { x, y }: Point): [number, number] => [Math.round(x - box.x), Math.round(y - box.y)];

export function modifiersOf(event: MouseEvent | KeyboardEvent): string[] {
  return ['Control', 'Alt', 'Meta', 'Shift'].filter((key) => event.getModifierState(key));
}

/** What it means to click a control, or to work it with a key. Nothing, where an `input` event will tell. */
export function activation({ editors, privacy }: PageContext, { element, role, uid: on }: Control): Intent | undefined {
  if (isDisabled(element) || element.localName === 'select') return undefined;
  const { checked, kind } = stateOf(fieldOf(element), editors, privacy);
  if (TOGGLE.test(role) && checked !== undefined)
    return { do: checked === true && !role.endsWith('radio') ? 'uncheck' : 'check', on, sets: true };
  if (ENTRY.test(role) || role === 'combobox' || (kind === 'file' && role === 'button' && !element.matches('button')))
    return { do: 'click', on, keepIf: 'needed' };
  return { do: 'click', on, keepIf: /^(img|dropzone|draggable)$/.test(role) ? 'changed' : undefined };
}

/** One press of a mouse button, from down to up: a click or a drag. */
export class Press {
  readonly control: Control | undefined;
  /** What it comes to if the pointer stays where it is. */
  readonly click: Intent | undefined;
  private readonly points: Point[];
  private readonly canvas: Box | undefined;
  private readonly scroll: Point;
  /** Where things were as the drag began. A sortable list moves them under the pointer. */
  private places: { control: Control; box: Box }[] | undefined;

  constructor(
    private readonly context: PageContext,
    event: MouseEvent,
    private readonly node: HTMLElement,
    readonly moment: Moment,
  ) {
    const control = moment.controlAround(node);
    const point = pointOf(event);
    this.control = control;
    this.points = [point];
    this.scroll = { x: context.win.scrollX, y: context.win.scrollY };
    this.canvas = node.localName === 'canvas' && control ? boxOf(control.element) : undefined;
    const plain: Intent = { do: 'click', on: control?.uid ?? textTarget(node), keepIf: 'changed' };
    const click = event.button === 2 ? { ...plain, do: 'rightclick' } : control ? activation(context, control) : plain;
    const held = event.button === 1 ? ['Control'] : modifiersOf(event);
    this.click = click && { ...click, modifiers: (click.do === 'click' && held.join('+')) || undefined };
    // What is drawn on a canvas changes no line of the page.
    if (this.click && this.canvas) this.click = { ...this.click, at: offsetIn(this.canvas, point), keepIf: undefined };
  }

  get dragging(): boolean {
    return this.places !== undefined;
  }

  move(event: MouseEvent): void {
    const [start, point] = [this.points[0] as Point, pointOf(event)];
    if (this.canvas) this.points.push(point);
    if (event.type !== 'dragstart' && Math.hypot(point.x - start.x, point.y - start.y) < DRAG_DISTANCE) return;
    this.places ??= this.moment.all.map((control) => ({ control, box: boxOf(control.element) }));
  }

  release(event: MouseEvent): Intent | Omission | undefined {
    const { control, canvas, context, points } = this;
    if (!this.places) return this.click;
    if (canvas) {
      const stride = Math.ceil(points.length / MOST_POINTS);
      const path = [...points.filter((_, index) => index % stride === 0), pointOf(event)];
      return { do: 'drag', on: control?.uid, path: path.map((point) => offsetIn(canvas, point)) };
    }
    const { x, y } = pointOf(event);
    const point = { x: x + context.win.scrollX - this.scroll.x, y: y + context.win.scrollY - this.scroll.y };
    const own = this.places.find((place) => place.control === control)?.box;
    const native = event.type === 'drop';
    if (control && ENTRY.test(control.role)) return this.click;
    if (own && control?.role !== 'draggable' && !native && holds(own, point)) return this.click;
    if (!native && control?.role !== 'draggable' && context.win.getSelection()?.isCollapsed === false) return undefined;

    const source = control?.element ?? this.node;
    const on = control?.uid ?? textTarget(this.node, true);
    const keepIf = control?.role === 'draggable' ? undefined : 'changed';
    const [onto] = this.places
      .filter(({ control, box }) => holds(box, point) && !isWithin(control.element, source))
      .sort((a, b) => a.box.width * a.box.height - b.box.width * b.box.height);
    if (onto && /^(draggable|dropzone)$/.test(onto.control.role))
      return { do: 'drag', on, to: onto.control.uid, keepIf };
    if (onto) return { do: 'drag', on, to: onto.control.uid, at: offsetIn(onto.box, point), keepIf };
    if (own && !native) return { do: 'drag', on, to: on, at: offsetIn(own, point), keepIf };
    const under = elementAt(context.win.document, x, y);
    const to = under && !isWithin(under, source) && !isWithin(source, under) ? textTarget(under, true) : undefined;
    if (to) return { do: 'drag', on, to, keepIf };
    return control ? 'drag' : undefined;
  }
}
