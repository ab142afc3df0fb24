// Keeps the page's open jobs, and gives each the cause of the code that began it.
// Pages overwrite built-ins such as Map and Array.from, so the files of this folder use few.
import { isUntracked } from '../../../utils/waiting';
import { dom } from '../../dom/native';
import type { Win } from '../../dom/tree';
import type { Cause, Job, JobKind } from './report';

type Call = (...args: unknown[]) => unknown;
type Table<Value> = Record<string | number, Value | undefined>;

export interface OpenJob extends Job {
  id: number;
  sign: string;
}

const PROMISE_HOPS = 24;
/** Work that comes again within this time is a routine. */
const ROUTINE = 120_000;
/** How long a tracker that came after the page's scripts takes to meet their loops. */
const CATCHING_UP = 5000;
const SAME_TASK = 8;
const MOST_SIGNS = 2000;
const INPUT =
  'pointerdown pointerup pointermove mouseover mousedown mouseup click dblclick contextmenu drop wheel keydown keypress keyup beforeinput input change paste submit focusin focusout';

/** A text without what differs from one turn of a loop to the next. */
export function shapeOf(text: string): string {
  return text.slice(0, 300).replace(/[\da-f-]*\d[\da-f.-]*/gi, '#');
}

export class Ledger {
  readonly now: () => number;
  readonly jobs: Table<OpenJob>;
  /** An event on one of these is a callback of its job. */
  readonly owners: WeakMap<object, Cause>;
  /** What `fetch` rejected with. It is told as a failed request, and not again as an uncaught error. */
  readonly requestErrors: WeakSet<object>;
  /** The cause of the code that ran last. */
  last: Cause = { at: 0, kind: 'load' };
  pushedAt = 0;
  private readonly load = this.last;
  private running: Cause | undefined;
  /** The last input, which is the cause for as long as its event is on its way. */
  private input: { event: Event; cause: Cause } | undefined;
  /** The cause of the work that a framework's scheduler has put off to its next message. */
  private scheduled: Cause | undefined;
  private enteredAt = 0;
  private readonly lateUntil: number;
  private hops = 0;
  private ids = 0;
  private signs = 0;
  private guesses: Table<{ cause: Cause; seenAt: number; settled: boolean }>;
  private readonly messages: WeakMap<Event, Cause>;
  private loops: WeakMap<Cause, Table<{ turns: number; loopAt: number }>>;
  private readonly turnOf: Table<{ turns: number }>;
  private readonly soon: (callback: () => void) => void;
  private readonly builtins: Pick<Win, 'Proxy' | 'WeakMap'> & { apply: Win['Reflect']['apply']; create: Call };

  constructor(readonly win: Win) {
    this.builtins = {
      Proxy: win.Proxy,
      WeakMap: win.WeakMap,
      apply: win.Reflect.apply,
      create: win.Object.create as Call,
    };
    this.requestErrors = new win.WeakSet();
    this.now = win.performance.now.bind(win.performance);
    this.lateUntil = dom(win.document).body ? this.now() + CATCHING_UP : 0;
    this.soon = win.queueMicrotask.bind(win);
    [this.jobs, this.guesses, this.turnOf] = [this.table(), this.table(), this.table()];
    [this.owners, this.messages, this.loops] = [new win.WeakMap(), new win.WeakMap(), new win.WeakMap()];
    // An event that the page fires at itself, as a carousel does, is no new cause.
    const onInput = (event: Event): void => {
      const cause = (!event.isTrusted && this.known()) || { at: this.now(), kind: 'input' };
      if (!this.input?.event.eventPhase) this.input = { event, cause };
      this.enter(cause);
    };
    for (const type of INPUT.split(' ')) win.addEventListener(type, onInput, { capture: true, passive: true });
  }

  table<Value>(): Table<Value> {
    return this.builtins.create(null) as Table<Value>;
  }

  /** Tells `after` of each call that the browser took. A proxy still looks native to scripts that check. */
  wrap<Self, Result>(
    owner: object | undefined,
    name: string,
    after: (result: Result, self: Self, args: unknown[]) => unknown,
    before?: (args: unknown[]) => void,
  ): void {
    const { Proxy: Wrapper, apply } = this.builtins;
    const methods = owner as Table<Call> | undefined;
    const original = methods?.[name];
    if (!original) return;
    methods[name] = new Wrapper(original, {
      apply(_, self, args) {
        if (isUntracked()) return apply(original, self, args);
        before?.(args);
        const result = apply(original, self, args);
        return after(result as Result, self, args) ?? result;
      },
    });
  }

  /** Tells `after` of each new instance. */
  wrapClass<Instance>(
    name: 'WebSocket' | 'EventSource' | 'Worker' | 'MessageChannel',
    after: (made: Instance) => void,
  ): void {
    const { construct } = this.win.Reflect;
    const classes = this.win as unknown as Table<new (...args: unknown[]) => Instance>;
    const original = classes[name];
    if (!original) return;
    classes[name] = new this.builtins.Proxy(original, {
      construct(_, args, target) {
        const made = construct(original, args, target);
        after(made);
        return made;
      },
    });
    original.prototype.constructor = classes[name];
  }

