export type ErrorCode =
  /** An argument, a flag or a file is malformed. */
  | 'input'
  /** A UID is unknown, gone, or stands for something else now. */
  | 'stale'
  /** The page did not take the action: covered, disabled, rejected. */
  | 'refused'
  /** A rule that the user set forbids it. */
  | 'forbidden'
  /** This driver cannot do it. */
  | 'unsupported'
  /** An address could not be opened. */
  | 'navigation'
  /** The document was replaced, or its frame removed, while a call was under way. */
  | 'navigated'
  /** A native dialog blocks the page. */
  | 'dialog'
  /** The tab or the browser crashed, closed or never started. */
  | 'gone'
  | 'timeout'
  /** Input is past a documented limit. */
  | 'limit'
  | 'cancelled'
  | 'model';

/** Why the page did not take an action, for those who word it themselves. */
export interface Reason {
  kind: ReasonKind;
  /** What is in the way. */
  by?: { uid: number; role: string; name: string } | undefined;
  /** What the field holds instead. */
  holds?: string | undefined;
  /** The options that are nearest to the one asked for. */
  options?: string[] | undefined;
  /** The lines that stand where a stale element stood. */
  now?: string[] | undefined;
}

export type ReasonKind =
  | 'covered'
  | 'disabled'
  | 'read-only'
  | 'hidden'
  /** The pointer or the focus cannot get to it. */
  | 'unreachable'
  | 'moving'
  /** It is another sort of control than the verb works. */
  | 'wrong-control'
  /** It does not take that value, or did not keep it. */
  | 'rejected'
  | 'no-option'
  /** The text, passage or dialog is not there. */
  | 'not-found'
  | 'ambiguous'
  /** The input arrived, and did not do what was asked. */
  | 'no-effect'
  /** A dialog or another page came in between. */
  | 'interrupted'
  | 'gone'
  | 'replaced'
  | 'relabelled';

/** Every failure that Pagehand expects. The message names the cause and the next step. */
export class PagehandError extends Error {
  override readonly name = 'PagehandError';
  readonly reason: Reason | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions & { reason?: Reason },
  ) {
    super(message, options);
    this.reason = options?.reason;
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is PagehandError {
  return error instanceof PagehandError && codes.includes(error.code);
}

/** For `catch`: an error with one of these codes gives undefined. */
export function ignoring(...codes: ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

/** An error as a tool's result. */
export function failureOf(error: unknown): { text: string; isError: true; code?: ErrorCode } {
  return { text: messageOf(error), isError: true, ...(error instanceof PagehandError && { code: error.code }) };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
