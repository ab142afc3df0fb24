// Loaded when the panel first opens.
import { type JSX, render } from 'preact';
import { shorten, squeeze } from '../../snapshot/format';
import { adoptStyles, Chat, Icon, IconButton, languageOf, STRINGS } from '../../ui';
import { FlowList } from '../../ui/flows';
import flowsCss from '../../ui/flows.css?raw';
import { pickElement } from '../../ui/picker';
import type { PanelElement } from './host';
import type { Panel } from './panel';
import css from './panel.css?raw';

/** Gives the function that draws the panel as its state is now. */
export function createView({ root, screen }: PanelElement, panel: Panel): () => void {
  const { controller, options, host } = panel;
  const { state } = controller;
  const { flows } = host;
  const { title = 'Pagehand' } = options;
  const language = languageOf(host.options.language ?? (document.documentElement.lang || navigator.language));
  const t = STRINGS[language];
  adoptStyles(root, css, flowsCss);

  async function pick(): Promise<void> {
    const picking = new AbortController();
    controller.update({ picking });
    const element = await pickElement(window, picking.signal);
    controller.update({ picking: undefined });
    panel.focus();
    if (!element) return;
    const { name, snapshot } = await host.tools.describe(element);
    controller.update({ attachments: [{ label: shorten(squeeze(name), 80) || t.anElement, snapshot }] });
  }

  function header(status: string | false): JSX.Element {
    const { running } = controller;
    const { view, entries } = state;
    const tokens = state.tokens > 0 && t.tokens(state.tokens.toLocaleString(language));
    return (
      <div class="header">
        <span class="logo">
          <Icon name="logo" />
        </span>
        <div class="title">
          <h1>{title}</h1>
          <p>{[status, tokens].filter(Boolean).join(' · ')}</p>
        </div>
        {flows && (
          <IconButton
            name="save"
            label={t.flow.list}
            pressed={view === 'flows'}
            disabled={running}
            onClick={() => controller.update({ view: view === 'flows' ? 'chat' : 'flows' })}
          />
        )}
        {entries.length > 0 && (
          <IconButton
            name="plus"
            label={t.newChat}
            disabled={running}
            onClick={() => host.self.reset().then(() => panel.focus())}
          />
        )}
        <IconButton name="minimise" label={t.minimise} onClick={() => panel.toggle('minimised')} />
      </div>
    );
  }

  function content(): JSX.Element {
    const { picking, view } = state;
    if (flows && view === 'flows') {
      return (
        <FlowList store={flows} t={t} onReplay={(...args) => controller.attempt(() => controller.replay(...args))} />
      );
    }
    return (
      <Chat
        controller={controller}
        language={language}
        flows={flows}
        suggestions={options.suggestions}
        notice={panel.lost ? t.lost : undefined}
        tools={
          <IconButton
            name="pick"
            label={t.pick}
            pressed={Boolean(picking)}
            disabled={controller.running}
            onClick={() => (picking ? picking.abort() : controller.attempt(pick))}
          />
        }
      />
    );
  }

  function draw(): JSX.Element | null {
    const { visibility } = panel;
    const { running } = controller;
    const { question, picking } = state;
    if (visibility === 'hidden') return null;
    const status = question ? t.waiting : running && t.working;
    return (
      <div class="pagehand" data-theme={options.theme} lang={language}>
        {panel.masked && <div class="mask" />}
        <aside class={`dock ${options.position ?? 'right'}`} aria-label={title}>
          {visibility === 'minimised' ? (
            <button
              type="button"
              class="launcher"
              aria-label={[t.open(title), status].filter(Boolean).join(': ')}
              onClick={() => panel.toggle('open')}
            >
              <Icon name={running && !question ? 'spinner' : 'logo'} />
              {status && <span>{status}</span>}
            </button>
          ) : (
            <div class={running || picking ? 'window low' : 'window'}>
              {header(status)}
              {content()}
            </div>
          )}
        </aside>
      </div>
    );
  }

  return () => render(draw(), screen);
}