  /** From here to the end of this task, the code that runs has this cause. */
  enter(cause: Cause): void {
    this.running = this.last = cause;
    if (cause !== this.load) this.enteredAt = this.now();
    // A scheduler runs all that has piled up in one task.
    if (this.scheduled && cause.at > this.scheduled.at) this.scheduled = cause;
    const fading = this.hops > 0;
    this.hops = PROMISE_HOPS;
    if (!fading) this.soon(this.fade);
  }

  schedule(): Cause {
    this.scheduled = this.cause('scheduler');
    return this.scheduled;
  }

  /** The cause of the code that is running, where that is known. */
  known(): Cause | undefined {
    if (this.running) return this.running;
    if (this.input?.event.eventPhase) return this.input.cause;
    const event = this.win.event as MessageEvent | undefined;
    const target = event?.target as IDBRequest | null | undefined;
    if (!event || !target) return undefined;
    if (!('ports' in event)) return this.owners.get(target) ?? this.owners.get(target.transaction ?? target);
    return target instanceof this.win.MessagePort && !isPayload(event.data) ? this.scheduled : this.causeOf(event);
  }

  /** `sign` tells this piece of work from others. */
  cause(sign: string): Cause {
    const { document, event } = this.win;
    const now = this.now();
    // Code that no event and no known job has just run was set going before we came.
    const isInherited = now < this.lateUntil && !event && now - this.enteredAt > SAME_TASK;
    const isLoad = isInherited || dom(document).readyState !== 'complete';
    return this.known() ?? (isLoad ? this.load : this.guess(`${event?.type} ${sign}`, 'guess'));
  }

  /** A message is a cause of its own, unless ones like it have been coming anyway. */
  causeOf(message: MessageEvent): Cause {
    const known = this.messages.get(message);
    if (known) return known;
    const { source, target } = message;
    const kind = source === this.win ? 'guess' : target && 'url' in target ? 'push' : 'message';
    const cause = this.guess(shapeOf(outline(message.data)), kind);
    this.messages.set(message, cause);
    if (cause.at > this.pushedAt && !source) this.pushedAt = cause.at;
    return cause;
  }

  open(kind: JobKind, sign: string, details?: Partial<Job>, cause = this.cause(sign)): OpenJob {
    const at = this.now();
    const loops = this.loops.get(cause) ?? this.table();
    const loop = loops[sign] ?? { turns: 0, loopAt: at };
    if (!loops[sign]) this.count();
    loops[sign] = loop;
    this.loops.set(cause, loops);
    const job = { id: ++this.ids, sign, kind, cause, at, ...loop, ...details };
    this.jobs[job.id] = job;
    this.turnOf[job.id] = loop;
    return job;
  }

  /** It was called off. */
  close(job: OpenJob | undefined): void {
    if (!job) return;
    delete this.jobs[job.id];
    delete this.turnOf[job.id];
  }

  /** It counts as a turn of its loop, and its callback is about to run. */
  finish(job: OpenJob, enters = true): void {
    const loop = this.turnOf[job.id];
    if (loop) loop.turns++;
    this.close(job);
    if (enters) this.enter(job.cause);
  }

  /** What came with an action, and ended with it, is no evidence of what the page does anyway. */
  forget(since: number, until: number): void {
    for (const sign in this.guesses) {
      const guess = this.guesses[sign];
      if (guess && guess.cause.at >= since && guess.seenAt <= until) delete this.guesses[sign];
    }
  }

  /** From its second sighting on, a piece of work keeps one cause, which is then older than any later action. */
  private guess(sign: string, kind: Cause['kind']): Cause {
    const at = this.now();
    const found = this.guesses[sign];
    const known = found && at - found.seenAt < ROUTINE ? found : undefined;
    const cause: Cause = known && (known.settled || kind === 'push') ? known.cause : { at, kind };
    if (cause === known?.cause) cause.recurs = true;
    if (!found) this.count();
    this.guesses[sign] = { cause, seenAt: at, settled: Boolean(known) };
    return cause;
  }

  /** Keeps the memory of a page that stays open for days bounded. */
  private count(): void {
    if (++this.signs % MOST_SIGNS) return;
    this.guesses = this.table();
    this.loops = new this.builtins.WeakMap();
  }

  // What follows an `await` runs some microtasks later, and still has the same cause.
  private readonly fade = (): void => {
    if (--this.hops > 0) this.soon(this.fade);
    else this.running = undefined;
  };
}

/** Schedulers post a bare token to themselves. */
export function isPayload(data: unknown): boolean {
  return typeof data === 'object' ? data !== null : typeof data === 'string' && data.length > 0;
}

/** Enough of a message to know its like again. */
function outline(data: unknown, depth = 2): string {
  if (typeof data !== 'object' || !data) return String(data).slice(0, 300);
  if ('byteLength' in data) return 'bytes';
  let text = '';
  for (const key in data) {
    if (text.length > 200 || !depth) break;
    text += ` ${key}:${outline((data as Table<unknown>)[key], depth - 1)}`;
  }
  return text;
}
