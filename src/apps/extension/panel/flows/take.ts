import { listen } from '../../../../drivers/content-script/listen';
import { outOfReach } from '../../../../drivers/content-script/reach';
import { type Flow, variablesOf } from '../../../../flows/flow';
import { renamed, variableName, withSign } from '../../../../flows/record/edits';
import type { Gap, Recording } from '../../../../flows/record/recording';
import { UserError } from '../../../../ui/state';
import { abortable } from '../../../../utils/waiting';
import { readSettings } from '../../storage/settings';
import type { Words } from '../../ui/strings';
import type { Workspace } from '../../workspace';
import { activeTab, pickIn } from '../attachments';
import type { SidePanel } from '../side-panel';
import { workspaces } from './workspace';

/** One recording in the side panel, with the user's edits, from Record until it is saved or discarded. */
export class Take {
  status: 'starting' | 'on' | 'ended' = 'starting';
  title = '';
  gaps: Gap[] = [];
  /** The tab in front is none of the job's. */
  elsewhere = false;
  picking: AbortController | undefined;
  /** New names for variables, by the names that the recorder gives them. */
  readonly names = new Map<string, string>();
  private sign: { text: string; steps: number } | undefined;
  private recording: Recording | undefined;
  private workspace: Workspace | undefined;
  private ended: Promise<void> | undefined;
  private readonly ending = new AbortController();
  private readonly life = new AbortController();

  constructor(private readonly host: SidePanel) {}

  /** As recorded, with the sign that was picked. */
  get recorded(): Flow | undefined {
    const flow = this.status === 'starting' ? undefined : this.recording?.flow;
    return flow && this.sign && flow.steps.length <= this.sign.steps ? withSign(flow, this.sign.text) : flow;
  }

  get flow(): Flow | undefined {
    const { recorded } = this;
    return recorded && renamed(recorded, this.names);
  }

  /** Resolves once input is heard. */
  async start(): Promise<void> {
    const { host, t } = this;
    if ((await readSettings()).driver !== 'cdp') throw new UserError(t.needsDebugger);
    const { id, url = '' } = await activeTab(host.windowId);
    if (!/^(https?|file):/.test(url) || (await outOfReach(url))) throw new UserError(host.t.panel.closedPage);
    const workspace = await workspaces(host)(false);
    const { policy } = workspace.toolbox.session;
    this.workspace = workspace;
    this.title = t.untitled(new URL(url).host);
    policy.admit(url);
    if (!policy.allowsSite(url)) throw new UserError(host.t.panel.blocked(new URL(url).host));
    await host.takeTab(workspace, id);
    await new Promise<void>((ready, fail) => {
      this.ended = workspace
        .work(() => this.record(workspace, ready))
        .catch(fail)
        .finally(() => workspace.close());
    });
  }

  remove(index: number): void {
    this.recording?.remove(index);
  }

  rename(name: string, typed: string): void {
    const wanted = variableName(typed);
    const others = variablesOf(this.recorded as Flow).filter((each) => each.name !== name);
    const taken = others.some(
      (each) => (this.names.get(each.name) ?? each.name).toLowerCase() === wanted.toLowerCase(),
    );
    if (!wanted || taken) throw new UserError(this.t.nameTaken);
    this.names.set(name, wanted);
  }

  async pickSign(): Promise<void> {
    const { host, recording, workspace } = this;
    if (!recording || !workspace) return;
    this.picking = new AbortController();
    recording.paused = true;
    host.controller.update();
    try {
      const picked = await pickIn(await activeTab(host.windowId), this.picking.signal, host.t);
      if (!picked) return;
      const { text } = picked;
      if (workspace.mask(text) !== text || recording.passwords.some((password) => text.includes(password)))
        throw new UserError(this.t.signIsSecret);
      this.sign = { text, steps: recording.flow.steps.length };
    } finally {
      await recording.resume();
      this.picking = undefined;
    }
  }

  async save(): Promise<void> {
    await this.end();
    this.keep(this.title);
    this.life.abort();
  }

  async discard(): Promise<void> {
    this.life.abort();
    await this.end();
  }

  private get t(): Words['record'] {
    return this.host.t.record;
  }

  private async end(): Promise<void> {
    this.picking?.abort();
    this.ending.abort();
    await (this.ended ?? this.workspace?.close());
  }

  private keep(title: string): void {
    const { flow } = this;
    if (flow && flow.steps.length > 1) this.host.flows.add({ ...flow, task: title.trim() });
  }

  private async record(workspace: Workspace, ready: () => void): Promise<void> {
    const { controller, windowId } = this.host;
    const { signal } = this.ending;
    const { Recording } = await import('../../../../flows/record/recording');
    const recording = new Recording(workspace.toolbox, {
      onChange: () => controller.update(),
      onGap: (gap) => {
        this.gaps = [...this.gaps.slice(-4), gap];
        controller.update();
      },
    });
    this.recording = recording;
    await recording.start();
    const lookAtFront = async (): Promise<void> => {
      this.elsewhere = !recording.follows((await activeTab(windowId)).id);
      controller.update();
    };
    listen(chrome.tabs.onRemoved, signal, (id) => recording.tabClosed(id));
    listen(chrome.tabs.onActivated, signal, () => void lookAtFront());
    // A tab that has just opened is followed a moment later.
    const looking = setInterval(() => this.elsewhere && lookAtFront(), 500);
    // Closing the panel ends the recording, and must not lose it.
    addEventListener('pagehide', () => this.keep(this.t.unfinished(this.title)), { signal: this.life.signal });
    this.status = 'on';
    ready();
    await abortable(recording.closed, signal).catch(() => undefined);
    await recording.stop({ wait: !this.life.signal.aborted });
    clearInterval(looking);
    this.ending.abort();
    [this.status, this.elsewhere] = ['ended', false];
    controller.update();
  }
}
