import { newConversation, readConversation } from '../../../agent/conversation';
import type { AgentEvent, AgentOptions, Conversation } from '../../../agent/types';
import { originsNamedIn } from '../../../policy/consent';
import { PanelController } from '../../../ui/controller';
import { saveToDownloads } from '../../../ui/save-file';
import { type Job, type PanelHost, type Stage, UserError } from '../../../ui/state';
import { entriesOf, runningStep } from '../../../ui/transcript';
import { hasCode, PagehandError } from '../../../utils/errors';
import { type AskSite, approver, VERDICTS, type Verdict } from '../approval';
import { deleteConversation, loadConversation, onDeleted, saveConversation } from '../storage/conversations';
import { flows } from '../storage/flows';
import { loadSession, saveSession } from '../storage/session';
import { modelOf, readSettings, type Settings } from '../storage/settings';
import type { Words } from '../ui/strings';
import { Workspace, type WorkspaceOptions } from '../workspace';
import { type Attachment, activeTab, admit, contextOf, type Material } from './attachments';

/** The controller's side of the browser. It lives in the panel, so Chrome may stop the service worker at will. */
export class SidePanel implements PanelHost<Attachment> {
  readonly controller = new PanelController<Attachment>(this);
  readonly flows = flows;
  names = new Map<number, string>();
  /** Of the open conversation. */
  id: string = crypto.randomUUID();
  /** The tabs that the running job holds. */
  tabs: number[] = [];
  private readonly workspace: Workspace;
  private readonly allowedOnce = new Set<string>();

  constructor(
    readonly windowId: number,
    settings: Settings,
    public t: Words,
  ) {
    this.workspace = this.createWorkspace(settings);
    onDeleted((id) => id === this.id && this.open());
  }

  /** Goes back to what this window's panel showed last. */
  async restore(): Promise<void> {
    const { id, ...unsent } = (await loadSession('window', this.windowId)) ?? {};
    this.controller.update(unsent);
    await this.open(id);
  }

  remember(): Promise<void> {
    const { draft, attachments } = this.controller.state;
    return saveSession('window', this.windowId, { id: this.id, draft, attachments });
  }

  /** Without an id, starts a new conversation. */
  async open(id?: string): Promise<void> {
    const stored = id ? await loadConversation(id) : undefined;
    const conversation = stored && readConversation(stored.conversation);
    const { step, names = [] } = (stored && id && (await loadSession('task', id))) || {};
    this.id = (stored && id) || crypto.randomUUID();
    this.names = new Map(names);
    const entries = entriesOf(conversation?.history ?? [], this.names);
    const cutOff =
      conversation?.running && !conversation.history.some((entry) => 'id' in entry && entry.id === step?.id);
    this.controller.open({ conversation }, { entries: step && cutOff ? [...entries, step] : entries });
  }

  delete(id: string): Promise<void> {
    return this.exclusively(id, () => deleteConversation(id));
  }

  /** Adds to the next message. */
  async attach(material: Material | undefined): Promise<void> {
    if (!material) return;
    await this.workspace.refresh();
    const attachment = admit(material, this.workspace, this.t);
    this.controller.update({ attachments: [...this.controller.state.attachments, attachment], view: 'chat' });
  }

  mask(text: string): string {
    return this.workspace.mask(text);
  }

  withStage<Result>(job: Job<Attachment>, work: (stage: Stage) => Promise<Result>): Promise<Result> {
    const { workspace, id } = this;
    this.allowedOnce.clear();
    return this.exclusively(id, async () => {
      const stored = await loadConversation(id);
      const conversation = stored ? readConversation(stored.conversation) : newConversation();
      if (job.kind === 'replay') {
        // It starts in a new tab, and sees no tab of the user's, as a flow names tabs only by their place.
        const tools = this.createWorkspace(await readSettings(), { ownTabsOnly: true, readsFreely: true });
        return work({ tools, conversation }).finally(() => tools.close());
      }
      await this.agentOptions();
      await workspace.refresh();
      // The conversation may hold UIDs from an earlier panel.
      workspace.toolbox.session.restore(stored);
      const said = [job.text, ...conversation.history.map((entry) => (entry.type === 'task' ? entry.text : ''))];
      workspace.consent?.clear();
      workspace.consent?.give(
        ...originsNamedIn(said.join('\n')),
        ...(job.attachments ?? []).flatMap(({ from }) => from),
      );
      try {
        const home = await this.takeTabs(job);
        const context = await contextOf(job.attachments ?? [], workspace, home, job.signal, this.t);
        return await work({ tools: workspace, conversation, context });
      } finally {
        await workspace.release();
      }
    });
  }

