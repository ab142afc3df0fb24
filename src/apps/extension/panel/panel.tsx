import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import { type Flow, variablesOf } from '../../../flows/flow';
import { Button, Chat, IconButton, STRINGS } from '../../../ui';
import { Problem } from '../../../ui/chat';
import { FlowList } from '../../../ui/flows';
import type { PageProps } from '../ui/mount';
import { ContextTools } from './context-tools';
import { RecordScreen } from './flows/record';
import { RowsScreen } from './flows/rows';
import { History } from './history';
import type { SidePanel } from './side-panel';
import { Holders } from './tabs';

const CLOCK = 'M12 7.5V12l3 2M12 3.5a8.5 8.5 0 100 17 8.5 8.5 0 000-17z';
const RECORD =
  'M12 3.5a8.5 8.5 0 100 17 8.5 8.5 0 000-17zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM12 11a1 1 0 100 2 1 1 0 000-2z';
const SLIDERS = 'M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 100 4 2 2 0 000-4zM9 15a2 2 0 100 4 2 2 0 000-4z';

export function Panel(props: PageProps & { host: SidePanel }): JSX.Element {
  const { host, settings, language, t } = props;
  const { controller, flows } = host;
  const { running } = controller;
  const { view, draft, attachments, entries, problem } = controller.state;
  const shared = STRINGS[language];
  const input = useRef<HTMLTextAreaElement>(null);
  /** What takes up the whole panel: a recording, or a flow that is run over a file. */
  const [screen, setScreen] = useState<'record' | Flow>();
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
  const show = (next: typeof screen) => (): void => {
    controller.update({ view: 'flows', problem: undefined });
    setScreen(next);
  };
  if (screen === 'record') return <RecordScreen {...props} onClose={show(undefined)} />;
  if (screen) return <RowsScreen {...props} flow={screen} onClose={show(undefined)} />;
  const runOverFile = (flow: Flow): JSX.Element | false =>
    variablesOf(flow).some(({ password }) => !password) && <Button label={t.rows.start} onClick={show(flow)} />;
  return (
    <>
      <div class="header">
        <h1 class="spacer cut">{{ chat: title, history: t.panel.history, flows: '' }[view]}</h1>
        <IconButton name="plus" label={shared.newChat} disabled={running} onClick={() => open()} />
        <IconButton path={RECORD} label={t.record.start} disabled={running} onClick={show('record')} />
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
        <FlowList
          store={flows}
          t={shared}
          action={runOverFile}
          onReplay={(...args) => open(undefined, () => controller.replay(...args))}
        />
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
              <div class="buttons">
                <Button primary label={t.panel.setUp} onClick={openSettings} />
                <Button label={t.record.invite} onClick={show('record')} />
              </div>
            )
          }
          tools={<ContextTools {...props} />}
        />
      )}
    </>
  );
}
