import { isProblem, type Log, type LogEntry, type RequestEntry, type SourcePlace } from '../../drivers/log';
import { LogMask } from '../../policy/log-mask';
import { checkPage } from '../../session/checks';
import type { Reply } from '../../session/reply';
import { escapeText, shorten } from '../../snapshot/format';
import { countFitting, estimateTokens } from '../../snapshot/tokens';
import { hasCode, PagehandError } from '../../utils/errors';
import type { ToolContext } from '../tool';
import type { DevInput } from '.';

/** How many entries that are no problem the default reply has. */
const MOST_OTHERS = 20;
const MOST_MAPPED = 30;
const DATA = /^(Document|Fetch|XHR|EventSource|Ping)$/;
/** The browser adds these to every request, or the server to every answer. */
const ROUTINE_HEADERS =
  /^(:|sec-|accept-encoding$|user-agent$|connection$|keep-alive$|host$|date$|priority$|transfer-encoding$)/i;

/** The turn up to which each log has been shown. */
const lastLook = new WeakMap<Log, number>();

export async function readLogs(input: DevInput<'read_logs'>, { session, budget }: ToolContext): Promise<Reply> {
  const { kind, query, id, headers } = input;
  const tab = await session.tab();
  const { log } = tab;
  if (!log)
    throw new PagehandError(
      'unsupported',
      'Logs need a debugger. Use the MCP server, or the extension with its debugger on.',
    );
  // The logs of a page that is stuck are needed most, and are given unless its site may be off limits.
  await checkPage(session).catch((error) => {
    if (session.policy.filter || !hasCode(error, 'dialog', 'timeout')) throw error;
  });
  const entries = await log.read();
  const mask = new LogMask(session.policy.secrets, entries);
  if (id !== undefined) return showRequest(log, entries, id, mask, budget, headers);

  const isSearch = Boolean(kind || query || headers);
  const since = isSearch ? 0 : (lastLook.get(log) ?? 0);
  if (!isSearch) lastLook.set(log, Math.max(since, ...entries.map(({ turn }) => turn)));
  const ofKind = (entry: LogEntry): boolean =>
    kind === 'problems' ? isProblem(entry) : kind !== (entry.kind === 'console' ? 'network' : 'console');
  // Pictures, fonts and code that arrived are left out unless they are asked for.
  const matters = (entry: LogEntry): boolean =>
    kind === 'all' ||
    Boolean(query) ||
    entry.kind === 'console' ||
    DATA.test(entry.type) ||
    isProblem(entry) ||
    (kind === 'network' && !/^(Image|Font|Media)$/.test(entry.type));
  const groups = group(
    entries.filter((entry) => entry.turn > since && ofKind(entry) && matters(entry)),
    mask,
  ).filter(({ text }) => text.toLowerCase().includes(query?.toLowerCase() ?? ''));
  const lost = log.dropped ? ` The oldest ${log.dropped} entries are no longer kept.` : '';
  if (!groups.length)
    return {
      message:
        (since
          ? 'Nothing new has been logged. "kind": "all" gives the earlier entries.'
          : 'Nothing has been logged that fits.') + lost,
    };

  const problems = groups.filter(({ entry }) => isProblem(entry));
  for (const each of problems.slice(0, MOST_MAPPED)) each.place &&= await log.originalOf(each.place);
  const format = ({ entry, text, count, place }: Group): string => {
    const parts = [
      shorten(text, 600),
      count > 1 && `(${count} times)`,
      place && isProblem(entry) && `at ${formatPlace(place, mask)}`,
    ];
    const more = headers && entry.kind === 'request' ? headerLines(entry, mask, true) : [];
    return escapeText([parts.filter(Boolean).join(' '), ...more].join('\n'));
  };
  const others = groups.filter(({ entry }) => !isProblem(entry));
  // The first problem is often the cause of the rest, while of other entries the newest matter.
  const first = problems.map(format);
  const rest = others.slice(isSearch ? 0 : -MOST_OTHERS).map(format);
  const room = budget - 120 - estimateTokens(first.join('\n'));
  const lines = [...first, ...rest.slice(rest.length - (room > 0 ? countFitting(rest.toReversed(), room) : 0))];
  const ending = (cut: number): string => {
    const omitted = cut + groups.length - lines.length;
    return `${omitted ? `${omitted} more are left out. Narrow with "query" or "kind".` : ''}${lost}`.trim();
  };
  return { view: { kind: 'list', name: 'logs', lines, ending } };
}

