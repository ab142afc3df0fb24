import type { KeyStroke, Modifier } from '../page/act/keys';
import type { PageApi } from '../page/api';
import type { Box, Point } from '../page/dom/geometry';
import type { FrameLines, ReadOptions } from '../snapshot/lines';
import type { PagehandError } from '../utils/errors';
import type { DevTools, RequestListener } from './devtools';
import type { Log } from './log';

/** A set of tabs. Drivers differ only in how they reach a frame and deliver input. */
export interface Browser {
  /** The tab that tools work on. After a crash or a close it is a working tab again. */
  current(): Promise<Tab>;
  tabs(): Promise<TabInfo[]>;
  /** Opens a blank tab and makes it current. */
  openTab(): Promise<Tab>;
  selectTab(id: number): Promise<Tab>;
  closeTab(id: number): Promise<void>;
  /** What happened since the last call that the model should hear of. Waits briefly for what is under way. */
  takeEvents(): Promise<BrowserEvent[]>;
  /** Whether one of the downloads since that time has yet to begin or to end. The page has `asked` for so many. */
  openDownload?(since: number, asked: number): Promise<OpenDownload>;
  /** Why the current tab's page was lost, if it crashed or the browser went away since the last call. */
  takeLoss?(): PagehandError | undefined;
  /** Has the filter judge the first document of each popup too, which is asked for before its tab is known. */
  restrict?(filter: DocumentFilter): void;
  devtools?(): Promise<DevTools>;
  /** Must be called before the browser is first used. */
  listenToRequests?(listener: RequestListener): void;
  /** Lets go of the browser, and ends it if we started it. */
  close(): Promise<void>;
}

export type OpenDownload = 'asked' | 'running' | undefined;

/** Whether a tab, or a frame in it, may load the document at `url`. A refusal with no `place` is not reported. */
export type DocumentFilter = (url: string, place?: 'tab' | 'frame') => boolean;

export interface TabInfo {
  id: number;
  title: string;
  url: string;
  current: boolean;
}

export type BrowserEvent =
  /** The page opened a tab, which is now current. */
  | { type: 'opened'; id: number }
  /** The current tab closed itself, and another is current. */
  | { type: 'closed'; id: number }
  | { type: 'download'; name: string; state: 'saved' | 'running' | 'failed'; path?: string }
  | { type: 'notice'; text: string };

export interface Tab {
  readonly id: number;
  readonly input: Input;
  /** The native dialog that blocks the page. While there is one, calls into the page fail with the code `dialog`. */
  readonly dialog: Dialog | undefined;
  /** The top document. */
  top(): Promise<Frame>;
  /** Resolves once the new document has replaced the old. `to` is an address, `back`, `forward` or `reload`. */
  navigate(to: string, signal: AbortSignal): Promise<void>;
  /** Whether the browser is fetching a document that was asked for at or after `since` (epoch ms). */
  isLoading(since: number): boolean;
  /** What the browser has fetched since then: documents, code, and what workers and these frames asked for. */
  requests?(since: number, frames: readonly Frame[]): NetworkRequest[];
  /** Whether the top document is about to be replaced. */
  isLeaving?(): boolean;
  /** From now on, no request is sent for a document that the filter refuses. Absent where the driver cannot stop one. */
  restrict?(filter: DocumentFilter): void;
  /** Only where the tools end with the top document: refuses what would replace it while `work` runs. */
  keepDocument?<Result>(work: () => Promise<Result>): Promise<Result>;
  answerDialog(accept: boolean, text?: string): Promise<void>;
  upload(paths: string[], route: UploadRoute): Promise<void>;
  /** Runs an expression among the page's own scripts and gives its JSON value. */
  evaluate(expression: string): Promise<unknown>;
  /** `clip` is in CSS pixels of the top document, and `scale` 1 gives device pixels. Absent where there is no camera. */
  screenshot?(options: { clip: Box; scale: number }): Promise<Picture>;
  readonly log?: Log;
}

/** A request as the browser sees it, whatever the page's scripts have done to hide it. */
export interface NetworkRequest {
  /** `message` is a frame that a worker sent on a socket, and `refresh` a navigation that a header has announced. */
  kind: 'document' | 'code' | 'data' | 'picture' | 'message' | 'refresh';
  method: string;
  url: string;
  /** In epoch ms. */
  at: number;
  open: boolean;
  status?: number | undefined;
  error?: string | undefined;
  /** Ones like it went out before, with no action to cause them. */
  routine: boolean;
  /** Set by whoever takes it for an action's, so that it is no evidence of a routine. */
  claimed?: boolean;
}

/** Files go to the chooser that `open` brings up, straight to a file input, or are dropped on a point. */
export type UploadRoute = { open(): Promise<void> } | { frame: Frame; input: number } | { drop: Spot };

export type PageMethod = keyof PageApi;
export type PageResult<M extends PageMethod> = Awaited<ReturnType<PageApi[M]>>;

/** One document. When it is replaced, calls fail with the code `navigated` and the tab has a new Frame. */
export interface Frame {
  readonly tab: Tab;
  /** The document that holds this one, and its number for the frame element. */
  readonly owner: { frame: Frame; token: number } | undefined;
  /** True once the document is known to be gone. */
  readonly gone: boolean;
  /** Runs a method of src/page/api.ts in the document. Arguments and results are JSON. */
  call<M extends PageMethod>(method: M, ...args: Parameters<PageApi[M]>): Promise<PageResult<M>>;
  /** The document in one of this one's frame elements, or the reason why it is out of reach. */
  child(token: number): Promise<Frame | string>;
  /** Tells the document what only a debugger can see: listeners and closed shadow roots. `read` does it too. */
  reveal?(): Promise<void>;
  /** A binary file that the document has loaded, from any origin, without fetching it again. */
  resource?(url: string): Promise<Resource>;
  /** The accessibility-tree source. */
  readAccessibilityTree?(options: ReadOptions): Promise<FrameLines>;
}

/** A point in a frame's viewport, and the same point in the tab's. */
export interface Spot {
  frame: Frame;
  local: Point;
  top: Point;
}

export interface Input {
  /** False when events are made by script, which CSS `:hover` and `isTrusted` checks can tell. */
  readonly real: boolean;
  move(spot: Spot): Promise<void>;
  click(spot: Spot, button: 'left' | 'right', count: 1 | 2): Promise<void>;
  /** Presses the left button. Until `release`, moves drag, natively too. */
  hold(spot: Spot): Promise<void>;
  release(spot: Spot): Promise<void>;
  wheel(spot: Spot, delta: Point): Promise<void>;
  /** Presses these keys and releases any others. The pointer's events carry them until the next call. */
  holdKeys(frame: Frame, keys: Modifier[]): Promise<void>;
  /** Presses and releases each key in turn, until `signal` aborts. `frame` holds the focus. */
  keys(frame: Frame, strokes: KeyStroke[], signal?: AbortSignal): Promise<void>;
  /** Enters text at the caret as an input method does. */
  insertText(frame: Frame, text: string): Promise<void>;
}

export interface Dialog {
  type: 'alert' | 'confirm' | 'prompt' | 'beforeunload';
  message: string;
  /** The address of the document that opened it. */
  url?: string | undefined;
  /** A prompt's default answer. */
  suggestion?: string | undefined;
}

export interface Picture {
  /** Base64. */
  data: string;
  mediaType: string;
}

export interface Resource {
  /** Base64. Missing if the browser has not kept it. */
  data: string | undefined;
  /** Whether someone with no cookies gets the same file. */
  isPublic(): Promise<boolean>;
}
