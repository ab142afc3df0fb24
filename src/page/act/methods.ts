import type { PageContext } from '../api';
import type { Point } from '../dom/geometry';
import { dom } from '../dom/native';
import { activeElement, elementAt, elementOf, type Field, isField, isFrame, styleOf } from '../dom/tree';
import { codeEditorOf } from '../editors/code-editors';
import { clipboard } from '../editors/editors';
import { isMac } from '../synthetic/events';
import { Arrival, type InputDetails, type InputKind } from './arrival';
import { type Attempt, findClickPoint, findPointThrough, holderOf, type Obstacle } from './click-point';
import {
  blocksAround,
  blur,
  chooseNative,
  codeBoxes,
  commit,
  type FieldState,
  fieldOf,
  focus,
  hasFocus,
  nativeOptions,
  selectIn,
  setValue,
  stateOf,
} from './fields';
import { HitTargetGuard } from './hit-target';
import type { Modifier } from './keys';
import { deltaOf, lookOf, type Movement, offerWheel, type Scrolled, scroll, wheelPane } from './scroll';
import { edgeOf, rangesOf, scopeOf, selectAsMouse, selectedText, selectInField } from './selection';
import { neighboursOf, thumbsIn, trackOf } from './slider';
import { countTags } from './tags';
import { nextFrame, sleep } from './timing';
import { wheelIntoView } from './wheel-into-view';

export interface ClickPoint {
  point?: Point | undefined;
  obstacle?: Obstacle | 'replaced' | undefined;
  /** A held number for what is in the way. */
  cover?: number | undefined;
  scrolled?: boolean | undefined;
  /** Its style lets the pointer through. */
  clickless?: boolean | undefined;
  /** The pointer is there already. */
  reached?: boolean | undefined;
}