  async agentOptions(): Promise<Omit<AgentOptions, 'tools'>> {
    const { chat, maxSteps, instructions, skills } = await readSettings();
    const model = modelOf(chat);
    if (!model) throw new UserError(this.t.panel.noModel);
    return {
      model,
      maxSteps,
      skills,
      instructions: { system: instructions },
      onAskUser: async (text, { signal, secretFor }) => {
        // Some login pages refuse a browser that is being debugged.
        await this.workspace.browser.detach();
        return this.controller.ask({ text, secretFor }, signal);
      },
    };
  }

  async save(conversation: Conversation): Promise<void> {
    await Promise.all([
      saveConversation(this.id, conversation, this.workspace.toolbox.session.save()),
      this.onProgress(),
    ]);
  }

  /** A panel is not told that it is being closed in time to save anything, so it saves as it goes. */
  onProgress(): Promise<void> {
    const { entries } = this.controller.state;
    const names = entries.flatMap((entry) => (entry.kind === 'step' ? Object.entries(entry.names ?? {}) : []));
    return saveSession('task', this.id, {
      tabs: this.tabs,
      step: runningStep(entries),
      names: names.map(([uid, name]) => [Number(uid), name]),
    });
  }

  onEvent({ type }: AgentEvent): void {
    if (type === 'tool-start') void this.onProgress();
  }

  readonly askSite: AskSite = async (origin, signal) => {
    const { sites } = this.t;
    const choices = VERDICTS.map((value) => ({ value, label: sites[value] }));
    return (await this.controller.ask({ text: sites.ask(origin), choices }, signal)) as Verdict;
  };

  async takeTab({ browser }: Workspace, tabId: number): Promise<void> {
    await browser.take(tabId).catch(async (error) => {
      if (!hasCode(error, 'refused')) throw error;
      // The toolbar icon's tooltip on a tab names its holder.
      throw new UserError(this.t.panel.held(await chrome.action.getTitle({ tabId })));
    });
  }

  /** Takes the tabs that the task had, or for a new task the one in front. Gives the current one, if any. */
  private async takeTabs({ kind }: Job): Promise<number | undefined> {
    const { toolbox, consent } = this.workspace;
    const { panel: t } = this.t;
    const open = await chrome.tabs.query({});
    const own = kind === 'resume' ? ((await loadSession('task', this.id))?.tabs ?? []) : undefined;
    const wanted = own ?? [(await activeTab(this.windowId)).id];
    // Its own pages hold the keys.
    const tabs = wanted.flatMap((id) => open.find((tab) => tab.id === id && !tab.url?.startsWith(origin)) ?? []);
    for (const { id = 0, url = '' } of tabs) {
      if (!own) {
        toolbox.session.policy.admit(url);
        consent?.give(url);
      }
      await this.takeTab(this.workspace, id);
    }
    const current = tabs.at(-1)?.id;
    if (own && current) await chrome.tabs.update(current, { active: true });
    if (!current) {
      const { entries } = this.controller.state;
      this.controller.update({ entries: [...entries, { kind: 'notice', text: own ? t.tabGone : t.ownPage }] });
    }
    return current;
  }

  private createWorkspace(settings: Settings, more?: Partial<WorkspaceOptions>): Workspace {
    const workspace: Workspace = new Workspace(settings, {
      name: () => 'Pagehand',
      windowId: this.windowId,
      approveSite: approver(this.askSite, this.allowedOnce),
      readFile: () => Promise.reject(new PagehandError('unsupported', 'ask the user to choose the file.')),
      saveFile: saveToDownloads,
      onReply: ({ elements = [] }) => {
        for (const { uid, name } of elements) this.names.set(uid, name);
      },
      onChange: () => {
        this.tabs = workspace.browser.order;
        this.controller.update();
      },
      ...more,
    });
    return workspace;
  }

  private async exclusively<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    return await navigator.locks.request(`conversation:${id}`, { ifAvailable: true }, (free) =>
      free ? work() : Promise.reject(new UserError(this.t.panel.inUse)),
    );
  }
}
