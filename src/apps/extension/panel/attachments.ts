// What the user sends along with a message: a selection, an element, an image or a tab.
import { outOfReach } from '../../../drivers/content-script/reach';
import { Capture } from '../../../session/capture';
import { attribute, escapeText, formatName, shorten, squeeze } from '../../../snapshot/format';
import type { ToolResult } from '../../../tools/tool';
import { UserError } from '../../../ui/state';
import type { Subject } from '../inbox';
import type { Picked, PickerOrder } from '../picker';
import type { Words } from '../ui/strings';
import type { Workspace } from '../workspace';

const LONGEST_SELECTION = 50_000;
const LONGEST_LABEL = 80;

/** As it was in the page: whole, since a secret that is cut can no longer be masked. `from` has its addresses. */
export type Material = { text: string; from: string[] } & (
  | { type: 'selection' }
  | { type: 'image'; url: string }
  | { type: 'tab'; tabId: number }
  | { type: 'element'; tabId: number; documentId: string; key: string }
);

export type Attachment = Material & { label: string };

/** Throws if it is from a site that the user has blocked. */
export function admit(material: Material, workspace: Workspace, t: Words): Attachment {
  const blocked = material.from.find((address) => !workspace.toolbox.session.policy.allowsSite(address));
  if (blocked) throw new UserError(t.panel.blocked(new URL(new URL(blocked).origin).host));
  const label = shorten(squeeze(workspace.mask(material.text)), LONGEST_LABEL);
  return { ...material, label: material.type === 'selection' ? `“${label}”` : label };
}

export async function activeTab(windowId: number): Promise<chrome.tabs.Tab & { id: number }> {
  const [tab] = await chrome.tabs.query({ windowId, active: true });
  return tab as chrome.tabs.Tab & { id: number };
}

async function refuseClosedPage({ url = '' }: chrome.tabs.Tab, t: Words): Promise<void> {
  if (await outOfReach(url)) throw new UserError(t.panel.closedPage);
}

export async function selectionIn(tab: chrome.tabs.Tab & { id: number }, t: Words): Promise<Material> {
  await refuseClosedPage(tab, t);
  const target = { tabId: tab.id, allFrames: true };
  const func = () => ({ text: String(getSelection() ?? '').trim(), origin });
  const frames = await chrome.scripting.executeScript({ target, func, injectImmediately: true });
  const found = frames.flatMap(({ result }) => (result?.text ? result : []));
  if (!found.length) throw new UserError(t.panel.noSelection);
  const from = [tab.url ?? '', ...found.map((each) => each.origin)];
  return { type: 'selection', text: found.map(({ text }) => text).join('\n'), from };
}

/** Resolves to nothing if the user cancels. */
export async function pickIn(
  tab: chrome.tabs.Tab & { id: number },
  signal: AbortSignal,
  t: Words,
): Promise<Material | undefined> {
  await refuseClosedPage(tab, t);
  const key = crypto.randomUUID();
  const documents = await injectPicker({ tabId: tab.id, allFrames: true });
  const done = new AbortController();
  const picks = documents.map(async (documentId): Promise<Material | undefined> => {
    const found = await order(tab.id, documentId, { pick: key }, AbortSignal.any([signal, done.signal]));
    if (!found) return undefined;
    return { type: 'element', text: found.text, from: [tab.url ?? '', found.origin], tabId: tab.id, documentId, key };
  });
  // A frame that goes away is no answer.
  return Promise.any(picks)
    .catch(() => undefined)
    .finally(() => done.abort());
}

export async function fromMenu({ url, selection, image = '', tabId, frameId }: Subject, t: Words): Promise<Material> {
  const from = [url, (await chrome.tabs.get(tabId)).url ?? '', image];
  if (selection !== undefined) return { type: 'selection', text: selection, from };
  const [text, key] = [t.panel.image, crypto.randomUUID()];
  try {
    const [documentId = ''] = await injectPicker({ tabId, frameIds: [frameId] });
    if (await order(tabId, documentId, { image, as: key }))
      return { type: 'element', text, from, tabId, documentId, key };
  } catch {
    // Its address may still do.
  }
  return { type: 'image', text, from, url: image };
}

/** The attachments as text for the model. It leaves `home` as the current tab. */
export async function contextOf(
  attachments: Attachment[],
  workspace: Workspace,
  home: number | undefined,
  signal: AbortSignal,
  t: Words,
): Promise<string> {
  const cut = (text: string, length: number): string => escapeText(shorten(workspace.mask(text), length));
  const describe = async (attachment: Attachment): Promise<string> => {
    const { text, from, label } = attachment;
    if (attachment.type === 'selection')
      return `${cut(text, LONGEST_SELECTION)}\n(selected by the user on ${cut(from[0] ?? '', 200)})`;
    if (attachment.type === 'image') return `${label}\n(the user asks about the image at ${cut(attachment.url, 2000)})`;
    const { tabId: id } = attachment;
    const read =
      attachment.type === 'tab'
        ? unfenced(await workspace.call('tabs', { do: 'select', id }, { signal }))
        : await readElement(attachment, workspace, signal).catch(() => 'It is no longer on the page.');
    const what = attachment.type === 'tab' ? 'attached' : 'pointed at';
    return `${escapeText(label)}\n(${what} by the user, in tab ${id})\n${read}`;
  };
  const parts: string[] = [];
  // The rules and the secrets may have changed since they were added.
  for (const attachment of attachments) parts.push(await describe(admit(attachment, workspace, t)));
  if (home && workspace.browser.order.at(-1) !== home) {
    await Promise.allSettled([workspace.browser.take(home), chrome.tabs.update(home, { active: true })]);
  }
  return parts.join('\n\n');
}

/** A reply without its fence, as the context has one of its own. */
function unfenced({ page, text }: ToolResult): string {
  if (!page) return text;
  const { title = '', url = '', lines, omitted = [] } = page;
  return [`${attribute('title', title)} ${attribute('url', url)}`, lines, omitted].flat().join('\n');
}

async function readElement(
  { tabId, documentId, key }: Extract<Attachment, { type: 'element' }>,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<string> {
  await workspace.browser.take(tabId);
  await order(tabId, documentId, { offer: key }, signal);
  const element = await workspace.work(async () => {
    const { session } = workspace.toolbox;
    for (const frame of (await Capture.take(session)).documents) {
      const handle = await frame.call('pointedAt');
      if (handle !== null) return session.describe({ frame, handle });
    }
    throw new Error('gone');
  });
  const [uid, label] = element ? [element.uid, formatName(element)] : [undefined, 'the page'];
  return `${label}\n${unfenced(await workspace.call('take_snapshot', { uid, maxTokens: 1000 }, { signal }))}`;
}

async function injectPicker(target: chrome.scripting.InjectionTarget): Promise<string[]> {
  const results = await chrome.scripting.executeScript({ target, files: ['picker.js'], injectImmediately: true });
  return results.map(({ documentId }) => documentId);
}

/** Gives null if there is no such element. Rejects if the document goes away, or `signal` aborts. */
function order(tabId: number, documentId: string, what: PickerOrder, signal?: AbortSignal): Promise<Picked | null> {
  const port = chrome.tabs.connect(tabId, { name: 'picker', documentId });
  return new Promise<Picked | null>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', reject);
    port.onDisconnect.addListener(() => reject(chrome.runtime.lastError));
    port.onMessage.addListener(({ picked }) => resolve(picked));
    port.postMessage(what);
  }).finally(() => port.disconnect());
}
