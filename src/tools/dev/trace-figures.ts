// The Web Vitals of a trace, as https://web.dev/articles/vitals defines them.
import type { Trace, TraceEvent } from '../../drivers/devtools';

const LONG_TASK = 50_000;
/** Shifts count together while they are at most this far apart, and for at most this long. */
const [SHIFT_GAP, SHIFT_WINDOW] = [1_000_000, 5_000_000];

export interface Figures {
  /** Whether the trace holds a page load. LCP and CLS are of the last. */
  loaded: boolean;
  lcp?: { ms: number; element: string } | undefined;
  cls: number;
  interaction?: { ms: number; type: string } | undefined;
  /** The longest first. `source` is the script that took most of it. */
  longTasks: { ms: number; source?: string | undefined }[];
}

const dataOf = (event: TraceEvent): Record<string, unknown> => event.args?.data ?? {};
const toMs = (microseconds: number): number => Math.round(microseconds / 1000);

export function figuresOf({ events: all, frame }: Trace): Figures {
  // A trace has the whole browser in it, so the tab's threads are told by the events that name its frame.
  const isOurs = (event: TraceEvent): boolean => (event.args?.frame ?? dataOf(event).frame) === frame;
  const threads = new Set(
    all.filter((event) => event.dur !== undefined && isOurs(event)).map(({ pid, tid }) => `${pid} ${tid}`),
  );
  const events = all.filter(({ pid, tid }) => threads.has(`${pid} ${tid}`)).sort((a, b) => a.ts - b.ts);
  const named = (name: string): TraceEvent[] => events.filter((event) => event.name === name && isOurs(event));

  const start = named('navigationStart').findLast((event) => dataOf(event).documentLoaderURL);
  const paint = start && named('largestContentfulPaint::Candidate').findLast(({ ts }) => ts > start.ts);
  const [slowest] = named('EventTiming')
    .map(dataOf)
    .filter(({ interactionId }) => interactionId)
    .sort((a, b) => Number(b.duration) - Number(a.duration));
  return {
    loaded: Boolean(start),
    lcp: paint && { ms: toMs(paint.ts - start.ts), element: String(dataOf(paint).nodeName || dataOf(paint).type) },
    cls: largestShift(named('LayoutShift').filter(({ ts }) => ts > (start?.ts ?? 0))),
    interaction: slowest && { ms: Math.round(Number(slowest.duration)), type: String(slowest.type) },
    longTasks: longTasksOf(events),
  };
}

function largestShift(shifts: TraceEvent[]): number {
  let [largest, sum, first, last] = [0, 0, 0, 0];
  for (const shift of shifts.filter((each) => !dataOf(each).had_recent_input)) {
    if (shift.ts - last > SHIFT_GAP || shift.ts - first > SHIFT_WINDOW) [sum, first] = [0, shift.ts];
    last = shift.ts;
    sum += Number(dataOf(shift).weighted_score_delta ?? 0);
    largest = Math.max(largest, sum);
  }
  return Number(largest.toFixed(3));
}

function longTasksOf(events: TraceEvent[]): Figures['longTasks'] {
  const longestFirst = (names: RegExp): TraceEvent[] =>
    events.filter(({ name }) => names.test(name)).sort((a, b) => (b.dur ?? 0) - (a.dur ?? 0));
  const work = longestFirst(
    /^(FunctionCall|EvaluateScript|v8\.evaluateModule|RunMicrotasks|Layout|UpdateLayoutTree|ParseHTML|Paint)$/,
  );
  return longestFirst(/^RunTask$/)
    .filter(({ dur = 0 }) => dur > LONG_TASK)
    .map(({ ts, dur = 0, tid }) => {
      const inside = work.filter(
        (each) => each.tid === tid && each.ts >= ts && each.ts < ts + dur && (each.dur ?? 0) > dur / 4,
      );
      const script = inside.map(dataOf).find(({ url }) => url);
      const place =
        script && `${String(script.url).replace(/^https?:\/\/[^/]+|[?#].*/g, '')}:${script.lineNumber ?? 1}`;
      return { ms: toMs(dur), source: script ? `${script.functionName || 'a script'} at ${place}` : inside[0]?.name };
    });
}
