import { squeeze } from '../../snapshot/format';
import { branch, leaf, type Part, type PartKind, type Widget } from '../../snapshot/tree';
import { messageOf } from '../../utils/errors';
import { readScreen, SCREEN, type Screen } from '../adapters/xterm';
import { dom } from '../dom/native';
import { headingLevel, isFrame, isIgnored, isRendered, isText, shadowOf, styleOf, type Win } from '../dom/tree';
import { isCodeEditor, openPanelsOf } from '../editors/code-editors';
import { type Editors, isEditingHost } from '../editors/editors';
import { howClosed } from './closed';
import { generatedText, mayHaveGeneratedText } from './generated';
import { addressOf, altOf, imageWidget, isPictureSized } from './images';
import { draggedControl, type Handles, inferWidget, isPlainControl, type Surroundings, TabStops } from './inferred';
import { fillsList, keepsSpace, kindOf, signature, standsApart } from './layout';
import { Limits } from './limits';
import { isDrawnFormula, mathText } from './math';
import { withPlayback } from './media';
import { ariaName } from './names';
import { isPlaced, sortAsDrawn } from './order';
import { markOrnaments, ornamentOf } from './ornaments';
import { IconRuns, isSigns, markRatings } from './ratings';
import { LONG_LIST, type Skimmer } from './skim';
import { markStandouts } from './standouts';
import { escapesLine, Strikes, struck } from './struck';
import { stylingOf, stylingOfTag } from './styling';
import { TextReader } from './text';
import { minuteOf, placeEvents } from './timetable';
import { isOpaque, isUnseen, shownWhenFolded } from './visibility';
import { explicitRole, standIn, type WidgetContext, widgetOf } from './widgets';
import { areasOf, nameWordlessCell } from './wordless';

export interface WalkContext extends WidgetContext {
  win: Win;
  editors: Editors;
  handles: Handles;
  hidden?: boolean | undefined;
  skimmer?: Skimmer | undefined;

  /** Has the last word on what each visible element is. */
  overrule?: ((element: HTMLElement, widget: Widget | undefined) => Widget | undefined) | undefined;
}

type Parts = Part<Node>[];

/** What an element inherits from those around it. */
interface Scope extends Surroundings {
  visible: boolean;
  /** Its text is some control's name already. */
  muted: boolean;
  preformatted: boolean;
  /** What strikes its text: a style, which some boxes escape, or a `del`. */
  struck: '' | 'style' | 'del';
  /** It is in a row or a list item. */
  listed: boolean;
  /** It is in an SVG that is large enough to be content. */
  drawing: boolean;
  /** It lays out several children as a flex or grid box. */
  flex: boolean;
  generated: Set<Element> | undefined;
  /** The nearest part around it. */
  holder: Part<Node>;
}

/** What is read of an element once, for all the steps that need it. */
interface Visit {
  element: HTMLElement;
  tag: string;
  style: CSSStyleDeclaration;
  display: string;
  attributes: string[];
  classes: string;
  role: string;
  kind: PartKind;
  outer: Scope;
  /** What its children inherit. */
  scope: Scope;
  /** It is a small picture with a name of its own. */
  named: boolean;
}

/** How much had been read when an element's content began. */
interface Position {
  parts: number;
  words: number;
  widgets: number;
  characters: number;
  closed: number;
}

