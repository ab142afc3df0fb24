import { listen } from '../../../drivers/content-script/listen';
import { abortable, within } from '../../../utils/waiting';
import type { Verdict } from '../approval';

const PATIENCE_MS = 120_000;

/** Asks in a small window of its own, as a client of the bridge works while the side panel is shut. */
export async function askInWindow(client: string, origin: string, signal: AbortSignal): Promise<Verdict | undefined> {
  const channel = new BroadcastChannel(crypto.randomUUID());
  const answer = new Promise<Verdict>((resolve) => channel.addEventListener('message', ({ data }) => resolve(data)));
  const popup = await chrome.windows.create({
    url: `approve.html?${new URLSearchParams({ channel: channel.name, client, origin })}`,
    type: 'popup',
    width: 460,
    height: 240,
  });
  const asking = new AbortController();
  listen(chrome.windows.onRemoved, asking.signal, (id) => id === popup?.id && asking.abort());
  const wanted = AbortSignal.any([signal, asking.signal]);
  const verdict = await within(PATIENCE_MS, abortable(answer, wanted)).catch(() => undefined);
  asking.abort();
  channel.close();
  await chrome.windows.remove(popup?.id as number).catch(() => {});
  return verdict;
}
