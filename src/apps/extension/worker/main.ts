// The service worker: the bridge, the menus and clearing up. The side panel's agent does not depend on it.
import type { Pairing } from '../../../bridge/pairing';
import { sweep } from '../../../drivers/extension/tab-locks';
import type { LinkState, Order } from '../status';
import { readSettings, watchSettings } from '../storage/settings';
import { languageIn, WORDS, type Words } from '../ui/strings';
import { Clients } from './clients';
import { keepLinked } from './link';
import { createMenus, onMenu } from './menus';

const ALARM = 'reconnect';
/** Chrome stops a service worker that has called none of its APIs for 30 s. */
const KEEP_AWAKE_MS = 20_000;
/** A page's locks are freed a moment after its port has closed. */
const SWEEP_DELAY_MS = 500;

const pages = new Set<chrome.runtime.Port>();
const clients = new Clients(publish);
let state: LinkState = 'waiting';
let link: { pairing: string; controller: AbortController } | undefined;
let menuWords: Words | undefined;

function publish(): void {
  for (const page of pages) page.postMessage({ state, clients: clients.status });
}

function setState(next: LinkState): void {
  if (next !== 'connected') clients.drop(false);
  state = next;
  publish();
}

function relink(pairing: Pairing | null): void {
  if (link?.pairing === JSON.stringify(pairing)) return;
  link?.controller.abort();
  link = { pairing: JSON.stringify(pairing), controller: new AbortController() };
  clients.drop(true);
  setState(pairing ? 'waiting' : 'off');
  if (!pairing) return void chrome.alarms.clear(ALARM);
  const { signal } = link.controller;
  void chrome.alarms.create(ALARM, { periodInMinutes: 0.5 });
  const awake = setInterval(() => chrome.runtime.getPlatformInfo(), KEEP_AWAKE_MS);
  signal.addEventListener('abort', () => clearInterval(awake));
  void keepLinked(pairing, { onState: setState, onEnvelope: (...args) => clients.receive(...args) }, signal);
}

async function applySettings(): Promise<void> {
  const settings = await readSettings();
  relink(settings.pairing);
  const words = WORDS[languageIn(settings)];
  if (words === menuWords) return;
  menuWords = words;
  await createMenus(words);
}

chrome.runtime.onConnect.addListener((port) => {
  // A content script shares its process with a web page.
  if (port.sender?.origin !== location.origin) return port.disconnect();
  pages.add(port);
  port.onMessage.addListener(({ disconnect }: Order) => clients.dismiss(disconnect));
  port.onDisconnect.addListener(() => {
    pages.delete(port);
    setTimeout(sweep, SWEEP_DELAY_MS);
  });
  publish();
});
chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === 'install') void chrome.runtime.openOptionsPage();
});
// These two only have Chrome start the worker.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
chrome.contextMenus.onClicked.addListener(onMenu);
watchSettings(applySettings);

void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
void chrome.action.setBadgeBackgroundColor({ color: '#4f46e5' });
void sweep().then(applySettings);
