let depth = 0;

/** Where the engine shares a window with the page, the timers and requests that `start` makes are not the page's work. */
export function untracked<Value>(start: () => Value): Value {
  depth++;
  try {
    return start();
  } finally {
    depth--;
  }
}

export const isUntracked = (): boolean => depth > 0;

function later(callback: () => void, ms: number): ReturnType<typeof setTimeout> {
  return untracked(() => setTimeout(callback, ms));
}

const waiting = new WeakMap<AbortSignal, Set<() => void>>();

/** One listener serves them all: Node warns of a leak past ten, and a page's frames are read at once. */
function waitersOn(signal: AbortSignal): Set<() => void> {
  const known = waiting.get(signal);
  if (known) return known;
  const waiters = new Set<() => void>();
  waiting.set(signal, waiters);
  signal.addEventListener('abort', () => {
    for (const abort of waiters) abort();
  });
  return waiters;
}

/** Rejects with the signal's reason as soon as it aborts. The work itself is left to finish unheard. */
export function abortable<Value>(work: Value | PromiseLike<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    const waiters = waitersOn(signal).add(abort);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => waiters.delete(abort));
  });
}

/** Gives undefined if the work takes longer than `ms`. */
export function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = later(() => resolve(undefined), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** A signal that also aborts at `deadline`. `late` says whether that was why, and `clear` calls it off. */
export function withDeadline(outer = new AbortController().signal, deadline?: number) {
  const clock = new AbortController();
  const timer = deadline === undefined ? undefined : later(() => clock.abort(), deadline - Date.now());
  return {
    signal: deadline === undefined ? outer : AbortSignal.any([outer, clock.signal]),
    late: () => clock.signal.aborted,
    clear: () => clearTimeout(timer),
  };
}

export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => later(() => resolve(), ms));
}

/** Makes a function that runs the work that it is given in order, each after the last has ended or failed. */
export function oneAtATime(): <Value>(work: () => Promise<Value>) => Promise<Value> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
