// A reply as data. ./render turns it into text, once; all else reads these fields.
import type { BrowserEvent, Dialog, Picture, TabInfo } from '../drivers/types';
import type { ElementName, SnapshotElement } from '../snapshot/format';
import type { Span } from '../snapshot/lines';
import type { ErrorCode, Reason } from '../utils/errors';
import type { Capture } from './capture';

export interface Failure {
  /** Missing for a fault that Pagehand did not expect. */
  code?: ErrorCode | undefined;
  /** The cause and the next step, in English. */
  message: string;
  reason?: Reason | undefined;
}

/** A request that an action started. */
export interface SentRequest {
  method: string;
  /** Its path, after its origin if that is not the page's. The query is left out. */
  path: string;
  /** Missing while it is open, and if it got no answer. */
  status?: number | undefined;
  /** Why it got no answer. */
  error?: string | undefined;
}

/** What came of an action or a navigation, besides the lines that changed. */
export interface Evidence {
  requests: SentRequest[];
  /** Texts that came and went before the reply. */
  messages: string[];
  /** Uncaught errors. */
  errors: string[];
  /** What the page put on the clipboard, or its start. */
  copied?: string | undefined;
}

/** Work that an action started, or may have started, and that goes on. */
export interface PendingWork {
  kind:
    | 'document'
    | 'request'
    | 'stream'
    | 'socket'
    | 'worker'
    | 'storage'
    | 'timer'
    | 'animation'
    | 'task'
    | 'command'
    | 'download';
  /** For a request: its method and path. */
  what?: string | undefined;
  /** How long it has been going on. */
  ms: number;
}

/** What became of one action. */
export interface Outcome {
  verb: string;
  /** `unknown` when the page was lost or stuck before that could be told. */
  status: 'done' | 'refused' | 'unknown';
  target?: ElementName | undefined;
  /** Where a drag ended. */
  to?: ElementName | undefined;
  /** What was typed is a password or another secret. */
  secret?: true | undefined;
  /** It changed something that no snapshot shows, such as a password. */
  unseen?: true | undefined;
  /** The action's line in the reply. */
  text: string;
  failure?: Failure | undefined;
  evidence?: Evidence | undefined;
  /** What the browser did before the next action. */
  notices?: BrowserEvent[] | undefined;
}

export interface TextFile {
  name: string;
  text: string;
}

/** A reason why an extraction is not known to be whole. docs/extract.md explains the kinds. */
export interface Shortfall {
  kind:
    | 'pages'
    | 'limit'
    | 'time'
    | 'stopped'
    | 'count'
    | 'undrawn'
    | 'unjoined'
    | 'columns'
    | 'canvas'
    | 'frame'
    | 'size';
  message: string;
}

/** How much `extract` got. */
export interface Extracted {
  complete: boolean;
  shortfalls: Shortfall[];
  pages: number;
  rows?: number | undefined;
  /** How many rows the page says that there are. */
  total?: number | undefined;
}

/** What a tool found. Every part is optional, and they are rendered in this order. */
export interface Facts {
  /** What the browser or the user's rules did meanwhile. */
  notices?: BrowserEvent[] | undefined;
  outcomes?: Outcome[] | undefined;
  /** How many actions were not tried, as an earlier one failed. */
  untried?: number | undefined;
  /** The tool's own words. */
  message?: string | undefined;
  /** Why the call failed, unless an outcome says so. */
  failure?: Failure | undefined;
  /** Of a navigation or a script. */
  evidence?: Evidence | undefined;
  pending?: PendingWork[] | undefined;
  /** The native dialog that blocks the page. Of a site that is off limits, only that is told. */
  dialog?: Pick<Dialog, 'type' | 'message'> | { type: 'forbidden' } | undefined;
  tabs?: TabInfo[] | undefined;
  /** A value for programs, such as a script's result. It is never sent to a model. */
  data?: unknown;
  image?: Picture | undefined;
  /** A small copy of what the tool looked at, for people. It is never sent to a model. */
  thumbnail?: Picture | undefined;
  /** All that `extract` found, whatever the budget, unfenced and unescaped. It is never sent to a model. */
  file?: TextFile | undefined;
  extracted?: Extracted | undefined;
}

/** The arguments of the `take_snapshot` call that reads on. */
export type Continuation = Record<string, number | boolean | undefined>;

/** Page text other than a snapshot, such as matches or rows. */
export interface Listing {
  kind: 'list';
  /** Its word in the fence: `matches`, `tabs`. */
  name: string;
  url?: string | undefined;
  /** Escaped already. As many as fit are shown. */
  lines: readonly string[];
  /** Keeps the last lines, not the first. */
  keepsEnd?: boolean | undefined;
  /** What follows the fence, once it is known how many lines were left out. */
  ending?(omitted: number): string | undefined;
  /** The reading that the lines came from, if they hold elements. */
  capture?: Capture | undefined;
}

/** The page text that a reply is to show, before the budget is applied. */
export type View =
  /** The whole page if it fits. `again` repeats the call's options. */
  | { kind: 'snapshot'; capture: Capture; again?: Continuation }
  /** Lines from row `from` (counted from 1), within `span` if there is one. */
  | { kind: 'part'; capture: Capture; from: number | undefined; span: Span | undefined; again: Continuation }
  /** What differs from the last reply. With `scrolled`, a page too long to have been seen whole is shown anew. */
  | { kind: 'changes'; capture: Capture; scrolled?: boolean }
  | Listing;

/** What a tool gives. */
export interface Reply extends Facts {
  view?: View | undefined;
  /** Where the view would be a snapshot, it is only the matches of this, if there are any. */
  query?: string | undefined;
  /** In place of the call's budget. */
  budget?: number | undefined;
}

/** The page text that a reply shows. */
export interface PageText {
  /** `snapshot`, `part`, `changes`, or a listing's name. */
  kind: string;
  title?: string | undefined;
  /** Whole, unlike in the text. */
  url?: string | undefined;
  snapshotId?: string | undefined;
  /** For changes: they came with a new address. */
  moved?: boolean | undefined;
  /** In the snapshot's notation. */
  lines: string[];
  /** What was left out, in words. */
  omitted?: string | undefined;
  more?: Continuation | undefined;
}

/** What every tool call resolves to: plain JSON. A failure is a result too, so that the model can read it. */
export interface ToolResult extends Facts {
  /** All of it as a model is to read it. */
  text: string;
  /** The same without the page's text. */
  summary?: string | undefined;
  isError?: boolean | undefined;
  /** The kind of failure, where it is known. */
  code?: ErrorCode | undefined;
  page?: PageText | undefined;
  /** The elements that `page` shows. */
  elements?: SnapshotElement[] | undefined;
}
