// Loaded when the panel first opens.
import { type ComponentChildren, type JSX, render } from 'preact';
import { shorten } from '../../snapshot/format';
import { adoptStyles, Chat, type EndEntry, type Entry, Icon, IconButton, languageOf, STRINGS } from '../../ui';
import { plainWords } from '../../ui/describe';
import { FlowList } from '../../ui/flows';
import flowsCss from '../../ui/flows.css?raw';
import { pickElement } from '../../ui/picker';
import { messageOf } from '../../utils/errors';
import type { Assistant } from './assistant';
import css from './panel.css?raw';
import { SavedFlows } from './saved-flows';

/** Gives the function that draws the panel as its state is now. */
export function createView(root: ShadowRoot, assistant: Assistant): () => void {
  const { panel, agent, tools } = assistant;
  const { state, host } = panel;
  const { title = 'Pagehand' } = host;
  const language = languageOf(agent.config.language ?? (document.documentElement.lang || navigator.language));
  const t = STRINGS[language];
  const flows = assistant.keepsFlows ? new SavedFlows(window) : undefined;
  adoptStyles(root, css, flowsCss);

  /** Does what a button asks, and shows in the chat how it went. */
  async function attempt(work: () => Promise<Entry | undefined>): Promise<void> {
    const entry = await work().catch((error): Entry => ({ kind: 'error', text: messageOf(error) }));
    panel.update({ entries: entry ? [...state.entries, entry] : state.entries });
    panel.focus();
  }

  async function pick(): Promise<undefined> {
    const picking = new AbortController();
    panel.update({ picking });
    const element = await pickElement(window, picking.signal);
    state.picking = undefined;
    if (!element) return;
    const context = await tools.describe(element);
    state.picked = (await agent.config.transformPageContent?.(context)) ?? context;
  }

  async function save(): Promise<Entry> {
    flows?.add(await assistant.runner().flow());
    return { kind: 'notice', text: t.flow.saved };
  }

  function saveButton({ outcome }: EndEntry, index: number): ComponentChildren {
    const newest = index === state.entries.length - 1;
    if (!flows || !newest || outcome !== 'done' || !assistant.runner().canSave) return null;
    return (
      <button type="button" class="button" title={t.flow.saveHint} onClick={() => attempt(save)}>
        <Icon name="save" />
        {t.flow.save}
      </button>
    );
  }

  function banner(): ComponentChildren {
    if (state.picking || state.lost) return <p class="banner">{state.picking ? t.picking : t.lost}</p>;
    if (!assistant.runner().interrupted) return null;
    return (
      <p class="banner">
        {t.interrupted}
        <button type="button" class="button" onClick={() => assistant.resume()}>
          {t.resume}
        </button>
      </p>
    );
  }

  function header(status: string | false): JSX.Element {
    const { running, listing, entries } = state;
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
            pressed={Boolean(listing)}
            disabled={running}
            onClick={() => {
              panel.update({ listing: !listing });
              root.querySelector<HTMLElement>('.header [aria-pressed]')?.focus();
            }}
          />
        )}
        {entries.length > 0 && (
          <IconButton
            name="plus"
            label={t.newChat}
            disabled={running}
            onClick={() => agent.reset().then(() => panel.focus())}
          />
        )}
        <IconButton name="minimise" label={t.minimise} onClick={() => panel.toggle('minimised')} />
      </div>
    );
  }

  function content(status: string | false): JSX.Element {
    const { running, picking, picked } = state;
    if (flows && state.listing) {
      return (
        <div class="chat">
          {header(status)}
          <FlowList store={flows} t={t} onReplay={(flow, variables) => assistant.replay(flow, variables)} />
        </div>
      );
    }
    return (
      <Chat
        {...state}
        language={language}
        header={header(status)}
        suggestions={host.suggestions}
        endActions={saveButton}
        chips={
          picked
            ? [
                {
                  label: shorten(plainWords(picked), 80) || t.anElement,
                  onRemove: () => panel.update({ picked: undefined }),
                },
              ]
            : []
        }
        banner={<div role="status">{banner()}</div>}
        tools={
          <IconButton
            name="pick"
            label={t.pick}
            pressed={Boolean(picking)}
            disabled={running}
            onClick={() => (picking ? picking.abort() : attempt(pick))}
          />
        }
        onDraft={(draft) => panel.update({ draft })}
        onSend={(text) => assistant.send(text)}
        onStop={host.stop}
      />
    );
  }

  function draw(): JSX.Element | null {
    const { visibility, running, question, picking } = state;
    if (visibility === 'hidden') return null;
    const status = question ? t.waiting : running && t.working;
    return (
      <div class="pagehand" data-theme={host.theme} lang={language}>
        {panel.masked && <div class="mask" />}
        <aside class={`dock ${host.position ?? 'right'}`} aria-label={title}>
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
            <div class={running || picking ? 'window low' : 'window'}>{content(status)}</div>
          )}
        </aside>
      </div>
    );
  }

  return () => render(draw(), root);
}