/** The page's half of every action. A `handle` is an element's key, or a negative number for a node held during one action. */
export function actionMethods({ win, registry, reader, editors, privacy, signal, node }: PageContext) {
  const guard = new HitTargetGuard(win, signal);
  const arrival = new Arrival(win);
  const element = (handle: number): HTMLElement => elementOf(node(handle));
  const toClickPoint = ({ cover, ...rest }: Attempt): ClickPoint => ({ ...rest, cover: cover && registry.hold(cover) });
  const frameOr = (found: HTMLElement): { handle: number; frame?: number } => ({
    handle: registry.hold(found),
    ...(isFrame(found) && { frame: reader.tokenOf(found) }),
  });
  let passageInCode: Range | undefined;

  return {
    /** Waits for `ms`, or for one drawn frame. */
    pause: (ms?: number): Promise<void> => (ms ? sleep(win, ms) : nextFrame(win)),

    /** `passive` is for a pointer that only rests there, which a disabled element allows. `wheel` tries that too. */
    async findClickPoint(
      handle: number,
      options: { at?: Point | undefined; passive?: boolean | undefined; wheel?: boolean } = {},
    ): Promise<ClickPoint> {
      const entry = registry.entry(handle);
      const target = { node: node(handle), passage: entry?.passage };
      const find = (): Promise<Attempt> => findClickPoint(win, target, options.at, options.passive ?? false);
      let attempt = await find();
      const isCutOff = attempt.obstacle === 'covered' || attempt.obstacle === 'untouchable';
      if (isCutOff && options.wheel && (await wheelIntoView(win, target.node)))
        attempt = dom(target.node).isConnected
          ? { ...(await find()), scrolled: true }
          : { obstacle: 'hidden', scrolled: true };
      // Scrolling a virtual list can put another record in the very same element.
      if (attempt.scrolled && entry && registry.staleness(entry)) return { obstacle: 'replaced' };
      return {
        ...toClickPoint(attempt),
        clickless: attempt.obstacle === 'untouchable' && styleOf(elementOf(target.node)).pointerEvents === 'none',
        reached: attempt.point && !attempt.scrolled && guard.heard(attempt.point),
      };
    },
    async findPointThrough(token: number, point: Point): Promise<ClickPoint> {
      const frame = reader.frameOf(token);
      return frame?.isConnected ? toClickPoint(await findPointThrough(win, frame, point)) : { obstacle: 'hidden' };
    },
    /** What to hover to bring an element out, unless that is what was `tried`. It must hold any `cover` too. */
    holder(
      handle: number,
      { cover, tried }: { cover?: number | undefined; tried?: number | undefined } = {},
    ): number | null {
      const holder = holderOf(element(handle), cover ? node(cover) : undefined);
      return holder && holder !== registry.find(tried ?? 0) ? registry.hold(holder) : null;
    },
    isMac: (): boolean => isMac(win),
    frameToken: (handle: number): number => reader.tokenOf(element(handle)),
    holdFrame: (token: number): number => registry.hold(reader.frameOf(token) as HTMLElement),
    /** Whether the pointer, now at `point`, is on the target. With `press`, a press that misses it is stopped. */
    guard(handle: number, point: Point, how: { routed: boolean; anywhere: boolean; press: boolean }): boolean {
      if (how.routed && !guard.heard(point)) return false;
      const entry = registry.entry(handle);
      if (entry && how.press) entry.touched = true;
      if (how.press) arrival.expect('press', elementAt(win.document, point.x, point.y));
      const on = how.anywhere || guard.set(node(handle), point);
      if (!how.press) guard.lift();
      return on;
    },
    cancelPress: (): void => guard.cancel(),
    /** What became of the press. */
    async liftGuard(): Promise<'arrived' | 'missed' | 'lost'> {
      const arrived = await arrival.arrived();
      return guard.lift() ? 'missed' : arrived ? 'arrived' : 'lost';
    },
    expectInput: (kind: InputKind, { at, pasted }: InputDetails): void =>
      arrival.expect(kind, at && elementAt(win.document, at.x, at.y), pasted),
    inputArrived: (): Promise<boolean> => arrival.arrived(),
    /** How often the text occurs in the element's document or shadow root, whatever its white space. */
    occurrences(handle: number, text: string): number {
      const root = dom(node(handle)).getRootNode();
      const all = (root === win.document ? dom(win.document).body : root).textContent ?? '';
      return all.replace(/\s+/g, '').split(text.replace(/\s+/g, '')).length - 1;
    },
    countTags: (handle: number, texts: string[]): number[] => countTags(element(handle), texts),
    /** The text of the editor that the element is one block of, if it is. */
    blocksAround: (handle: number): string | null => blocksAround(element(handle)),
    /** How many pieces of an editor's text have a formatting of their own. */
    formatsIn: (handle: number): number =>
      dom(element(handle)).querySelectorAll('b, strong, i, em, code, s, del, h1, h2, h3, h4, h5, h6, li, blockquote')
        .length,
    elementAt({ x, y }: Point): { handle: number; frame?: number } | null {
      const hit = elementAt(win.document, x, y);
      return hit && frameOr(hit);
    },
    /** Whether the last native drag ended with nothing taking the drop. */
    dropRefused: (): boolean => guard.takeRefusedDrop(),
    focused: () => frameOr(activeElement(win.document) ?? dom(win.document).documentElement),

    /** Notes that what happens next to this element, or with `edited` to its row's text, is our own doing. */
    touch(handle: number, edited: boolean): void {
      const entry = registry.entry(handle) ?? registry.entryOf(node(handle));
      if (!entry) return;
      entry.touched = true;
      if (entry.record && edited) entry.record.edited = true;
    },
    /** The field that the target is, labels or wraps. */
    field(handle: number): FieldState & { handle: number } {
      const field = fieldOf(node(handle));
      return { ...stateOf(field, editors, privacy), handle: field === node(handle) ? handle : registry.hold(field) };
    },
    /** Has snapshots mask the field's value from now on, and those of the code boxes that it belongs with. */
    conceal(handle: number): void {
      for (const field of [element(handle), ...codeBoxes(element(handle))]) privacy.conceal(field);
    },
    focus: (handle: number): boolean => focus(element(handle)),
    hasFocus: (handle: number): boolean => hasFocus(element(handle)),
    /** Whether this very element has the focus, and not one within it. */
    isFocus: (handle: number): boolean => activeElement(win.document) === registry.find(handle),
    selectIn: (handle: number, what: Parameters<typeof selectIn>[1]): boolean => selectIn(element(handle), what),
    /** Selects a passage if `around`, which holds it, occurs once; gives how often it does. In code it is only found. */
    selectText(handle: number, passage: string, around: string): number {
      const field = fieldOf(node(handle));
      if (isField(field) && dom(field).offsetWidth > 11) return selectInField(field, passage, around);
      const [range, ...others] = rangesOf(scopeOf(node(handle)), passage, around);
      if (!range || others.length) return others.length && others.length + 1;
      if (codeEditorOf(field)) passageInCode = range;
      else selectAsMouse(range);
      return 1;
    },
    passageEdges: (): Point[] => [false, true].map((end) => edgeOf(passageInCode as Range, end)),
    selectedText: (handle: number): string => selectedText(element(handle)),
    setValue: (handle: number, value: string): boolean => setValue(element(handle) as HTMLInputElement, value),
    /** Takes the focus from the field that the target is or wraps, and says whether it had it. */
    blur(handle: number): boolean {
      const field = fieldOf(node(handle));
      const had = hasFocus(field);
      if (had) blur(field);
      return had;
    },
    commit: (handle: number): void => commit(element(handle) as Field),
    codeBoxes: (handle: number): number[] => codeBoxes(element(handle)).map((box) => registry.hold(box)),
    writeCode: (handle: number, text: string): void => editors.write(element(handle), text),
    /** Offers text to a rich editor's paste handler, and says whether it took it. */
    paste: (handle: number, text: string): boolean =>
      clipboard(activeElement(win.document) ?? element(handle), 'paste', text).taken,

    thumbsIn: (handle: number): number[] => thumbsIn(element(handle)).map((thumb) => registry.hold(thumb)),
    neighboursOf: (handle: number): number[] => neighboursOf(element(handle)),
    trackOf: (handle: number) => trackOf(element(handle)),

    nativeOptions: (handle: number) => nativeOptions(element(handle) as HTMLSelectElement),
    chooseNative: (handle: number, index: number): void => chooseNative(element(handle) as HTMLSelectElement, index),

    scroll: (handle: number | null, movement: Movement): Scrolled =>
      scroll(win, handle === null ? undefined : node(handle), movement),
    offerWheel: (handle: number | null, movement: Movement, keys: Modifier[]) =>
      offerWheel(win, handle === null ? undefined : node(handle), movement, keys),
    wheelPane(handle: number, movement: Movement): { handle: number; delta: Point } | null {
      const pane = wheelPane(node(handle), movement.sideways);
      return pane ? { handle: registry.hold(pane), delta: deltaOf(pane, movement) } : null;
    },
    /** Changes whenever what is drawn in the element moves. */
    look(handle: number): string {
      const found = registry.find(handle);
      return found ? lookOf(elementOf(found)) : '';
    },
  };
}
