// Turns a person's trusted input in one document into intents. Only a recording injects it.
import { squeeze } from '../../snapshot/format';
import { type FieldState, fieldOf, stateOf } from '../act/fields';
import type { PageContext } from '../api';
import { activeElement, closedRoots, closest, elementAt, elementOf, isTag, isWithin } from '../dom/tree';
import { Trail } from './hover';
import { type Control, Moment } from './moment';
import { openerAt, Popup } from './popup';
import { activation, modifiersOf, Press } from './press';
import type { Hear } from './relay';
import type { Intent, Omission, Report, StepReport } from './reports';
import { Typing, takesText } from './typing';

const NO_KEY = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified|F5|F11|F12)$/;
const MOVES = /^(Arrow|Page|Home$|End$)/;
const EDITS = /^(Arrow|Page|Home$|End$|Backspace$|Delete$|Insert$)/;
/** With Control or Command, these edit text or work the browser. */
const COMMON_SHORTCUT = /^([acvxyzlrtwn+=0-]|Tab)$/i;
/** When, after a pick, the control is looked at. A library may redraw it late. */
const LOOKS = [30, 150, 400, 1000];
/** An editor may apply a key a moment after its event. */
const KEY_EFFECT_MS = 60;

export function watch(context: PageContext, roots: typeof closedRoots, send: (report: Report) => void): Hear {
  // Injected on its own, this code has a second copy of ../dom.
  Object.assign(closedRoots, roots);
  const watcher = new Watcher(context, send);
  return (event, target) => watcher.hear(event, target);
}

class Watcher {
  private readonly trail = new Trail();
  private lastId = 0;
  private typing: Typing | undefined;
  private popup: Popup | undefined;
  private press: Press | undefined;
  private hovered: StepReport['hovered'];
  /** The last two clicks, which a double click or a chosen file may take the place of. */
  private clicks: { moment: Moment; intent: Intent }[] = [];
  /** A control that keys or a native list are changing, one option after another. */
  private choosing: { control: unknown; moment: Moment } | undefined;
  private readonly selected = new WeakMap<HTMLSelectElement, string[]>();
  private lastKey = '';
  private judgeKey: (() => void) | undefined;

  constructor(
    private readonly context: PageContext,
    private readonly send: (report: Report) => void,
  ) {}

  hear(event: Event, target: Node): void {
    const mouse = event as MouseEvent;
    const handlers: Record<string, () => void> = {
      pointerover: () => this.trail.add(target as HTMLElement),
      pointerdown: () => this.pointerDown(mouse, this.pointedAt(mouse, target)),
      pointermove: () => this.press?.move(mouse),
      dragstart: () => this.press?.move(mouse),
      pointerup: () => this.pointerUp(mouse),
      pointercancel: () => this.press?.dragging || this.dropPress(),
      dragend: () => this.dropPress(),
      drop: () => this.drop(event as DragEvent, this.pointedAt(mouse, target)),
      click: () => this.arrowedTo(this.focused(target)),
      dblclick: () => this.doubleClick(),
      keydown: () => this.keyDown(event as KeyboardEvent, this.focused(target)),
      keyup: () => this.reportTyping(),
      beforeinput: () => this.edit(event, this.focused(target)),
      paste: () => this.edit(event, this.focused(target)),
      cut: () => this.edit(event, this.focused(target)),
      input: () => this.input(event, this.focused(target)),
      focusout: () =>
        this.typing?.spansBoxes || !this.typing?.covers(fieldOf(this.focused(target))) || this.endTyping(),
      beforeunload: () => this.leave(),
    };
    handlers[event.type]?.();
  }

  /** From outside a closed shadow root, an event seems to come from its host. */
  private pointedAt({ clientX, clientY }: MouseEvent, target: Node): HTMLElement {
    const { document } = this.context.win;
    const hit = elementAt(document, clientX, clientY);
    return hit && isWithin(hit, target) ? hit : (elementOf(target) ?? document.documentElement);
  }

