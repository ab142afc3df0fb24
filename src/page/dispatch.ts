// Carries a call and its failure across a boundary that passes only JSON.
import { type ErrorCode, messageOf, PagehandError } from '../utils/errors';
import type { PageApi } from './api';

export interface PageReply {
  value?: unknown;
  error?: { code: ErrorCode; message: string };
}

export async function dispatch(api: PageApi, method: string, args: unknown[]): Promise<PageReply> {
  if (method === 'extra') api.extend((await import('./extras')).createExtras);
  return answer(api, method, args);
}

/** For a driver that hands the extras to `api.extend` itself. */
export async function answer(api: PageApi, method: string, args: unknown[]): Promise<PageReply> {
  try {
    return { value: await (api[method as keyof PageApi] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    if (error instanceof PagehandError) return { error: { code: error.code, message: error.message } };
    return {
      error: {
        code: 'refused',
        message: `The page could not be worked (${messageOf(error)}). Take a snapshot and try again.`,
      },
    };
  }
}

export function unwrap({ value, error }: PageReply): unknown {
  if (error) throw new PagehandError(error.code, error.message);
  return value;
}
