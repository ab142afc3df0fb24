import type { Ledger, OpenJob } from './ledger';

const TIMERS = [
  ['setTimeout', 'clearTimeout'],
  ['setInterval', 'clearInterval'],
  ['requestAnimationFrame', 'cancelAnimationFrame'],
  ['requestIdleCallback', 'cancelIdleCallback'],
] as const;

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
    const prepare = (args: unknown[]): void => {
      const callback = args[0];
      started = undefined;
      if (typeof callback !== 'function') return;
      const delay =
        jobs === timeouts && typeof args[1] !== 'object' && typeof args[1] !== 'symbol' ? Number(args[1]) || 0 : 0;
      const sign = `${set} ${delay} ${(apply(sourceOf, callback, []) as string).slice(0, 200)}`;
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
        jobs[id] = ledger.open('timer', sign, { delay, repeats });
      };
    };
    ledger.wrap(win, set, (id: number) => started?.(id), prepare);
    ledger.wrap(win, clear, (_, __, [id]) => {
      if (typeof id !== 'number') return;
      ledger.close(jobs[id]);
      delete jobs[id];
    });
  }
}