  private focused(target: Node): HTMLElement {
    const element = elementOf(target) ?? this.context.win.document.documentElement;
    const active = closedRoots.known.has(element) && activeElement(element.ownerDocument);
    return active && isWithin(active, element) ? active : element;
  }

  private pointerDown(event: MouseEvent, node: HTMLElement): void {
    if (event.button > 2 || (this.typing?.covers(fieldOf(node)) && this.typing.moment.id)) return;
    const moment = this.begin();
    this.lastKey = '';
    this.press = new Press(this.context, event, node, moment);
    const { control } = this.press;
    this.hovered = control && this.trail.take(control.element, moment);
    if (control && isTag(control.element, 'select')) this.noteSelection(control.element);
    else if (control?.role === 'slider') this.typing = new Typing(this.context, fieldOf(control.element), moment);
    const inFilter = control && takesText(this.stateOf(node)) && this.popup?.isFilter(control.element);
    if (!(inFilter && this.popup?.hasOptions) && !this.popup?.pressed(node, moment))
      this.open(openerAt(node, moment), moment);
  }

  private pointerUp(event: MouseEvent): void {
    const { press, hovered } = this;
    this.dropPress();
    const intent = press?.release(event);
    if (!press || !intent) return;
    if (typeof intent === 'string') this.omit(intent);
    else this.clicked(press.moment, intent, hovered);
  }

  private dropPress(): void {
    this.press = undefined;
  }

  private clicked(moment: Moment, intent: Intent, hovered?: StepReport['hovered']): void {
    // A slider's new value has been told by its `input` events.
    if (!moment.id) this.report(moment, intent, hovered);
    this.clicks = [...this.clicks.slice(-1), { moment, intent }];
    this.lookSoon();
  }

  private doubleClick(): void {
    const [first, second] = this.clicks;
    if (first?.intent.do !== 'click' || second?.moment.id !== this.lastId || first.intent.keepIf === 'needed') return;
    this.report(first.moment, { ...first.intent, do: 'dblclick' });
  }

  private drop(event: DragEvent, node: HTMLElement): void {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (this.press || !files.length) this.pointerUp(event);
    else {
      const moment = this.begin();
      this.report(moment, { do: 'upload', on: moment.controlAround(node)?.uid, value: namesOf(files) });
    }
  }

  private keyDown(event: KeyboardEvent, element: HTMLElement): void {
    const { key } = event;
    // Autofill sends key events that have no key.
    if (!key || NO_KEY.test(key) || event.isComposing) return;
    this.lastKeyEnded();
    this.lastKey = key;
    const held = modifiersOf(event);
    const command = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph') && !event.altKey;
    const name = [...(key.length > 1 || command ? held : []), key === ' ' ? 'Space' : key].join('+');
    const state = this.stateOf(element);
    if (isTag(element, 'select') && key !== 'Enter') this.noteSelection(element);
    else if (MOVES.test(key) && element.matches('[type=radio]')) this.endTyping();
    else if (/^Arrow(Up|Down)$/.test(key) && state.kind === 'text' && this.popup?.hasOptions) this.popup.steered = true;
    else if (takesText(state) && (EDITS.test(key) || (command ? COMMON_SHORTCUT.test(key) : [...key].length === 1)))
      this.typeKey(element, EDITS.test(key) || command || state.secret ? undefined : name);
    else if (takesText(state) && key === 'Enter' && !command && takesLines(state) && !this.popup?.hasOptions)
      this.typeKey(element, name);
    else if (key === 'Tab' && (state.kind === 'code' || state.type.match(/^(date|time|month|week)/)))
      this.typeKey(element);
    else if (!(command && COMMON_SHORTCUT.test(key)) && !(key === 'Tab' && !this.typing)) {
      const scrolls = element.localName === 'body' && (MOVES.test(key) || key === ' ');
      if (!scrolls && !(state.secret && key.length === 1 && !command)) this.pressKey(element, key, name, state);
    }
  }

