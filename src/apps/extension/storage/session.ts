// What outlives a side panel or the service worker, though not the browser, whose ids of windows and tabs it holds.
import type { StepEntry } from '../../../ui/entries';
import type { Attachment } from '../panel/attachments';

export interface Kept {
  /** By window: the open conversation, and the message that is being written. */
  window: { id: string; draft: string; attachments: Attachment[] };
  /** By conversation: the tabs of its last task, the current one last; the step under way; its elements' names. */
  task: { tabs: number[]; step: StepEntry | undefined; names: [number, string][] };
  /** By client of the bridge. */
  client: { tabs: number[]; allowedOnce: string[]; dismissed: boolean };
}

export async function loadSession<Kind extends keyof Kept>(
  kind: Kind,
  id: string | number,
): Promise<Kept[Kind] | undefined> {
  const key = `${kind}:${id}`;
  return (await chrome.storage.session.get<Record<string, Kept[Kind] | undefined>>(key))[key];
}

export function saveSession<Kind extends keyof Kept>(
  kind: Kind,
  id: string | number,
  value: Kept[Kind],
): Promise<void> {
  return chrome.storage.session.set({ [`${kind}:${id}`]: value });
}

export function dropSession(kind: keyof Kept, id: string): Promise<void> {
  return chrome.storage.session.remove(`${kind}:${id}`);
}
