import { messageOf, PagehandError } from '../utils/errors';
import type { Facts, Failure } from './reply';

export function toFailure(error: unknown): Failure {
  if (!(error instanceof PagehandError)) return { message: messageOf(error) };
  return { code: error.code, message: error.message, ...(error.reason && { reason: error.reason }) };
}

/** Why a call failed, if it did: the call's own failure, or else an action's. */
export function failureIn({ failure, outcomes }: Facts): Failure | undefined {
  return failure ?? outcomes?.at(-1)?.failure;
}