  /** A key that has a `name` may turn out to be a command: it sends a message, or makes a tag. */
  private typeKey(element: HTMLElement, name?: string): void {
    const typing = this.startTyping(element);
    if (!name || !typing.moment.id) return;
    const isEnter = name.endsWith('Enter');
    const { value } = this.stateOf(typing.field);
    const moment = isEnter ? new Moment(this.context) : undefined;
    this.judgeKey = () => {
      const brokeNoLine = isEnter && this.stateOf(typing.field).value === value;
      if (this.typing !== typing || !(typing.wasTaken || brokeNoLine)) return;
      this.typing = undefined;
      this.report(moment ?? typing.moment.again(), { do: 'press', on: typing.key, value: name });
    };
    const { judgeKey } = this;
    this.later(KEY_EFFECT_MS, () => this.judgeKey === judgeKey && this.lastKeyEnded());
  }

  private lastKeyEnded(): void {
    const { judgeKey } = this;
    this.judgeKey = undefined;
    judgeKey?.();
  }

  private pressKey(element: HTMLElement, key: string, name: string, state: FieldState): void {
    const moment = this.begin();
    const control = moment.controlAround(element);
    const works = key === 'Enter' ? 'a[href], button, summary, [type=submit]' : 'button, summary, [type=checkbox]';
    const clicks = (key === 'Enter' || key === ' ') && element.matches(key === ' ' ? `${works}, [type=radio]` : works);
    const toggles = key === ' ' && state.kind === 'toggle';
    if (this.popup?.hasOptions) {
      if (MOVES.test(key)) this.popup.steered = true;
      else if (/^(Enter|Tab| )$/.test(key)) this.popup.confirmed(moment);
    } else this.open(openerAt(element, moment), moment);
    const keepIf =
      key === 'Tab' ? 'needed' : key === 'Enter' && control && state.kind !== 'select' ? undefined : 'changed';
    const press: Intent = { do: 'press', on: control?.uid, value: name, keepIf };
    const intent = control && (clicks || toggles) && name.length <= 'Space'.length && activation(this.context, control);
    this.clicked(moment, intent || press);
  }

  /** The arrow keys check a radio button by clicking it. */
  private arrowedTo(element: HTMLElement): void {
    if (!MOVES.test(this.lastKey) || !element.matches('input[type=radio]')) return;
    const moment = this.chooseIn((element as HTMLInputElement).name);
    this.report(moment, { do: 'check', on: moment.control(element)?.uid });
  }

  private edit(event: Event, element: HTMLElement): void {
    if ((event as InputEvent).inputType?.startsWith('format')) this.omit('formatting');
    else if (takesText(this.stateOf(element))) {
      this.startTyping(element);
      if (event.type !== 'beforeinput') this.later(0, () => this.reportTyping());
    }
  }

  /** A script can make the browser send a trusted `input` too, so for text it only goes on with what a key began. */
  private input(event: Event, element: HTMLElement): void {
    const { kind } = this.stateOf(element);
    if (isTag(element, 'select')) this.select(element);
    else if (kind === 'file') this.upload(element as HTMLInputElement);
    else {
      // The browser's own suggestions, pickers and spin buttons change a value with no key.
      const { inputType = 'insertReplacementText' } = event as Partial<InputEvent>;
      const unseen = /^(text|picker)$/.test(kind) && inputType === 'insertReplacementText';
      if (unseen) this.startTyping(element, true);
      if (this.typing?.covers(fieldOf(element))) this.reportTyping(true);
    }
  }

  private select(select: HTMLSelectElement): void {
    const [before = [], now] = [this.selected.get(select), this.noteSelection(select)];
    if (select.multiple && before.some((label) => !now.includes(label))) this.omit('deselect');
    for (const value of select.multiple ? now.filter((label) => !before.includes(label)) : now) {
      const moment = select.multiple ? this.begin() : this.chooseIn(select);
      this.report(moment, { do: 'select', on: moment.control(select)?.uid, value, sets: !select.multiple });
    }
  }

