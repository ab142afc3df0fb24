import { createAgent } from '../../../agent/agent';
import { readConversation } from '../../../agent/conversation';
import type { Agent, AgentEvent, Conversation } from '../../../agent/types';
import { type Flow, flowRunner, Recorder } from '../../../flows';
import { parseElements } from '../../../snapshot/format';
import { addEvent, type Entry, entriesOf, type Question } from '../../../ui';
import { saveToDownloads } from '../../../ui/save-file';
import { messageOf, PagehandError } from '../../../utils/errors';
import { runReplay } from '../../embed/replaying';
import { approver, VERDICTS, type Verdict } from '../approval';
import { deleteConversation, loadConversation, saveConversation } from '../storage/conversations';
import { modelOf, readSettings, type Settings } from '../storage/settings';
import type { Words } from '../ui/strings';
import { Workspace, type WorkspaceOptions } from '../workspace';
import { type Attachment, activeTab, contextOf } from './attachments';

export interface DeskState {
  id: string;
  entries: Entry[];
  draft: string;
  attachments: Attachment[];
  running: boolean;
  question?: Question;
  /** The conversation's last task was cut off, and can go on. */
  interrupted: boolean;
  /** Why the last thing that the user asked for did not happen. */
  problem?: string;
  /** The last task's steps, until they are saved. */
  flow?: Flow;
  tabs: number[];
}

/** The side panel's agent and its conversation. It lives in the panel, so Chrome may stop the service worker at will. */
export class Desk {
  readonly state: DeskState = { ...blank(), draft: '', attachments: [], running: false, tabs: [] };
  /** Set by the view. */
  onChange = (): void => {};
  private readonly workspace: Workspace;
  private readonly allowedOnce = new Set<string>();
  /** Of the elements that this task has been shown, by UID. */
  private readonly names = new Map<number, string>();
  private stopper = new AbortController();

  constructor(
    readonly windowId: number,
    settings: Settings,
    public t: Words,
  ) {
    this.workspace = this.createWorkspace(settings);
  }

  update(change: Partial<DeskState>): void {
    Object.assign(this.state, change);
    this.onChange();
  }

  /** Shows a failure of `work` above the text box. */
  async attempt(work: () => unknown): Promise<void> {
    this.update({ problem: undefined });
    try {
      await work();
    } catch (error) {
      this.update({ problem: messageOf(error) });
    }
  }

  /** Goes back to the conversation that this window's panel showed last. */
  async restore(): Promise<void> {
    const { [this.shownKey]: id } = await chrome.storage.session.get<Record<string, string | undefined>>(this.shownKey);
    if (id) await this.open(id);
  }

  /** Without an id, starts a new conversation. */
  async open(id?: string): Promise<void> {
    const { conversation } = (id && (await loadConversation(id))) || {};
    const { history, running } = conversation ? readConversation(conversation) : { history: [], running: undefined };
    const stored = id && conversation && { id, entries: entriesOf(history), interrupted: Boolean(running) };
    this.update({ ...blank(), ...stored });
    await chrome.storage.session.set({ [this.shownKey]: this.state.id });
  }

  async delete(id: string): Promise<void> {
    await this.exclusively(id, () => deleteConversation(id));
    if (id === this.state.id) await this.open();
  }

  send(text: string): Promise<void> {
    const { attachments } = this.state;
    const giveBack = (): void => this.update({ draft: this.state.draft || text, attachments });
    return this.converse(async (agent, home, signal) => {
      const context = await contextOf(attachments, this.workspace, home, signal);
      this.update({ attachments: this.state.attachments.filter((each) => !attachments.includes(each)) });
      const { success, ending, steps } = await agent.execute(text, { context, signal });
      // Such as a wrong key: once that is mended, the same message can be sent again.
      if (ending === 'error' && !steps) giveBack();
      return success ? text : undefined;
    }, giveBack);
  }

  resume(): Promise<void> {
    return this.converse(async (agent, _, signal) => void (await agent.resume({ signal })));
  }

  /** It starts in a new tab, and sees no tab of the user's, as a flow names tabs only by their place. */
  replay(flow: Flow, variables: Record<string, string>): Promise<void> {
    return this.run(async (signal) => {
      const workspace = this.createWorkspace(await readSettings(), { ownTabsOnly: true });
      await this.open();
      this.hear({ type: 'entry', entry: { type: 'task', text: flow.task ?? '' } });
      const progress = { flow, variables, index: 0, startedAt: Date.now() };
      await runReplay(workspace, progress, this.hear, signal).finally(() => workspace.close());
    });
  }

  stop(): void {
    this.stopper.abort();
  }

