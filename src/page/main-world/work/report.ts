// What the tracker tells the engine. Times are the document's own, as `performance.now()` gives them.

/** What set a chain of jobs going. Work is an action's if its cause came after the action began. */
export interface Cause {
  at: number;
  /**
   * A `push` is a server's message, and a `message` a frame's or a worker's. `guess` is for code that nothing known
   * was running, such as an observer's, and that has not run so before.
   */
  kind: 'load' | 'input' | 'push' | 'message' | 'guess';
  /** It stands for several that were alike. */
  recurs?: boolean;
  /** When the last cause came that one of these answered. What they show is then that one's, though not what they start. */
  answers?: number;
}

export type JobKind = 'timer' | 'request' | 'stream' | 'socket' | 'worker' | 'storage' | 'task';

/** Something that the page has begun, and that has not called back yet. */
export interface Job {
  kind: JobKind;
  cause: Cause;
  at: number;
  /** How many like it the same cause has had before, and when the first of them began. */
  turns: number;
  loopAt: number;
  /** Of a timer. */
  delay?: number;
  repeats?: boolean;
  /** Its end may go unseen, so after this many ms it is taken to be over. */
  lifetime?: number;
  /** The request that it is, or whose body it reads. */
  request?: PageRequest | undefined;
  /** For a channel: when the last answer came, and the longest pause between two. */
  answeredAt?: number;
  pause?: number;
  /** Messages were coming thick and unasked when it was sent. */
  amidFeed?: boolean;
  /** Only their time says that the messages were its answers. */
  byTiming?: boolean;
}

export interface PageRequest {
  id: number;
  method: string;
  url: string;
  cause: Cause;
  at: number;
  /** The page has sent none like it before. */
  novel: boolean;
  /** It is sent and forgotten, as analytics are. */
  beacon: boolean;
  /** When a request to this address first failed. */
  failingSince?: number | undefined;
  endedAt?: number;
  status?: number;
  error?: string | undefined;
}

export interface PageError {
  text: string;
  cause: Cause;
  at: number;
  /** It has not been thrown before, and its cause is not sure. */
  novel: boolean;
}

/** Records and not lists, as some pages give arrays a `toJSON`. */
export interface WorkReport {
  jobs: Record<number, Job>;
  requests: Record<number, PageRequest>;
  errors: Record<number, PageError>;
  /** The page holds a socket or an event stream open, on which a server may push. */
  listening: boolean;
  /** When the last message of a server or a worker came that was not one of a routine. */
  pushedAt: number;
  /** Of the messages from other windows, the last with the newest cause. */
  heard?: { at: number; cause: Cause } | undefined;
}
