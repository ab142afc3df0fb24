import { dom } from '../page/dom/native';
import type { TextFile } from '../session/reply';

/** Puts a file among the user's downloads, and says where it is. */
export function saveToDownloads({ name, text }: TextFile): Promise<string> {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(dom(document).createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
  return Promise.resolve(`the user's downloads, as ${name}`);
}