interface Group {
  /** The latest of them. */
  entry: LogEntry;
  text: string;
  count: number;
  place: SourcePlace | undefined;
}

function group(entries: LogEntry[], mask: LogMask): Group[] {
  const groups = new Map<string, Group>();
  for (const entry of entries) {
    const text = entry.kind === 'console' ? `${entry.level}: ${mask.text(entry.text)}` : describeRequest(entry, mask);
    const key = keyOf(entry, text);
    const count = (groups.get(key)?.count ?? 0) + 1;
    groups.set(key, {
      entry,
      text: entry.kind === 'request' ? `#${entry.id} ${text}` : text,
      count,
      place: entry.place,
    });
  }
  return [...groups.values()];
}

function keyOf(entry: LogEntry, text: string): string {
  if (entry.kind === 'console') return `${text} ${JSON.stringify(entry.place)}`;
  // Each request that sends something has bodies of its own to look at.
  return entry.method === 'GET' || isProblem(entry) ? text : `${entry.id}`;
}

function describeRequest({ method, url, status, failure, mocked }: RequestEntry, mask: LogMask): string {
  const end = [status, failure?.replace('net::', '')].filter(Boolean).join(' ') || 'pending';
  return `${method} ${shorten(mask.text(url), 300)} ${end}${mocked ? ' (mock)' : ''}`;
}

function formatPlace({ url, line, column }: SourcePlace, mask: LogMask): string {
  return `${shorten(mask.text(url.replace(/^https?:\/\/[^/]+|[?#].*/g, '')), 120)}:${line}:${column}`;
}

function headerLines({ requestHeaders, responseHeaders }: RequestEntry, mask: LogMask, all: boolean): string[] {
  const list = (mark: string, headers?: Record<string, string>): string[] =>
    mask
      .headers(headers)
      .flatMap(({ name, value }) =>
        all || !ROUTINE_HEADERS.test(name) ? `${mark} ${name}: ${shorten(value, 160)}` : [],
      );
  return [...list('>', requestHeaders), ...list('<', responseHeaders)];
}

async function showRequest(
  log: Log,
  entries: LogEntry[],
  id: number,
  mask: LogMask,
  budget: number,
  allHeaders = false,
): Promise<Reply> {
  const entry = entries.find((each): each is RequestEntry => each.kind === 'request' && each.id === id);
  if (!entry)
    throw new PagehandError(
      'input',
      `This tab's log has no request ${id}. Read the logs without "id" to see the numbers.`,
    );
  const { request, response, base64 } = await log.bodiesOf(entry);
  const place = entry.place && ` at ${formatPlace(await log.originalOf(entry.place), mask)}`;
  const time = entry.ms === undefined ? '' : ` in ${entry.ms} ms`;
  const head = [
    `#${id} ${describeRequest(entry, mask)}${time}${place ?? ''}`,
    ...headerLines(entry, mask, allHeaders),
  ].map(escapeText);
  const room = Math.max(100, budget - 120 - estimateTokens(head.join('\n')));
  const sent = request === undefined ? [] : showBody('Sent', request, mask, response && !base64 ? room / 3 : room);
  const unshown = base64
    ? `Received ${Math.floor(((response?.length ?? 0) * 3) / 4)} bytes that are not text.`
    : 'The browser has no body of the answer.';
  const received =
    response === undefined || base64
      ? [unshown]
      : showBody('Received', response, mask, room - estimateTokens(sent.join('\n')));
  const ending = (cut: number): string => (cut ? `${cut} more lines are left out.` : '');
  return {
    view: { kind: 'list', name: 'request', lines: [...head, ...sent, ...(entry.status ? received : [])], ending },
  };
}

function showBody(label: string, body: string, mask: LogMask, tokens: number): string[] {
  // Masked well beyond the cut, which so cannot split a credential.
  let text = escapeText(mask.text(body.slice(0, tokens * 8 + 20_000)));
  const whole = text.length;
  if (text.length > tokens * 8) text = text.slice(0, tokens * 8);
  while (text && estimateTokens(text) > tokens - 30) text = text.slice(0, Math.floor(text.length * 0.9));
  const cut = text.length < whole ? `, the beginning of ${body.length} characters` : '';
  return body
    ? [`${label}${cut}:`, text.replace(/\\+$/, (slashes) => slashes.slice(slashes.length % 2))]
    : [`${label} an empty body.`];
}
