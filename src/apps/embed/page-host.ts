import type { AgentEvent, AgentOptions, TaskResult } from '../../agent/types';
import { PanelController } from '../../ui/controller';
import { FlowStore } from '../../ui/flow-store';
import type { Job, PanelHost, Stage } from '../../ui/state';
import { activityOf } from './activity';
import { leaveHandover, takeHandover } from './handover';
import type { PagehandOptions } from './options';
import { PageTools } from './page-tools';
import type { Pagehand } from './pagehand';
import { Panel } from './panel';

/** A task that was left longer ago than this, in milliseconds, goes on only when the user says so. */
const RESUME_WITHIN = 60_000;

/** An element that the user pointed at. */
export interface Picked {
  label: string;
  snapshot: string;
}

/** The controller's side of the page that the script is in, and of its way from one page to the next. */
export class PageHost implements PanelHost<Picked> {
  readonly options: PagehandOptions;
  readonly tools: PageTools;
  readonly controller = new PanelController<Picked>(this);
  readonly panel: Panel | undefined;
  readonly flows: FlowStore | undefined;

  constructor(
    readonly self: Pagehand,
    signal: AbortSignal,
  ) {
    this.options = self.config;
    this.tools = new PageTools(window, this.options);
    if (this.options.panel !== false) this.panel = new Panel(this.controller, this, signal);
    if (this.panel && this.panel.options.flows !== false) this.flows = new FlowStore(() => localStorage);
  }

  get names(): ReadonlyMap<number, string> {
    return this.tools.names;
  }

  async withStage<Result>(job: Job<Picked>, work: (stage: Stage) => Promise<Result>): Promise<Result> {
    const { tools } = this;
    if (job.kind === 'resume' && !this.controller.asking) await tools.settle(job.signal);
    const context = job.attachments?.map(({ snapshot }) => snapshot).join('\n\n');
    return work({ tools, context: context ? await this.transform(context) : undefined });
  }

  async agentOptions(): Promise<Omit<AgentOptions, 'tools'>> {
    const { panel } = this;
    const { agentOptionsOf } = await import('./agent-options');
    return agentOptionsOf(this.self, panel && ((text, { signal, secretFor }) => panel.ask(text, signal, secretFor)));
  }

  mask(text: string): string {
    return this.tools.mask(text);
  }

  async transform(text: string): Promise<string> {
    return (await this.options.transformPageContent?.(text)) ?? text;
  }

  onEvent(event: AgentEvent): void {
    const { self } = this;
    this.panel?.hear(event);
    if (event.type === 'status') self.dispatchEvent(new Event('statuschange'));
    if (event.type === 'entry') self.dispatchEvent(new Event('historychange'));
    const detail = activityOf(event);
    if (detail) self.dispatchEvent(new CustomEvent('activity', { detail }));
  }

  afterTask(result: TaskResult<unknown>): unknown {
    this.self.lastResult = result;
    return this.options.onAfterTask?.(this.self, result);
  }

  /** Takes up what the page before left. */
  arrive(): void {
    const { controller, panel } = this;
    const handover = takeHandover(window);
    const { at = 0, chat, lost = false, ...work } = handover ?? {};
    const { visibility = panel?.visibility ?? 'hidden', ...shown } = chat ?? {};
    this.tools.session.restore(handover);
    if (panel) Object.assign(panel, { lost, visibility: lost ? 'open' : visibility });
    controller.open(work, shown);
    // A question waits for the user anyway. A failure is told in an event, and nobody holds this promise.
    if (controller.interrupted && (controller.asking || Date.now() - at < RESUME_WITHIN))
      controller.resume().catch(() => {});
  }

  leave(): void {
    const { controller, panel } = this;
    const { session } = this.tools;
    const { entries, draft, tokens, typed, flow } = controller.state;
    // Only this page's script asked for the panel to be hidden.
    const visibility = panel?.visibility === 'hidden' ? panel.firstVisibility : panel?.visibility;
    const touched = visibility && (entries.length || draft || visibility !== panel?.firstVisibility);
    const chat = touched ? { visibility, entries, draft, tokens, typed, flow } : undefined;
    if (session.uids.used || chat) leaveHandover(window, session.save(), { ...controller.suspend(), chat });
  }
}
