import { type Page, parsePage } from '../snapshot/phrases';
import type { Tools } from '../tools/tool';
import { PagehandError } from '../utils/errors';

/** The whole current page, or why it cannot be read now: a native dialog, say. Throws if the page is lost. */
export async function readPage(tools: Tools, signal?: AbortSignal): Promise<Page | string> {
  const { text, page, code } = await tools.call('take_snapshot', { full: true }, { signal });
  if (code === 'gone') throw new PagehandError(code, text);
  return page ? parsePage(page) : text;
}
