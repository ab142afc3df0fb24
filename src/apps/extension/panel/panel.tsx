import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useReducer, useRef } from 'preact/hooks';
import { Chat, IconButton, STRINGS } from '../../../ui';
import { Problem } from '../../../ui/chat';
import { FlowList } from '../../../ui/flows';
import type { PageProps } from '../ui/mount';
import { ContextTools } from './context-tools';
import { History } from './history';
import type { SidePanel } from './side-panel';
import { Holders } from './tabs';

const CLOCK = 'M12 7.5V12l3 2M12 3.5a8.5 8.5 0 100 17 8.5 8.5 0 000-17z';
const SLIDERS = 'M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 100 4 2 2 0 000-4zM9 15a2 2 0 100 4 2 2 0 000-4z';

export function Panel(props: PageProps & { host: SidePanel }): JSX.Element {
  const { host, settings, language, t } = props;
  const { controller, flows } = host;
  const { running } = controller;
  const { view, draft, attachments, entries, problem } = controller.state;
  const shared = STRINGS[language];
  const input = useRef<HTMLTextAreaElement>(null);
  controller.onChange = useReducer<number, void>((count) => count + 1, 0)[1];
  host.t = t;
  useEffect(() => input.current?.focus(), [view, host.id, attachments.length]);
  useLayoutEffect(() => void host.remember().catch(console.warn), [host.id, draft, attachments]);

  const open = (id?: string, then?: () => unknown): Promise<void> =>
    controller.attempt(async () => {
      controller.update({ view: 'chat' });
      await host.open(id);
      await then?.();
    });
  const toggle = (to: typeof view) => ({
    pressed: view === to,
    disabled: running,
    onClick: () => controller.update({ view: view === to ? 'chat' : to, problem: undefined }),
  });
  const openSettings = (): Promise<void> => chrome.runtime.openOptionsPage();
  const title = entries.find((entry) => entry.kind === 'user')?.text ?? shared.newChat;
  return (
    <>
      <div class="header">
        <h1 class="spacer cut">{{ chat: title, history: t.panel.history, flows: '' }[view]}</h1>
        <IconButton name="plus" label={shared.newChat} disabled={running} onClick={() => open()} />
        <IconButton path={CLOCK} label={t.panel.history} {...toggle('history')} />
        <IconButton name="save" label={shared.flow.list} {...toggle('flows')} />
        <IconButton path={SLIDERS} label={t.settings} onClick={openSettings} />
      </div>
      <Holders own={host.tabs} paired={Boolean(settings.pairing)} t={t} />
      {view === 'history' && (
        <History
          language={language}
          onOpen={open}
          onDelete={(id) => host.delete(id)}
          attempt={(work) => controller.attempt(work)}
          t={t}
        />
      )}
      {view === 'flows' && (
        <FlowList store={flows} t={shared} onReplay={(...args) => open(undefined, () => controller.replay(...args))} />
      )}
      {view !== 'chat' ? (
        <Problem problem={problem} t={shared} />
      ) : (
        <Chat
          controller={controller}
          language={language}
          flows={flows}
          inputRef={input}
          suggestions={settings.chat.provider ? t.panel.suggestions : undefined}
          welcome={
            !settings.chat.provider && (
              <button type="button" class="button primary" onClick={openSettings}>
                {t.panel.setUp}
              </button>
            )
          }
          tools={<ContextTools {...props} />}
        />
      )}
    </>
  );
}
