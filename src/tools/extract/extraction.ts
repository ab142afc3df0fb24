import type { Shortfall } from '../../session/reply';
import type { ToolContext } from '../tool';

/** For a model, which can call again. */
const LONGEST_CALL = 45_000;

/** One call of `extract`. */
export interface Extraction extends ToolContext {
  /** The caller's own bound on pages, and on the batches of an endless list. */
  maxPages: number | undefined;
  /** Why the result is not known to be whole, in words. Of one kind, the first counts. */
  shortfalls: Map<Shortfall['kind'], string>;
  /** What else the reply must say. */
  notes: Set<string>;
  /** The page has been waited for in vain once, so its work may never end. */
  isRestless: boolean;
}

export function startExtraction(context: ToolContext, maxPages: number | undefined): Extraction {
  const deadline = Number.isFinite(context.budget) ? Date.now() + LONGEST_CALL : Infinity;
  const runningOut = () => Date.now() > deadline || context.runningOut();
  return { ...context, runningOut, maxPages, shortfalls: new Map(), notes: new Set(), isRestless: false };
}

export function fallShort({ shortfalls }: Extraction, { kind, message }: Shortfall): void {
  if (!shortfalls.has(kind)) shortfalls.set(kind, message);
}

/** There is more than was asked for. That is a `limit` only if the caller set one. */
export function morePages({ maxPages }: Extraction, message: string): Shortfall {
  return { kind: maxPages ? 'limit' : 'pages', message };
}
