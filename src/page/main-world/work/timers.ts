import type { Ledger, OpenJob } from './ledger';

const TIMERS = [
  ['setTimeout', 'clearTimeout'],
  ['setInterval', 'clearInterval'],
  ['requestAnimationFrame', 'cancelAnimationFrame'],
  ['requestIdleCallback', 'cancelIdleCallback'],
] as const;

/** How soon a cleared timer comes back if it is the same. A clock that has run since the load may rest while a view changes. */
const RESET = { timer: 20, clock: 5000 };
/** A longer timer that no input set is a poll's, which an action may bring forward and then set again. */
const SLOW_POLL = 6000;

export function trackTimers(ledger: Ledger): void {
  const { win } = ledger;
  const { apply } = win.Reflect;
  const sourceOf = win.Function.prototype.toString;
  // Either of the first two can be cleared by the other's function.
  const timeouts = ledger.table<OpenJob>();
  for (const [set, clear] of TIMERS) {
    const jobs = set.startsWith('set') ? timeouts : ledger.table<OpenJob>();
    const repeats = set === 'setInterval';
    /** Opens the job of the call under way, once the browser has given it an id. */
    let started: ((id: number) => void) | undefined;
    let cleared: (Pick<OpenJob, 'sign' | 'cause'> & { until: number; period: number }) | undefined;
    const prepare = (args: unknown[]): void => {
      const callback = args[0];
      started = undefined;
      if (typeof callback !== 'function') return;
      const delay =
        jobs === timeouts && typeof args[1] !== 'object' && typeof args[1] !== 'symbol' ? Number(args[1]) || 0 : 0;
      // A loop of timeouts often varies its pause. An interval does not, and a wrapper gives them all one source.
      const pace = repeats ? delay : Number(delay >= 100) + Number(delay > 1200);
      const sign = `${set} ${pace} ${(apply(sourceOf, callback, []) as string).slice(0, 200)}`;
      // An effect that runs again clears its clock's timer and sets the same one.
      const isSame = cleared?.sign === sign && (cleared.period || delay) === delay && ledger.now() < cleared.until;
      const cause = isSame ? cleared?.cause : undefined;
      let id = 0;
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        const job = jobs[id];
        if (job) ledger.finish(job);
        if (job && repeats) jobs[id] = ledger.open('timer', sign, { delay, repeats });
        else delete jobs[id];
        return apply(callback, this, given);
      };
      started = (given) => {
        id = given;
        jobs[id] = ledger.open('timer', sign, { delay, repeats }, cause);
      };
    };
    ledger.wrap(win, set, (id: number) => started?.(id), prepare);
    ledger.wrap(win, clear, (_, __, [id]) => {
      if (typeof id !== 'number') return;
      const job = jobs[id];
      if (!job) return;
      const { sign, cause, turns, delay = 0 } = job;
      const period = delay > SLOW_POLL && (turns || cause.kind !== 'input') ? delay : 0;
      const isClock = period || (job.repeats && cause.kind === 'load');
      if (turns >= 2 || isClock)
        cleared = { sign, cause, period, until: ledger.now() + RESET[isClock ? 'clock' : 'timer'] };
      ledger.close(job);
      delete jobs[id];
    });
  }
}
