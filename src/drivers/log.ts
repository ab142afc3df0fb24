// What a tab has logged, as a debugger hears it.

/** Lines and columns count from 1. */
export interface SourcePlace {
  url: string;
  line: number;
  column: number;
}

interface Logged {
  /** Goes up with each entry, and again when a request is answered or fails. */
  turn: number;
  place?: SourcePlace | undefined;
}

export interface ConsoleEntry extends Logged {
  kind: 'console';
  level: string;
  text: string;
}

export interface RequestEntry extends Logged {
  kind: 'request';
  id: number;
  /** `Document`, `Fetch`, `Script`, `Image` and so on. */
  type: string;
  method: string;
  url: string;
  /** In epoch ms. */
  started: number;
  /** How long it took until the answer began, and until it ended. */
  waited?: number;
  ms?: number;
  status?: number;
  statusText?: string;
  protocol?: string | undefined;
  mimeType?: string;
  /** As it was sent, in bytes. */
  size?: number;
  failure?: string;
  mocked?: boolean;
  requestHeaders: Record<string, string>;
  responseHeaders?: Record<string, string>;
}

export type LogEntry = ConsoleEntry | RequestEntry;

/** A body that the browser has not kept is missing. One that is not text is Base64. */
export interface Bodies {
  request?: string | undefined;
  response?: string | undefined;
  base64?: boolean | undefined;
}

export interface Log {
  /** Oldest first. */
  read(): Promise<LogEntry[]>;
  /** How many entries have made room for newer ones. */
  readonly dropped: number;
  bodiesOf(request: RequestEntry): Promise<Bodies>;
  /** The place in the file that a script was built from, where it has a source map. */
  originalOf(place: SourcePlace): Promise<SourcePlace>;
}

/** An error, a warning or a request that failed. One that the page called off has not failed. */
export function isProblem(entry: LogEntry): boolean {
  if (entry.kind === 'console') return entry.level === 'error' || entry.level === 'warning';
  if (entry.url.endsWith('/favicon.ico') && entry.type === 'Other') return false;
  return (entry.status ?? 0) >= 400 || (entry.failure !== undefined && entry.failure !== 'net::ERR_ABORTED');
}
