import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { IconButton, STRINGS } from '../../../ui';
import { UserError } from '../../../ui/state';
import type { PageProps } from '../ui/mount';
import type { Words } from '../ui/strings';
import { activeTab, type Material, pickIn, selectionIn } from './attachments';
import { Dictation } from './dictation';
import type { SidePanel } from './side-panel';
import { useTabs } from './tabs';

const QUOTE = 'M5 6h14M12 6v13M9 19h6M5 6v2.5M19 6v2.5';
const TAB =
  'M4 9h16M4 6.5A1.5 1.5 0 015.5 5h13A1.5 1.5 0 0120 6.5v11a1.5 1.5 0 01-1.5 1.5h-13A1.5 1.5 0 014 17.5zM11 5v4';

/** The buttons under the text box, which add to the next message. */
export function ContextTools({ host, language, t }: PageProps & { host: SidePanel }): JSX.Element {
  const { controller, windowId } = host;
  const { picking, draft } = controller.state;
  const [choosing, setChoosing] = useState(false);
  const add = (find: () => Promise<Material | undefined> | Material): Promise<void> => {
    setChoosing(false);
    return controller.attempt(async () => host.attach(await find()));
  };
  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent): void => {
      if (key !== 'Escape') return;
      controller.state.picking?.abort();
      setChoosing(false);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  async function pick(): Promise<Material | undefined> {
    const tab = await activeTab(windowId);
    const picking = new AbortController();
    controller.update({ picking });
    return pickIn(tab, picking.signal, t).finally(() => controller.update({ picking: undefined }));
  }

  return (
    <>
      <IconButton
        name="pick"
        label={STRINGS[language].pick}
        pressed={Boolean(picking)}
        disabled={controller.running}
        onClick={() => (picking ? picking.abort() : add(pick))}
      />
      <IconButton
        path={QUOTE}
        label={t.panel.addSelection}
        onClick={() => add(async () => selectionIn(await activeTab(windowId), t))}
      />
      <IconButton path={TAB} label={t.panel.addTab} pressed={choosing} onClick={() => setChoosing(!choosing)} />
      {choosing && <TabMenu host={host} onChoose={(tab) => add(() => tab)} t={t} />}
      <Dictation
        draft={draft}
        language={language}
        onDraft={(draft) => controller.update({ draft })}
        onFailure={(text) => controller.update({ problem: new UserError(text) })}
        t={t}
      />
    </>
  );
}

function TabMenu({ host, onChoose, t }: { host: SidePanel; onChoose(tab: Material): void; t: Words }): JSX.Element {
  const attached = host.controller.state.attachments.flatMap((each) => (each.type === 'tab' ? each.tabId : []));
  const others = useTabs()?.filter(
    ({ id = 0, active, windowId, url = '' }) =>
      /^https?:/.test(url) && !(active && windowId === host.windowId) && !attached.includes(id),
  );
  return (
    <ul class="menu" aria-label={t.panel.addTab}>
      {others?.length === 0 && <li class="hint">{t.panel.noTabs}</li>}
      {others?.map(({ id = 0, title = '', url = '' }) => (
        <li key={id}>
          <button
            type="button"
            class="reopen"
            onClick={() => onChoose({ type: 'tab', tabId: id, text: title, from: [url] })}
          >
            <span class="cut">{title}</span>
            <span class="hint cut">{new URL(url).host}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