const MARKING = /^(aria-|on|data-page|role$|hidden$|contenteditable$|draggable$|tabindex$)/;
const PICTURES = new Set(['img', 'canvas', 'video', 'svg', 'embed']);
const SHORTEST_SECTION = 12;
const LONGEST_PRICE = 60;
/** A number with at most a short word or a sign on each side. */
const PRICE = /^\s*(?:[^\d\s]{1,4}\s*)?\d[\d\s.,']*(?:[^\d\s]{1,4}\s*)?$/;

/** Reads what is rendered under an element into a tree of parts. */
export class Walk {
  readonly roots: ShadowRoot[] = [];
  private readonly limits = new Limits();
  private readonly tabStops = new TabStops();
  private readonly strikes = new Strikes();
  private readonly iconRuns = new IconRuns();
  private readonly texts: TextReader;
  /** The last words, for a raised number to join them. */
  private last: Part<Node> | undefined;
  private words = 0;
  private widgets = 0;
  /** What `words` was after the last text that may be a price. */
  private lastNumber = 0;
  private readonly times: Text[] = [];
  private readonly closed: Part<Node>[] = [];
  private readonly signs: Part<Node>[] = [];
  /** Parts whose children may be drawn in another order, and whether `order` applies to them. */
  private readonly unsorted = new Map<Part<Node>, boolean>();
  private fault: string | undefined;
  private depth = 0;

  constructor(private readonly context: WalkContext) {
    this.texts = new TextReader(this.limits, context.privacy);
  }

  /** What was not read, in words. */
  get cut(): string | undefined {
    return [this.limits.cut, this.fault].filter(Boolean).join('; ') || undefined;
  }

  from(root: HTMLElement): Part<Node> {
    const top = branch<Node>('block', root);
    this.guarded(root, top.children, {
      visible: true,
      muted: false,
      preformatted: false,
      struck: '',
      listed: false,
      drawing: false,
      flex: false,
      cursor: 'auto',
      control: '',
      generated: mayHaveGeneratedText(dom(root).getRootNode() as Document),
      marked: false,
      holder: top,
    });
    try {
      this.iconRuns.markRatings();
      for (const [holder, isFlex] of this.unsorted) sortAsDrawn(holder, isFlex);
      markRatings(this.signs);
      placeEvents(top, this.times);
      markStandouts(top);
      markOrnaments(top);
    } catch (error) {
      this.fault ??= `what only styles show could not be read (${messageOf(error)})`;
    }
    return top;
  }

  /** An element that cannot be read costs only itself. */
  private guarded(element: HTMLElement, out: Parts, outer: Scope): void {
    const { depth } = this;
    try {
      this.element(element, out, outer);
    } catch (error) {
      this.depth = depth;
      const name = `<${Reflect.get(this.context.win.Element.prototype, 'localName', element)}>`;
      this.fault ??= `${name} could not be read (${messageOf(error)})`;
      out.push(leaf('text', outer.holder.source, ` (not read: ${name}) `));
    }
  }

  private element(element: HTMLElement, out: Parts, outer: Scope): void {
    const visit = this.admit(element, out, outer);
    if (!visit) return;
    const { tag, style, kind, display, scope } = visit;
    if (isFrame(element, tag)) {
      if (scope.visible) this.frame(element, out);
      return;
    }
    const widget = scope.visible ? this.identify(visit, out) : undefined;

    const apart = widget || (kind !== 'inline' && kind !== 'block');
    if (apart) this.texts.separate();
    const boxed = kind === 'inline' && display !== 'inline' && display !== 'contents';
    const spaced = boxed || (kind === 'inline' && !scope.preformatted && standsApart(element, style, this.context.win));
    if (spaced) out.push(leaf('text', element, ' '));

    const part = this.openPart(visit, widget, out);
    const into = part?.children ?? out;
    const start = this.position(into);
    const escapes = outer.struck === 'style' && escapesLine(style);
    if (escapes) scope.struck = '';
    this.inside(visit, widget, kind !== 'inline' || boxed, into, out);
    if (this.isCrossedPrice(visit, start)) this.strike(into.slice(start.parts));
    if (escapes) this.strikes.spare(into.slice(start.parts));
    if (part && scope.visible) this.markIfClosed(visit, part, start);

    if (widget?.code) for (const panel of openPanelsOf(element)) this.guarded(panel, out, outer);
    if (part && kind === 'cell' && this.words === start.words && scope.visible) nameWordlessCell(part);
    if (tag === 'img' && scope.visible && visit.attributes.includes('usemap'))
      out.push(...areasOf(element as HTMLImageElement, this.context));
    if (apart) this.texts.separate();
    if (boxed) out.push(leaf('text', element, ' '));
  }

  /** Gives nothing for an element that is left out, or that is read without going into it. */
  private admit(element: HTMLElement, out: Parts, outer: Scope): Visit | undefined {
    const { hidden, win } = this.context;
    const own = dom(element);
    const tag = own.localName;
    if (tag === 'title') this.shapeTitle(element, out, outer);
    // An image map's areas are read with its picture.
    if (isUnseen(tag) || tag === 'area' || !this.limits.admits(this.depth)) return undefined;
    const style = styleOf(element, win);
    const { display } = style;
    if (display === 'none' && !isPlaying(element, tag)) {
      if (!hidden || (tag === 'input' && own.matches('[type=hidden]'))) return undefined;
    }
    if (tag === 'br') {
      out.push(outer.preformatted ? leaf('verbatim', element, '\n') : leaf('break', element, ''));
      return undefined;
    }
    const attributes = own.getAttributeNames();
    const marked = attributes.some(isMarking);
    if (marked && (isIgnored(element) || isDrawnFormula(element))) return undefined;
    if (marked && (own.hidden as unknown) === 'until-found' && !hidden) return undefined;
    const role = marked ? explicitRole(element) : '';
    const classes = attributes.includes('class') ? (own.getAttribute('class') as string) : '';
    const scope = scopeWithin(outer, tag, style, hidden || style.visibility === 'visible', marked);
    return {
      element,
      tag,
      style,
      display,
      attributes,
      classes,
      role,
      kind: kindOf(tag, role, fillsList(element, tag, display) ? 'block' : display),
      outer,
      scope,
      named: false,
    };
  }

  /** Finds what a visible element is, and tells its scope. A small picture is only a hint. */
  private identify(visit: Visit, out: Parts): Widget | undefined {
    const { element, tag, role, scope } = visit;
    let widget = this.widget(visit);
    if (this.context.overrule) widget = this.context.overrule(element, widget);
    const icon = !widget && (PICTURES.has(tag) || role === 'img') ? altOf(element) : '';
    if (icon && !scope.muted && (scope.control || !isSaidNext(element, icon))) out.push(leaf('hint', element, icon));
    visit.named = Boolean(icon);
    if (widget && widget.shape !== 'region' && widget.shape !== 'listener') scope.control = widget.role;
    if (tag === 'svg') scope.drawing ||= widget?.role === 'img';
    return widget;
  }

  /** A plain inline element gets no part: its content and its classes go to the part around it. */
  private openPart(visit: Visit, widget: Widget | undefined, out: Parts): Part<Node> | undefined {
    const { element, tag, style, display, attributes, classes, kind, outer, scope } = visit;
    const styling = attributes.length ? stylingOf(element, tag, classes, attributes) : stylingOfTag(element, tag);
    const isFocus = element === this.context.focus;
    const ornament = !widget && scope.visible && !visit.named && ornamentOf(element, tag, styling);
    if (ornament) {
      out.push(ornament);
      this.iconRuns.add(ornament, this.words + this.widgets);
    }
    if (widget) this.widgets++;
    if (kind === 'inline' && !widget && !isFocus) {
      if (styling) outer.holder.innerClasses += ` ${styling}`;
      return undefined;
    }
    const own = dom(element);
    const part = branch<Node>(kind, element, widget);
    part.classes = styling;
    if (kind === 'heading') part.level = headingLevel(element);
    else if (kind === 'block' && own.childElementCount) part.text = signature(element, tag, classes);
    if (isFocus) part.focus = true;
    out.push(part);
    if (!outer.control && ((outer.flex && style.order !== '0') || (attributes.includes('style') && isPlaced(element))))
      this.unsorted.set(outer.holder, outer.flex);
    scope.holder = part;
    scope.flex = (display === 'flex' || display === 'grid') && own.childElementCount > 1;
    return part;
  }

  private position({ length: parts }: Parts): Position {
    return {
      parts,
      words: this.words,
      widgets: this.widgets,
      characters: this.limits.characters,
      closed: this.closed.length,
    };
  }

  /** Reads what is in an element `into` its part. `out` holds that part. */
  private inside(visit: Visit, widget: Widget | undefined, hasBox: boolean, into: Parts, out: Parts): void {
    const { element, tag, style, scope } = visit;
    const screen = visit.classes.startsWith(SCREEN) && scope.visible ? readScreen(element) : undefined;
    if (tag === 'math') into.push(leaf('text', element, scope.visible ? mathText(element) : ''));
    else if (screen) this.terminal(element, screen, into);
    else if (!isOpaque(tag) && (widget?.shape !== 'leaf' || tag === 'svg')) {
      if (visit.attributes.length && scope.visible) this.decorations(visit, widget, hasBox, into);
      // An element's content is drawn after the image that stands for it.
      this.content(element, tag, style, widget?.shape === 'leaf' ? out : into, scope);
    }
  }

  private isCrossedPrice({ element, classes, style, scope }: Visit, start: Position): boolean {
    if (this.lastNumber <= start.words || !classes || scope.struck) return false;
    const isShort = this.words - start.words <= 4 && this.limits.characters - start.characters <= LONGEST_PRICE;
    return isShort && this.strikes.isCrossedOut(element, classes, style, this.last?.source ?? element);
  }

  private markIfClosed({ element, style, attributes, kind, outer }: Visit, part: Part<Node>, start: Position): void {
    const [texts, length] = [this.words - start.words, this.limits.characters - start.characters];
    if (kind !== 'block' || !texts || this.depth <= 1 || outer.control) return;
    // A parent's class can shut the plain box that it ends with.
    if (!attributes.length && (!outer.holder.classes || dom(element).nextElementSibling)) return;
    const isLong = length > SHORTEST_SECTION;
    // A drawer may have few words, as an empty basket does. It is then known by its controls and its fixed place.
    const isDrawerSized = () => (isLong && texts > 1) || (this.widgets > start.widgets && style.position === 'fixed');
    const mayBeDrawer = attributes.length && !outer.listed && isDrawerSized();
    if (!isLong && !mayBeDrawer) return;
    const note = howClosed(element, style, mayBeDrawer ? this.depth : undefined);
    if (note) this.close(part, note, start.closed);
  }

  private widget({ element, tag, role, classes, kind, style, scope, outer }: Visit): Widget | undefined {
    const { context } = this;
    if ((tag === 'div' || tag === 'pre') && isCodeEditor(element, classes)) return context.editors.codeWidget(element);
    if ((scope.marked || tag === 'body') && isEditingHost(element, tag))
      return context.editors.richWidget(element, role, context.privacy.isConcealed(element));
    if (tag === 'label') {
      const { control } = element as HTMLLabelElement;
      if (control && !isRendered(control)) return standIn(element as HTMLLabelElement, context);
      if (control) {
        scope.muted = context.labels.isName(element as HTMLLabelElement);
        scope.control = 'label';
        return undefined;
      }
    }
    const widget = widgetOf(element, tag, role, context, scope.marked);
    if (widget && widget.shape !== 'region') {
      scope.muted = false;
      if (outer.struck && outer.control === 'label' && widget.captioned) widget.label = struck(widget.label);
      if (outer.marked && tag === 'button' && draggedControl(element.parentElement) === element)
        widget.states.push('draggable');
      return widget;
    }
    const isPicture = PICTURES.has(tag) || ((role === 'img' || tag === 'object') && !dom(element).childElementCount);
    if (isPicture && isPictureSized(element)) return imageWidget(element, addressOf(element, style.backgroundImage));
    if (tag === 'audio') {
      return withPlayback(
        { role: tag, states: [], label: ariaName(element), shape: 'leaf' },
        element as HTMLAudioElement,
      );
    }
    const inferred = inferWidget(element, tag, kind, style, scope, outer, context.handles, this.tabStops, widget);
    const isShape =
      !inferred && outer.drawing && outer.control !== 'link' && element.firstElementChild?.localName === 'title';
    return isShape ? { role: 'shape', states: [], label: '', shape: 'loose' } : inferred;
  }

  /** A background picture, and the name of an icon inside a control. */
  private decorations(
    { element, tag, style, scope }: Visit,
    widget: Widget | undefined,
    hasBox: boolean,
    out: Parts,
  ): void {
    const own = dom(element);
    if (
      scope.marked &&
      scope.control &&
      !widget &&
      tag !== 'svg' &&
      own.hasAttribute('aria-label') &&
      own.role !== 'img'
    ) {
      const label = own.closest('svg[aria-hidden=true]') ? '' : ariaName(element);
      if (label && !scope.muted && !own.textContent?.includes(label)) out.push(leaf('hint', element, label));
    }
    if (!hasBox || tag === 'body' || tag === 'html') return;
    const background = style.backgroundImage;
    if (background === 'none' || !background.includes('url(') || !isPictureSized(element)) return;
    // A small picture in a large box is an icon or a pattern.
    const fills = /cover|contain|100%/.test(style.backgroundSize) || !own.textContent?.trim();
    const address = addressOf(element, background);
    if (fills && address) out.push(branch<Node>('inline', element, imageWidget(element, address)));
  }

  private content(element: HTMLElement, tag: string, style: CSSStyleDeclaration, out: Parts, outer: Scope): void {
    const root = shadowOf(element);
    const first = dom(root ?? element).firstChild;
    const generates = !outer.muted && (outer.generated?.has(element) ?? true);
    if (!first && !generates && !root && tag !== 'slot') return;
    this.depth++;
    const mayStrike = first && !outer.struck && !outer.muted && outer.visible;
    const isStruck = mayStrike && (tag === 'del' || style.textDecorationLine.includes('line-through'));
    if (isStruck) outer.struck = tag === 'del' ? tag : 'style';
    const [start, words] = [out.length, this.words];
    const quoted = tag === 'q' && outer.visible && !outer.muted;
    if (quoted) out.push(leaf('text', element, '“'));
    if (generates) this.generated(element, '::before', out);

    const scope = root ? { ...outer, generated: mayHaveGeneratedText(root) } : outer;
    if (root) {
      this.roots.push(root);
      this.context.privacy.watch(root);
    }
    const assigned = tag === 'slot' ? (element as HTMLSlotElement).assignedNodes?.() : undefined;
    const shown = this.context.hidden ? undefined : shownWhenFolded(element, tag, style, outer.marked);
    if (assigned?.length) for (const node of assigned) this.node(node, style, out, { ...outer, generated: undefined });
    else if (shown) for (const child of shown) this.guarded(child, out, scope);
    else if (this.context.skimmer && !root && dom(element).childElementCount > LONG_LIST) {
      for (const node of this.context.skimmer.children(element, () => this.limits.characters))
        this.node(node, style, out, scope);
    } else for (let node = first; node; node = dom(node).nextSibling) this.node(node, style, out, scope);

    if (generates) this.generated(element, '::after', out);
    if (quoted) out.push(leaf('text', element, '”'));
    if (isStruck && this.words > words) this.strike(out.slice(start));
    this.depth--;
  }

  private strike(parts: Parts): void {
    this.strikes.strike(parts);
    this.texts.separate();
  }

  private node(node: Node, style: CSSStyleDeclaration, out: Parts, scope: Scope): void {
    const { nodeType } = dom(node);
    if (nodeType === 1) this.guarded(node as HTMLElement, out, scope);
    // In XML, text may also be a CDATA section.
    if ((nodeType !== 3 && nodeType !== 4) || !scope.visible || scope.muted) return;
    const { data } = node as Text;
    // Most text nodes are the markup's own indentation.
    if (!scope.preformatted && data[0] === '\n' && data.length > 1 && !data.trim()) {
      if (!endsInBreak(out, scope)) out.push(leaf('text', node, ' '));
      return;
    }
    const { texts, last } = this;
    const text = texts.read(node as Text, style);
    if (texts.joint && last) {
      // A control's name stays as a screen reader has it, apart from spaces.
      last.text = last.text.trimEnd() + (scope.control ? ' ' : texts.joint) + text;
      if (node === this.context.focus) last.focus = true;
      return;
    }
    const keeps = (scope.preformatted || /\n|\t| {2}/.test(data)) && keepsSpace(data, style, scope.preformatted);
    const part = leaf<Node>(keeps ? 'verbatim' : 'text', node, text);
    if (text.trim()) {
      this.last = part;
      this.words++;
      if (text.length <= LONGEST_PRICE && PRICE.test(text)) this.lastNumber = this.words;
      if (minuteOf(text) !== undefined) this.times.push(node as Text);
      if (!scope.control && isSigns(text)) this.signs.push(part);
    }
    if (node === this.context.focus) part.focus = true;
    out.push(part);
  }

  private generated(element: HTMLElement, pseudo: '::before' | '::after', out: Parts): void {
    const text = generatedText(element, pseudo);
    if (text) out.push(leaf('text', element, text));
  }

  private terminal(element: HTMLElement, { input, earlier, offScreen, shown }: Screen, out: Parts): void {
    // What xterm.js leaves in its input is not what was typed.
    const widget = input && widgetOf(input, 'textarea', '', this.context);
    if (widget) out.push(branch<Node>('inline', input, { ...widget, value: '', note: undefined }));
    if (earlier) out.push(leaf('break', element, ''), leaf('verbatim', offScreen, earlier));
    out.push(leaf('break', element, ''), leaf('verbatim', element, shown));
  }

  private frame(element: HTMLElement, out: Parts): void {
    if (Math.min(element.offsetWidth, element.offsetHeight) < 3 && !this.context.hidden) return;
    const part = branch<Node>('frame', element, frameWidget(element));
    part.focus = element === this.context.focus;
    out.push(part);
  }

  /** Of sections that are closed inside one another, the outermost is marked. `from` counts those before it. */
  private close(part: Part<Node>, note: string, from: number): void {
    for (const inner of this.closed.splice(from, Number.POSITIVE_INFINITY, part)) inner.note = inner.closed = undefined;
    Object.assign(part, { note, closed: true });
  }

  /** A shape's tooltip is all that tells one seat, bar or region of a drawing from another. */
  private shapeTitle(title: HTMLElement, out: Parts, { drawing, visible, muted }: Scope): void {
    const text = drawing && visible && !muted && title.parentElement?.localName !== 'svg' && squeeze(title.textContent);
    if (text && !isIgnored(title)) out.push(leaf('hint', title.parentElement as Node, text));
  }
}

function scopeWithin(outer: Scope, tag: string, style: CSSStyleDeclaration, visible: boolean, marked: boolean): Scope {
  return {
    visible,
    muted: outer.muted,
    preformatted: outer.preformatted || tag === 'pre' || (tag === 'code' && isCodeCell(style, outer)),
    struck: outer.struck,
    listed: outer.listed || tag === 'li' || tag === 'tr',
    drawing: outer.drawing,
    flex: false,
    cursor: isPlainControl(outer.control) ? outer.cursor : style.cursor,
    control: outer.control,
    generated: outer.generated,
    marked,
    holder: outer.holder,
  };
}

/** Most elements have no attribute that bears on their role, name or state, and asking for each in turn is slow. */
function isMarking(attribute: string): boolean {
  return attribute !== 'class' && attribute !== 'href' && MARKING.test(attribute);
}

/** Whether a space would add nothing after these parts. */
function endsInBreak(parts: Parts, { holder }: Scope): boolean {
  const last = parts[parts.length - 1];
  return last
    ? !last.widget && (last.kind === 'block' || last.text === ' ')
    : holder.kind === 'block' && !holder.widget;
}

/** An icon is often called what the words after it say. */
function isSaidNext({ nextSibling: next }: HTMLElement, name: string): boolean {
  return next !== null && isText(next) && next.data.trim() === name;
}

/** A sound is noticed even if its player is not drawn. */
function isPlaying(element: HTMLElement, tag: string): boolean {
  return tag === 'audio' && !(element as HTMLAudioElement).paused;
}

function isCodeCell(style: CSSStyleDeclaration, { holder }: Scope): boolean {
  return holder.kind === 'cell' && /^(pre(?!-line)|break)/.test(style.whiteSpace);
}

export function frameWidget(element: HTMLElement): Widget {
  return { role: 'frame', states: [], label: ariaName(element) || element.title.trim(), shape: 'region' };
}
