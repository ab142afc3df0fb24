import { PagehandError } from '../utils/errors';

export function documentGone(cause?: unknown): PagehandError {
  return new PagehandError('navigated', 'The page changed while it was being read. Take a new snapshot.', { cause });
}

/** A call failed in a document that is still there. */
export function callFailed(reason: string, cause?: unknown): PagehandError {
  const message = `The page could not be worked (${reason.split('\n')[0]}). Take a snapshot and try again.`;
  return new PagehandError('refused', message, { cause });
}