  private readonly hear = (event: AgentEvent): void =>
    this.update({ entries: addEvent(this.state.entries, event, this.names) });

  private get shownKey(): string {
    return `shown:${this.windowId}`;
  }

  private createWorkspace(settings: Settings, more?: Partial<WorkspaceOptions>): Workspace {
    const workspace: Workspace = new Workspace(settings, {
      name: () => 'Pagehand',
      windowId: this.windowId,
      approveSite: approver((origin, signal) => this.askSite(origin, signal), this.allowedOnce),
      readFile: () => Promise.reject(new PagehandError('unsupported', 'ask the user to choose the file.')),
      saveFile: saveToDownloads,
      onReply: (text) => {
        for (const { uid, name } of parseElements(text)) this.names.set(uid, name);
      },
      onChange: () => this.update({ tabs: workspace.browser.order }),
      ...more,
    });
    return workspace;
  }

  private async run(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (this.state.running) return;
    this.stopper = new AbortController();
    this.allowedOnce.clear();
    this.names.clear();
    this.update({ running: true, flow: undefined });
    await this.attempt(() => work(this.stopper.signal));
    this.update({ running: false, question: undefined });
  }

  /** `task` gives the words to save its steps under, if it worked. */
  private converse(
    task: (agent: Agent, home: number, signal: AbortSignal) => Promise<string | undefined>,
    onRefusal?: () => void,
  ): Promise<void> {
    const { workspace } = this;
    const { id } = this.state;
    const work = async (signal: AbortSignal): Promise<void> => {
      const stored = await loadConversation(id);
      await workspace.refresh();
      const { session } = workspace.toolbox;
      // The conversation may hold UIDs from an earlier panel.
      session.nextUid = Math.max(session.nextUid, stored?.nextUid ?? 1);
      const recorder = new Recorder(workspace);
      const agent = await this.createAgent(id, recorder, stored?.conversation);
      await chrome.storage.session.set({ [this.shownKey]: id });
      const home = await activeTab(this.windowId);
      session.policy.admit(home.url ?? '');
      await workspace.browser.take(home.id).catch((error) => workspace.browser.notice(messageOf(error)));
      // Another window may have gone on with it.
      const behind = stored && agent.history.filter(({ type }) => type === 'task').length !== this.tasksShown;
      this.update({ interrupted: false, ...(behind && { entries: entriesOf(agent.history) }) });
      agent.subscribe(this.hear);
      const name = await task(agent, home.id, signal).finally(() => workspace.release());
      if (name && recorder.canSave) this.update({ flow: recorder.flow(name) });
    };
    return this.run((signal) =>
      this.exclusively(id, () => work(signal)).catch((error) => {
        onRefusal?.();
        throw error;
      }),
    );
  }

  private get tasksShown(): number {
    return this.state.entries.filter(({ kind }) => kind === 'user').length;
  }

  private async createAgent(id: string, tools: Recorder, conversation: Conversation | undefined): Promise<Agent> {
    const { chat, maxSteps, instructions, skills } = await readSettings();
    const model = modelOf(chat);
    if (!model) throw new Error(this.t.panel.noModel);
    return createAgent({
      tools,
      model,
      maxSteps,
      skills,
      conversation,
      instructions: { system: instructions },
      runFlow: flowRunner(tools),
      onSave: (saved) => saveConversation(id, saved, this.workspace.toolbox.session.nextUid),
      onAskUser: async (text, { signal }) => {
        // Some login pages refuse a browser that is being debugged.
        await this.workspace.browser.rest();
        return this.ask({ text }, signal);
      },
    });
  }

  private async askSite(origin: string, signal: AbortSignal): Promise<Verdict> {
    const { sites } = this.t;
    const choices = VERDICTS.map((value) => ({ value, label: sites[value] }));
    return (await this.ask({ text: sites.ask(origin), choices }, signal)) as Verdict;
  }

  private ask(question: Omit<Question, 'onAnswer'>, signal: AbortSignal): Promise<string> {
    return new Promise<string>((onAnswer, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason));
      this.update({ question: { ...question, onAnswer } });
    }).finally(() => this.update({ question: undefined }));
  }

  private async exclusively(id: string, work: () => Promise<void>): Promise<void> {
    await navigator.locks.request(`conversation:${id}`, { ifAvailable: true }, (free) =>
      free ? work() : Promise.reject(new Error(this.t.panel.inUse)),
    );
  }
}

function blank(): Pick<DeskState, 'id' | 'entries' | 'interrupted' | 'flow'> {
  return { id: crypto.randomUUID(), entries: [], interrupted: false, flow: undefined };
}
