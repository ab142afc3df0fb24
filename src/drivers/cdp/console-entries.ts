// The protocol's three kinds of console message, as log entries.
import type { Protocol } from 'devtools-protocol';
import type { ConsoleEntry, SourcePlace } from '../log';

type Message = Omit<ConsoleEntry, 'kind' | 'turn'>;

export function fromConsoleCall({ type, args, stackTrace }: Protocol.Runtime.ConsoleAPICalledEvent): Message {
  const [first, ...rest] = args;
  const fill = (specifier: string): string => {
    const next = rest.shift();
    return next ? (specifier === '%c' ? '' : show(next)) : specifier;
  };
  const head = typeof first?.value === 'string' ? first.value.replace(/%[sdifoOc]/g, fill) : first ? show(first) : '';
  return {
    level: type === 'assert' ? 'error' : type,
    text: [head, ...rest.map(show)].join(' '),
    place: placeOf(stackTrace),
  };
}

export function fromException({
  exception,
  text,
  stackTrace,
  url,
  lineNumber,
  columnNumber,
}: Protocol.Runtime.ExceptionDetails): Message {
  const place = placeOf(stackTrace) ?? (url ? { url, line: lineNumber + 1, column: columnNumber + 1 } : undefined);
  const thrown = exception ? show(exception) : '';
  // A message that the browser replays has lost its object, and has all in its text.
  return { level: 'error', text: text.includes(thrown) ? text : `${text} ${thrown}`, place };
}

/** What the browser itself says, as of a security policy. A failed request has an entry of its own. */
export function fromBrowser({
  level,
  text,
  source,
  url,
  lineNumber,
  stackTrace,
}: Protocol.Log.LogEntry): Message | undefined {
  if (level === 'verbose' || (source === 'network' && !stackTrace && lineNumber === undefined) || source === 'worker')
    return undefined;
  const place = url && lineNumber !== undefined ? { url, line: lineNumber + 1, column: 1 } : undefined;
  return { level, text, place: placeOf(stackTrace) ?? place };
}

/** The first frame in the page's own code. Our wrappers have no address. */
export function placeOf(stack: Protocol.Runtime.StackTrace | undefined): SourcePlace | undefined {
  const frames = stack?.callFrames.filter(({ url }) => url) ?? [];
  const frame = frames.find(({ url }) => !url.includes('/node_modules/')) ?? frames[0];
  return frame && { url: frame.url, line: frame.lineNumber + 1, column: frame.columnNumber + 1 };
}

function show({ value, description, preview, type, subtype }: Protocol.Runtime.RemoteObject): string {
  if (subtype === 'error') return (description ?? '').replace(/\n {4}at .*/g, '');
  if (!preview || (subtype && subtype !== 'array')) return String(value ?? description ?? subtype ?? type);
  const fields = preview.properties.map(({ name, value, type }) => {
    const text = type === 'string' ? JSON.stringify(value) : value;
    return subtype ? text : `${name}: ${text}`;
  });
  const inner = [...fields, ...(preview.overflow ? ['…'] : [])].join(', ');
  return subtype ? `[${inner}]` : `{${inner}}`;
}
