import type { JSX } from 'preact';
import { IconButton } from '../../../ui';
import { Prose } from '../ui/mount';
import type { Words } from '../ui/strings';
import { useBridge } from '../ui/use-bridge';
import { useLive } from '../ui/use-live';

const allTabs = (): Promise<chrome.tabs.Tab[]> => chrome.tabs.query({});

function watchTabs(listener: () => void): () => void {
  const { onUpdated, onRemoved, onCreated, onActivated, onAttached, onMoved, onReplaced } = chrome.tabs;
  const events = [onUpdated, onRemoved, onCreated, onActivated, onAttached, onMoved, onReplaced];
  for (const event of events) event.addListener(listener);
  return () => {
    for (const event of events) event.removeListener(listener);
  };
}

export function useTabs(): chrome.tabs.Tab[] | undefined {
  return useLive(allTabs, watchTabs);
}

async function show({ id, windowId }: chrome.tabs.Tab): Promise<void> {
  await chrome.tabs.update(id as number, { active: true });
  await chrome.windows.update(windowId, { focused: true });
}

/** Who holds which tabs: this panel's agent, and each client of the bridge. */
export function Holders({ own, paired, t }: { own: number[]; paired: boolean; t: Words }): JSX.Element {
  const tabs = useTabs() ?? [];
  const [{ state, clients }, order] = useBridge();
  const chips = (ids: number[]): JSX.Element[] =>
    tabs
      .filter(({ id }) => ids.includes(id as number))
      .map((tab) => (
        <button type="button" class="tab cut" title={t.panel.showTab(tab.title ?? '')} onClick={() => show(tab)}>
          {tab.title}
        </button>
      ));
  return (
    <ul class="holders" aria-label={t.panel.holding}>
      {own.length > 0 && (
        <li class="row">
          <span class="dot connected busy" />
          <strong>{t.panel.holding}</strong>
          {chips(own)}
        </li>
      )}
      {clients.map(({ id, name, busy, tabs: held }) => (
        <li class="row" key={id}>
          <span class={busy ? 'dot connected busy' : 'dot connected'} title={busy ? t.bridge.working : undefined} />
          <strong class="cut">{name}</strong>
          {chips(held)}
          <span class="spacer" />
          <IconButton name="stop" label={t.bridge.disconnect(name)} onClick={() => order({ disconnect: id })} />
        </li>
      ))}
      {paired && !clients.length && (
        <li class="row hint">
          <span class={`dot ${state}`} />
          <Prose text={t.bridge.state[state]} />
        </li>
      )}
    </ul>
  );
}
