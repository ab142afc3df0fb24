import { messageOf, PagehandError } from '../../../utils/errors';
import { abortable, within } from '../../../utils/waiting';
import type { Trace, TraceEvent } from '../../devtools';
import type { CdpTab } from '../tab';

/** What the Performance panel of Chrome's DevTools reads, without screenshots. */
const CATEGORIES = [
  'blink.user_timing',
  'devtools.timeline',
  'disabled-by-default-devtools.timeline',
  'disabled-by-default-devtools.timeline.frame',
  'disabled-by-default-v8.cpu_profiler',
  'latencyInfo',
  'loading',
  'v8.execute',
];
const BUFFER_KB = 40_000;
const END_WAIT = 60_000;
/** A paint, and with it an interaction, is in the trace only once its frame has been shown. */
const SHOWN =
  'new Promise((done) => { let left = 5; const next = () => (left-- ? requestAnimationFrame(next) : done()); next() })';

/** Gives the function that ends it. */
export async function startTrace({ session, topId }: CdpTab): Promise<() => Promise<Trace>> {
  const traceConfig = {
    recordMode: 'recordUntilFull' as const,
    traceBufferSizeInKb: BUFFER_KB,
    includedCategories: CATEGORIES,
    excludedCategories: ['*'],
  };
  await session.send('Tracing.start', { traceConfig }).catch((cause) => {
    throw new PagehandError(
      'refused',
      `The browser did not start a trace (${messageOf(cause)}). It records one at a time.`,
      { cause },
    );
  });
  return async () => {
    await within(2000, session.tell('Runtime.evaluate', { expression: SHOWN, awaitPromise: true }));
    const chunks: TraceEvent[][] = [];
    const stops = [session.on('Tracing.dataCollected', ({ value }) => chunks.push(value))];
    const complete = new Promise<{ dataLossOccurred: boolean }>((resolve) =>
      stops.push(session.on('Tracing.tracingComplete', resolve)),
    );
    try {
      await session.send('Tracing.end');
      const end = await within(END_WAIT, abortable(complete, session.ended));
      return { events: chunks.flat(), frame: topId, cut: end?.dataLossOccurred ?? true };
    } finally {
      for (const stop of stops) stop();
    }
  };
}
