import { readConversation } from '../../../agent/conversation';
import { conversationToShow } from '../../../agent/history/passwords';
import type { Conversation } from '../../../agent/types';
import type { SessionState } from '../../../session/state';
import { load, store, watch } from './versioned';

/** What the list shows. It is stored beside the conversation, so that listing reads no conversation. */
export interface Summary {
  version: 1;
  id: string;
  title: string;
  updated: number;
}

/** The stored form, which is also that of an export. */
export interface Stored extends SessionState {
  version: 1;
  conversation: Conversation;
}

const BODY = 'conversation:';
const SUMMARY = 'summary:';

export async function saveConversation(id: string, conversation: Conversation, state: SessionState): Promise<void> {
  const title = conversation.history.find((entry) => entry.type === 'task')?.text.slice(0, 200) ?? '';
  const summary: Summary = { version: 1, id, title, updated: Date.now() };
  const stored: Stored = { version: 1, conversation, ...state };
  await Promise.all([store(BODY + id, stored), store(SUMMARY + id, summary)]);
}

export function loadConversation(id: string): Promise<Stored | undefined> {
  return load<Stored>(BODY + id, 1);
}

/** Without the passwords that were typed. One from a newer release is refused, as they could not be found in it. */
export async function exportConversation(id: string): Promise<string> {
  const stored = await loadConversation(id);
  return JSON.stringify(
    { ...stored, conversation: conversationToShow(readConversation(stored?.conversation)) },
    null,
    2,
  );
}

export function deleteConversation(id: string): Promise<void> {
  return chrome.storage.local.remove([BODY + id, SUMMARY + id]);
}

/** Newest first. */
export async function listConversations(): Promise<Summary[]> {
  const keys = (await chrome.storage.local.getKeys()).filter((key) => key.startsWith(SUMMARY));
  return Object.values(await chrome.storage.local.get<Record<string, Summary>>(keys)).sort(
    (a, b) => b.updated - a.updated,
  );
}

export function watchConversations(listener: () => void): () => void {
  return watch(SUMMARY, listener);
}

/** Hears of each conversation that is deleted, in any window. */
export function onDeleted(listener: (id: string) => void): void {
  chrome.storage.local.onChanged.addListener((changes) => {
    for (const [key, { newValue }] of Object.entries(changes))
      if (key.startsWith(SUMMARY) && !newValue) listener(key.slice(SUMMARY.length));
  });
}
