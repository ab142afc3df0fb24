import type { AgentEvent } from '../../agent/types';
import type { Flow } from '../../flows';

import { addEvent } from '../../ui/transcript';
import { delay } from '../../utils/waiting';
import type { Handover } from './handover';
import type { PageTools } from './page-tools';
import type { Pagehand } from './pagehand';
import { Panel, type PanelState } from './panel';
import type { Runner } from './runner';

/** How long the ring stays on an element after its action, in milliseconds. */
const AFTERGLOW = 700;

export type StoredChat = Pick<PanelState, 'visibility' | 'entries' | 'draft' | 'tokens'> & Pick<Assistant, 'last'>;

/** Ties the panel to the agent. */
export class Assistant {
  readonly panel: Panel;
  /** `typed` is the user's text for the latest job, if that was started from the panel. */
  last: { typed?: string } = {};
  private ring: (() => void) | undefined;

  constructor(
    readonly agent: Pagehand,
    readonly tools: PageTools,
    readonly runner: () => Runner,
    signal: AbortSignal,
  ) {
    const { panel: options, enableMask: mask = true } = agent.config;
    const loadView = async (root: ShadowRoot): Promise<() => void> => (await import('./view')).createView(root, this);
    const host = { ...(typeof options === 'object' && options), mask, stop: () => void agent.stop(), loadView };
    const panel = new Panel(window, host, signal);
    this.panel = panel;
    tools.watch({
      onStart: () => panel.yieldFocus(),
      beforeKeys: () => panel.yieldFocus(),
      onTarget: (element) => {
        this.ring?.();
        this.ring = panel.ring(element);
      },
      onEnd: () => {
        const { ring } = this;
        if (ring) void delay(AFTERGLOW).then(ring);
      },
    });
  }

  get keepsFlows(): boolean {
    return this.panel.host.flows !== false;
  }

  readonly ask = (text: string, { signal }: { signal: AbortSignal }): Promise<string> =>
    new Promise((resolve, reject) => {
      const onAnswer = (answer: string): void => {
        this.panel.update({ question: undefined });
        resolve(answer);
      };
      signal.addEventListener('abort', () => reject(signal.reason));
      this.panel.state.question = { text, onAnswer };
      void this.panel.toggle('open');
    });

  send(text: string): void {
    const { picked, picking } = this.panel.state;
    picking?.abort();
    this.panel.state.picked = undefined;
    this.follow(this.agent.execute(text, { context: picked }), { typed: text });
  }

  replay(flow: Flow, variables: Record<string, string>): void {
    this.follow(this.agent.replay(flow, variables), { typed: '' });
  }

  resume(): void {
    this.follow(this.runner().resume(), this.last);
  }

  hear(event: AgentEvent): void {
    const { panel } = this;
    const { state } = panel;
    state.entries = addEvent(state.entries, event, this.tools.names);
    const entry = event.type === 'entry' ? event.entry : undefined;
    if (entry?.type === 'task') {
      this.last = {};
      Object.assign(state, { listing: false, lost: false });
      if (state.visibility === 'minimised') state.visibility = 'open';
    }
    if (entry?.type === 'result' && entry.ending === 'error') state.draft ||= this.last.typed ?? '';
    if (event.type === 'usage') state.tokens = event.conversation.totalTokens;
    if (event.type === 'status') Object.assign(state, { running: event.status === 'running', question: undefined });
    panel.update();
    if (event.type === 'status' && !state.running && this.last.typed !== undefined) panel.offerFocus();
  }

  /** Undefined while there is nothing that the next page would not show anyway. */
  store(): StoredChat | undefined {
    const { state, firstVisibility } = this.panel;
    const { entries, draft, tokens } = state;
    // Only this page's script asked for the panel to be hidden.
    const visibility = state.visibility === 'hidden' ? firstVisibility : state.visibility;
    const untouched = !entries.length && !draft && visibility === firstVisibility;
    return untouched ? undefined : { visibility, entries, draft, tokens, last: this.last };
  }

  restore(handover: Handover | undefined): void {
    const { last = {}, ...chat }: Partial<StoredChat> = handover?.chat ?? { entries: [], tokens: 0 };
    const lost = handover?.lost && { lost: true, visibility: 'open' as const };
    this.last = last;
    this.panel.update({ ...chat, ...lost, running: false, question: undefined });
  }

  private follow(job: Promise<unknown>, last: Assistant['last']): void {
    this.last = last;
    // A failure comes as an event too.
    job.catch(() => undefined);
  }
}
