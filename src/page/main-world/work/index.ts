// Runs among the page's own scripts, and notes the work that they begin. It only reports: page/evidence judges.
import type { Win } from '../../dom/tree';
import { trackChannels } from './channels';
import { Ledger } from './ledger';
import type { PageError, WorkReport } from './report';
import { trackRequests } from './requests';
import { trackTasks } from './tasks';
import { trackTimers } from './timers';

const ERRORS_KEPT = 20;

export interface Tracker {
  /** As JSON: a WorkReport of what began at or after `since`, and of all open requests. */
  report(since: number): string;
  /** When the code that is running was caused, or the empty string if that is not known. */
  causedAt(): string;
  forget(since: number, until: number): void;
}

export function trackWork(win: Win): Tracker {
  const { stringify } = win.JSON;
  const ledger = new Ledger(win);
  trackTimers(ledger);
  trackTasks(ledger);
  const requests = trackRequests(ledger);
  const isConnected = trackChannels(ledger);

  let heard: WorkReport['heard'];
  const hear = (message: MessageEvent): void => {
    const cause = message.source === win ? undefined : ledger.causeOf(message);
    if (cause && cause.at >= (heard?.cause.at ?? 0)) heard = { at: ledger.now(), cause };
  };
  win.addEventListener('message', hear, true);

  const errors = ledger.table<PageError>();
  let count = 0;
  const noteError = (thrown: unknown, isSure: boolean): void => {
    const { name, message } = (thrown ?? {}) as Partial<Error>;
    const text =
      typeof message === 'string'
        ? `${name ?? 'Error'}: ${message}`
        : typeof thrown === 'object'
          ? 'Error'
          : String(thrown);
    let novel = !isSure;
    for (const id in errors) novel &&= errors[id]?.text !== text;
    errors[++count] = { text: text.slice(0, 5000), cause: ledger.known() ?? ledger.last, at: ledger.now(), novel };
    delete errors[count - ERRORS_KEPT];
  };
  // The browser raises errors of its own, such as one about ResizeObserver, that no script threw.
  win.addEventListener('error', ({ error }) => error && noteError(error, true));
  // These are raised a task later, when other code may have run.
  win.addEventListener(
    'unhandledrejection',
    ({ reason }) => ledger.requestErrors.has(reason) || noteError(reason, false),
  );

  const since = <Item extends { at: number }>(
    items: Record<number, Item | undefined>,
    time: number,
    always?: (item: Item) => boolean,
  ): Record<number, Item> => {
    const kept = ledger.table<Item>();
    for (const id in items) {
      const item = items[id] as Item;
      if (item.at >= time || always?.(item)) kept[id] = item;
    }
    return kept as Record<number, Item>;
  };

  return {
    report(time) {
      const { jobs, pushedAt } = ledger;
      const report: WorkReport = {
        jobs: since(jobs, time, ({ kind }) => kind === 'request' || kind === 'stream'),
        requests: since(requests, time),
        errors: since(errors, time),
        listening: isConnected(),
        pushedAt,
        heard,
      };
      return stringify(report);
    },
    causedAt() {
      const cause = ledger.known();
      return `${cause?.answers ?? cause?.at ?? ''}`;
    },
    forget: (from, until) => ledger.forget(from, until),
  };
}
