// What the user sends along with a message: a selection, an element, an image or a tab.
import { outOfReach } from '../../../drivers/content-script/reach';
import { Capture } from '../../../session/capture';
import { escapeText, shorten, squeeze } from '../../../snapshot/format';
import type { Subject } from '../inbox';
import type { PickerOrder } from '../picker';
import type { Words } from '../ui/strings';
import type { Workspace } from '../workspace';

const LONGEST_SELECTION = 50_000;

export type Attachment = { label: string } & (
  | { type: 'text'; text: string }
  | { type: 'tab'; tabId: number }
  | { type: 'element'; tabId: number; documentId: string; key: string }
);

export async function activeTab(windowId: number): Promise<chrome.tabs.Tab & { id: number }> {
  const [tab] = await chrome.tabs.query({ windowId, active: true });
  return tab as chrome.tabs.Tab & { id: number };
}

async function refuseClosedPage({ url = '' }: chrome.tabs.Tab, t: Words): Promise<void> {
  if (await outOfReach(url)) throw new Error(t.panel.closedPage);
}

function quoted(selection: string, url: string): Attachment {
  const text = `${escapeText(shorten(selection, LONGEST_SELECTION))}\n(selected by the user on ${shorten(url, 200)})`;
  return { type: 'text', label: `“${shorten(squeeze(selection), 80)}”`, text };
}

export async function selectionIn(tab: chrome.tabs.Tab & { id: number }, t: Words): Promise<Attachment> {
  await refuseClosedPage(tab, t);
  const target = { tabId: tab.id, allFrames: true };
  const func = (): string => String(getSelection() ?? '');
  const found = await chrome.scripting.executeScript({ target, func, injectImmediately: true });
  const selection = found.flatMap(({ result }) => result?.trim() || []).join('\n');
  if (!selection) throw new Error(t.panel.noSelection);
  return quoted(selection, tab.url ?? '');
}

/** Resolves to nothing if the user cancels. */
export async function pickIn(
  tab: chrome.tabs.Tab & { id: number },
  signal: AbortSignal,
  t: Words,
): Promise<Attachment | undefined> {
  await refuseClosedPage(tab, t);
  const key = crypto.randomUUID();
  const documents = await injectPicker({ tabId: tab.id, allFrames: true });
  const done = new AbortController();
  const picks = documents.map(async (documentId): Promise<Attachment | undefined> => {
    const label = await order(tab.id, documentId, { pick: key }, AbortSignal.any([signal, done.signal]));
    return label === null ? undefined : { type: 'element', label, tabId: tab.id, documentId, key };
  });
  // A frame that goes away is no answer.
  return Promise.any(picks)
    .catch(() => undefined)
    .finally(() => done.abort());
}

export async function fromMenu({ url, selection, image = '', tabId, frameId }: Subject, t: Words): Promise<Attachment> {
  if (selection !== undefined) return quoted(selection, url);
  const key = crypto.randomUUID();
  try {
    const [documentId = ''] = await injectPicker({ tabId, frameIds: [frameId] });
    const found = await order(tabId, documentId, { image, as: key });
    if (found !== null) return { type: 'element', label: t.panel.image, tabId, documentId, key };
  } catch {
    // Its address may still do.
  }
  return { type: 'text', label: t.panel.image, text: `The user asks about the image at ${shorten(image, 2000)}` };
}

/** The attachments as text for the model. It leaves `home` as the current tab. */
export async function contextOf(
  attachments: Attachment[],
  workspace: Workspace,
  home: number,
  signal: AbortSignal,
): Promise<string> {
  const parts: string[] = [];
  for (const attachment of attachments) {
    if (attachment.type === 'text') parts.push(attachment.text);
    else {
      const { tabId: id, label } = attachment;
      const read =
        attachment.type === 'tab'
          ? (await workspace.call('tabs', { do: 'select', id }, { signal })).text.replace(/^Selected tab \d+\.\n/m, '')
          : await readElement(attachment, workspace, signal).catch(() => 'It is no longer on the page.');
      const what = attachment.type === 'tab' ? 'attached' : 'pointed at';
      parts.push(`${escapeText(squeeze(label))}\n(${what} by the user, in tab ${id})\n${unfenced(read)}`);
    }
  }
  if (workspace.browser.order.some((id) => id !== home)) {
    await Promise.allSettled([workspace.browser.take(home), chrome.tabs.update(home, { active: true })]);
  }
  return workspace.mask(parts.join('\n\n'));
}

/** The context has a fence of its own. */
function unfenced(reply: string): string {
  return reply.replace(/^<page (title=.*) snapshot=.*$/m, '$1').replace(/\n<\/page>/, '');
}

async function readElement(
  { tabId, documentId, key }: Extract<Attachment, { type: 'element' }>,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<string> {
  await workspace.browser.take(tabId);
  await order(tabId, documentId, { offer: key }, signal);
  const label = await workspace.work(async () => {
    const { session } = workspace.toolbox;
    for (const frame of (await Capture.take(session)).documents) {
      const handle = await frame.call('pointedAt');
      if (handle !== null) return session.describe(frame, handle);
    }
    throw new Error('gone');
  });
  const uid = Number(/\d+/.exec(label));
  return `${label}\n${(await workspace.call('take_snapshot', { uid, maxTokens: 1000 }, { signal })).text}`;
}

async function injectPicker(target: chrome.scripting.InjectionTarget): Promise<string[]> {
  const results = await chrome.scripting.executeScript({ target, files: ['picker.js'], injectImmediately: true });
  return results.map(({ documentId }) => documentId);
}

/** Gives the element's label, or null if there is none. Rejects if the document goes away, or `signal` aborts. */
function order(tabId: number, documentId: string, what: PickerOrder, signal?: AbortSignal): Promise<string | null> {
  const port = chrome.tabs.connect(tabId, { name: 'picker', documentId });
  return new Promise<string | null>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', reject);
    port.onDisconnect.addListener(() => reject(chrome.runtime.lastError));
    port.onMessage.addListener(({ label }) => resolve(label));
    port.postMessage(what);
  }).finally(() => port.disconnect());
}
