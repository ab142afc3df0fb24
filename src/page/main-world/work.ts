// Runs in the main world, and tells the work that an action started from the work that the page does anyway.
// A timer or a request belongs to whatever was running when it was made. Pages overwrite built-ins such as
// Map and Array.from, so this file uses few.
import { OURS } from '../../utils/waiting';
import type { Win } from '../dom/tree';

export interface Work {
  /** An action begins. Whatever is pending becomes background. */
  start(): void;
  stop(): void;
  isBusy(): boolean;
}

interface Job {
  /** The action that it belongs to, or 0 for the background. */
  action: number;
  /** Jobs with the same signature are turns of one loop. */
  signature: string;
  pending: boolean;
}

type Call = (...args: unknown[]) => unknown;

/** Longer timers hide a toast or end a session; nobody waits for them. */
const LONGEST_TIMER = 1200;
const LOOP_GRACE = { action: 1200, load: 250 };
const SOCKET_GRACE = 300;
const ABANDONED = 30_000;
const PROMISE_HOPS = 24;
const INPUT = 'pointerdown pointerup pointermove mousedown mouseup click keydown keyup input change drop wheel';

export function trackWork(win: Win): Work {
  const { setTimeout: later, queueMicrotask: soon, Proxy: Wrapper, performance } = win;
  const { apply } = win.Reflect;
  const sourceOf = win.Function.prototype.toString;
  const table = <Value>(): Record<string, Value | undefined> => win.Object.create(null);

  let action = 1;
  let startedAt = performance.now();
  let active = win.document.readyState === 'loading';
  let pending = 0;
  let turns = table<{ count: number; since: number }>();
  let ambient = table<number>();
  let ambientCount = 0;
  /** Whose code is running; undefined when it is not known, as in a framework's own scheduler. */
  let running: number | undefined;
  let hops = 0;

  // What follows an `await` runs some microtasks later, and still belongs to the same job.
  const fade = (): void => {
    if (--hops > 0) soon(fade);
    else running = undefined;
  };
  const enter = (owner: number): void => {
    running = owner;
    const fading = hops > 0;
    hops = PROMISE_HOPS;
    if (!fading) soon(fade);
  };

  const isLoop = (signature: string): boolean => {
    const turn = turns[signature];
    const grace = action === 1 ? LOOP_GRACE.load : LOOP_GRACE.action;
    return turn !== undefined && turn.count >= 2 && performance.now() - turn.since > grace;
  };

  const open = (signature: string, awaited = true): Job => {
    active &&= performance.now() - startedAt < ABANDONED;
    const caused = running === undefined ? (ambient[signature] ?? 0) < 2 : running === action;
    const ours = active && caused && !isLoop(signature);
    if (!ours && (running === undefined || isLoop(signature))) {
      if (++ambientCount % 5000 === 0) ambient = table();
      ambient[signature] = (ambient[signature] ?? 0) + 1;
    }
    if (ours && awaited) pending++;
    return { action: ours && awaited ? action : 0, signature, pending: ours && awaited };
  };

  const close = (job: Job | undefined): void => {
    if (job?.pending && job.action === action) pending--;
    if (job) job.pending = false;
  };

  const finish = (job: Job): void => {
    close(job);
    if (job.action === action) {
      const turn = turns[job.signature] ?? { count: 0, since: performance.now() };
      turns[job.signature] = { count: turn.count + 1, since: turn.since };
    }
    enter(job.action);
  };

  // A proxy still looks native to scripts that check.
  const wrap = (
    owner: object | undefined,
    name: string,
    around: (original: Call, self: unknown, args: unknown[]) => unknown,
  ): void => {
    const methods = owner as Record<string, Call> | undefined;
    if (methods?.[name]) methods[name] = new Wrapper(methods[name], { apply: around });
  };

  const schedule = (set: string, clear: string, jobs: Record<string, Job | undefined>): void => {
    wrap(win, set, (original, self, args) => {
      const callback = args[0] as Call;
      if (typeof callback !== 'function' || OURS in callback) return apply(original, self, args);
      const signature = (apply(sourceOf, callback, []) as string).slice(0, 200);
      const awaited = !(Number(args[1]) > LONGEST_TIMER);
      let job = open(signature, awaited);
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        finish(job);
        if (set === 'setInterval') {
          job = open(signature, awaited);
          jobs[id] = job;
        } else delete jobs[id];
        return apply(callback, this, given);
      };
      const id = apply(original, self, args) as number;
      jobs[id] = job;
      return id;
    });
    wrap(win, clear, (original, self, args) => {
      close(jobs[args[0] as number]);
      delete jobs[args[0] as number];
      return apply(original, self, args);
    });
  };
  const timers = table<Job>();
  schedule('setTimeout', 'clearTimeout', timers);
  schedule('setInterval', 'clearInterval', timers);
  schedule('requestAnimationFrame', 'cancelAnimationFrame', table());

  const promised = (owner: object | undefined, name: string, signature: (args: unknown[]) => string): void =>
    wrap(owner, name, (original, self, args) => {
      const promise = apply(original, self, args) as Promise<unknown>;
      const job = open(signature(args));
      return promise.finally(() => finish(job));
    });
  const place = (address: unknown): string => String((address as Request)?.url ?? address).split('?')[0] as string;
  promised(win, 'fetch', (args) => place(args[0]));
  for (const name of ['json', 'text', 'blob', 'arrayBuffer']) {
    promised(win.Response.prototype, name, () => `${name} ${action} ${Math.random()}`);
  }
  for (const name of ['text', 'arrayBuffer']) promised(win.Blob.prototype, name, () => 'file');
  promised(win.ReadableStreamDefaultReader?.prototype, 'read', () => 'stream');

  const addresses = new win.WeakMap<object, string>();
  wrap(win.XMLHttpRequest.prototype, 'open', (original, self, args) => {
    const request = self as XMLHttpRequest;
    addresses.set(request, place(args[1]));
    return apply(original, self, args);
  });
  wrap(win.XMLHttpRequest.prototype, 'send', (original, self, args) => {
    const request = self as XMLHttpRequest;
    const result = apply(original, self, args);
    if (request.readyState === 4) return result;
    const job = open(addresses.get(request) ?? '');
    // In the capture phase this runs before the page's own handlers, so that they count as part of the job.
    const changed = (): void => {
      if (request.readyState !== 4) return;
      request.removeEventListener('readystatechange', changed, true);
      finish(job);
      request.addEventListener('load', () => enter(job.action), { capture: true, once: true });
    };
    request.addEventListener('readystatechange', changed, true);
    request.addEventListener('loadend', () => close(job), { once: true });
    return result;
  });

  // A message may never be answered, so these are waited for only briefly.
  const messaged = (owner: object | undefined, name: string, ms: number): void =>
    wrap(owner, name, (original, self, args) => {
      const result = apply(original, self, args);
      const job = open(name);
      if (job.pending) {
        later(() => close(job), ms);
        if (ms) (self as EventTarget).addEventListener('message', () => finish(job), { capture: true, once: true });
      }
      return result;
    });
  messaged(win.WebSocket?.prototype, 'send', SOCKET_GRACE);
  messaged(win.Worker?.prototype, 'postMessage', SOCKET_GRACE);
  messaged(win.MessagePort.prototype, 'postMessage', 0);

  for (const type of INPUT.split(' '))
    win.addEventListener(type, () => enter(action), { capture: true, passive: true });

  return {
    start() {
      action++;
      active = true;
      startedAt = performance.now();
      pending = 0;
      turns = table();
    },
    stop() {
      active = false;
    },
    isBusy: () => pending > 0,
  };
}