  private noteSelection(select: HTMLSelectElement): string[] {
    const labels = [...select.selectedOptions].map(({ label }) => squeeze(label));
    this.selected.set(select, labels);
    return labels;
  }

  private upload(input: HTMLInputElement): void {
    const value = namesOf([...(input.files ?? [])]);
    if (!value) return;
    const opener = this.clicks.at(-1);
    const opened = opener?.moment.id === this.lastId && opener.intent.do === 'click' ? opener : undefined;
    const now = new Moment(this.context);
    const own = now.control(input);
    // A file input that shows was clicked itself, if anything was.
    if (own && opened?.intent.on !== own.uid) this.report(this.begin(), { do: 'upload', on: own.uid, value });
    else if (opened) this.report(opened.moment, { do: 'upload', on: opened.intent.on, value });
    else this.omit('unnamed');
  }

  private chooseIn(control: unknown): Moment {
    const { choosing } = this;
    if (choosing && choosing.control === control && choosing.moment.id === this.lastId) return choosing.moment;
    this.choosing = { control, moment: this.begin() };
    return this.choosing.moment;
  }

  private startTyping(element: HTMLElement, changed = false): Typing {
    const field = fieldOf(element);
    if (this.typing?.covers(field) && !this.typing.wasTaken) return this.typing;
    const moment = this.begin();
    this.typing = new Typing(this.context, field, moment, changed);
    if (!this.popup?.isFilter(field)) this.open(openerAt(field, moment), moment);
    return this.typing;
  }

  private reportTyping(edited = false): void {
    const { typing } = this;
    const byPage = typing?.wasTaken && !edited && !/^(Backspace|Delete)$/.test(this.lastKey);
    const intent = byPage ? undefined : typing?.update();
    if (typing && intent) this.report(typing.moment, intent);
  }

  private endTyping(): void {
    this.lastKeyEnded();
    if (!this.typing?.wasTaken) this.reportTyping();
    this.typing = undefined;
  }

  private open(control: Control | undefined, moment: Moment): void {
    const opens = control && !closest(control.element, 'select, textarea, [type=submit], [type=password]');
    this.popup = opens ? new Popup(this.context.win, control, moment) : undefined;
  }

  private lookSoon(): void {
    const id = this.lastId;
    for (const ms of LOOKS) this.later(ms, () => id === this.lastId && !this.press && this.look());
  }

  private look(): void {
    if (this.typing && this.stateOf(this.typing.field).kind === 'stepper') this.reportTyping();
    const outcome = this.popup?.outcome();
    if (!outcome) return;
    this.typing = undefined;
    this.report(outcome.from, outcome.intent);
  }

  /** Closes what was under way, and reads the document for what comes next. */
  private begin(): Moment {
    this.look();
    this.endTyping();
    return new Moment(this.context);
  }

  /** A page may leave as soon as the button is down. */
  private leave(): void {
    const { press } = this;
    this.endTyping();
    this.dropPress();
    if (press?.click && !press.dragging) this.report(press.moment, press.click, this.hovered);
  }

  private report(moment: Moment, intent: Intent, hovered?: StepReport['hovered']): void {
    const reading = moment.id ? undefined : moment.reading;
    moment.id ??= ++this.lastId;
    this.send({ id: moment.id, intent, ago: performance.now() - moment.time, reading, hovered });
  }

  private omit(omitted: Omission): void {
    this.send({ omitted });
  }

  private stateOf(element: HTMLElement): FieldState {
    const { editors, privacy } = this.context;
    const entry = element.isContentEditable || element.matches('input, textarea, select, .native-edit-context');
    return stateOf(entry ? fieldOf(element) : element, editors, privacy);
  }

  private later(ms: number, work: () => unknown): void {
    this.context.win.setTimeout(() => this.context.signal.aborted || work(), ms);
  }
}

const takesLines = ({ kind, multiline }: FieldState): boolean => multiline && /^(text|rich|code)$/.test(kind);
const namesOf = (files: File[]): string => files.map(({ name }) => name).join('\n');
