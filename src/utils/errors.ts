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

/** Every failure that Pagehand expects. The message names the cause and the next step. */
export class PagehandError extends Error {
  override readonly name = 'PagehandError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is PagehandError {
  return error instanceof PagehandError && codes.includes(error.code);
}

/** To spread into a failed result. */
export function codeOf(error: unknown): { code?: ErrorCode } {
  return error instanceof PagehandError ? { code: error.code } : {};
}

/** An error as a tool's result. */
export function failureOf(error: unknown): { text: string; isError: true; code?: ErrorCode } {
  return { text: messageOf(error), isError: true, ...codeOf(error) };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
