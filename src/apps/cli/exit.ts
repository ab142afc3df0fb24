import type { ErrorCode } from '../../utils/errors';

/** What a script can tell from a failure. Any other is 1: the page or the task did not do what was asked. */
const EXIT_CODES: Partial<Record<ErrorCode, number>> = {
  input: 2,
  limit: 2,
  stale: 3,
  gone: 4,
  navigation: 4,
  timeout: 4,
  forbidden: 5,
  cancelled: 130,
};

/** An extraction was printed, and is not known to be whole. */
export const INCOMPLETE = 6;

export const exitCodeOf = (code: ErrorCode | undefined): number => (code && EXIT_CODES[code]) ?? 1;

/** Aborts at the first Ctrl+C or request to end, so that the work can clear up. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => (controller.signal.aborted ? process.exit(130) : controller.abort()));
  }
  return controller.signal;
}
