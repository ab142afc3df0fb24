import { type PersonEvent, PersonWatch } from '../../drivers/cdp/person';
import { CdpTab } from '../../drivers/cdp/tab';
import type { Frame } from '../../drivers/types';
import type { Omission, StepReport, TextTarget } from '../../page/record/reports';
import { Capture } from '../../session/capture';
import type { Session } from '../../session/session';
import type { PageLines, StepInput } from '../../session/steps';
import type { Tools } from '../../tools/tool';
import { hasCode, PagehandError } from '../../utils/errors';
import { delay, oneAtATime, within } from '../../utils/waiting';
import type { Flow } from '../flow';
import { holdsElement, type PassageTarget, pageWith, passageIn } from './page-lines';
import { MOST_STEPS } from './step-history';
import { type StepFacts, TakenStep } from './taken-step';
import { type Draft, draftOf } from './timeline';

/** Why something that the person did is not in the flow. */
export type Gap = Omission | 'unreadable' | 'limit';

export interface RecordingOptions {
  /** The steps are others now. */
  onChange(): void;
  onGap(gap: Gap): void;
}

const [BUSY_LOOK_MS, IDLE_LOOK_MS] = [200, 700];
const LAST_WAIT_MS = 10_000;
/** A popup that closes this soon after a step has closed itself. */
const SELF_CLOSING_MS = 1000;

/** Follows a person through the tools' current tab and those that it leads to, and gives their job as a flow. */
export class Recording {
  /** Resolves when the last of its tabs has closed, or the debugger is gone. */
  readonly closed: Promise<void>;
  /** While it is set, input is not recorded. */
  paused = false;
  private readonly steps: TakenStep[] = [];
  /** In the order in which a replay will list them. */
  private readonly tabs = new Map<number, PersonWatch>();
  private readonly captures = new Map<number, Capture>();
  private readonly told = new WeakSet<object>();
  /** The tabs that the person had before, which are none of the job's. */
  private others = new Set<number>();
  /** The tab that a replay is in after the steps so far. */
  private replayTab = 0;
  /** The tab that the person last worked in, until it has been made current. */
  private wantedTab: number | undefined;
  private readonly inTurn = oneAtATime();
  private cached: Draft | undefined;
  private running: Promise<void> | undefined;
  private stopped = false;
  private wake = (): void => undefined;
  private close = (): void => undefined;

  constructor(
    private readonly tools: Tools & { session: Session },
    private readonly options: RecordingOptions,
  ) {
    this.closed = new Promise((resolve) => {
      this.close = resolve;
    });
  }

  /** Resolves once input is heard. The flow starts by opening `url`, or else the tab's address. */
  async start(url?: string): Promise<void> {
    const { session } = this.tools;
    this.others = new Set((await session.browser.tabs()).map(({ id }) => id));
    await session.browser.takeEvents();
    this.replayTab = await this.adoptCurrent();
    const capture = await this.read();
    const first = new TakenStep({ input: { do: 'open', value: url ?? capture.url } }, this.replayTab, undefined);
    first.see(linesOf(capture));
    this.steps.push(first);
    this.running = this.run();
  }

  /** Stops listening, by default once what the last step started has ended. */
  async stop({ wait = true } = {}): Promise<void> {
    const deadline = Date.now() + LAST_WAIT_MS;
    const unsettled = (last = this.steps.at(-1)): boolean => Boolean(last && (!last.settled || last.waitsForAnswer));
    const readable = (): boolean => this.tabs.size > 0 && ![...this.tabs.values()].some(({ tab }) => tab.dialog);
    if (wait && readable()) await within(LAST_WAIT_MS, this.look());
    while (wait && unsettled() && readable() && Date.now() < deadline) await delay(50);
    this.stopped = true;
    this.wake();
    await within(2000, Promise.all([this.running, ...[...this.tabs.values()].map((watch) => watch.stop())]));
    this.changed(true);
  }

  /** Ends a pause, once what was done during it has been told and passed over. */
  async resume(): Promise<void> {
    if (!this.stopped) await within(LAST_WAIT_MS, this.look());
    this.paused = false;
  }

  follows(tab: number): boolean {
    return this.tabs.has(tab);
  }

  get flow(): Flow {
    return this.draft.flow;
  }

  /** How many of the flow's steps are past changing, as far as can be told. */
  get settledSteps(): number {
    const { sources } = this.draft;
    const last = this.steps.at(-1) as TakenStep;
    return sources.length - Number(!this.stopped && !last.settled && Boolean(sources.at(-1)?.includes(last)));
  }

  /** What has been typed into password fields. */
  get passwords(): string[] {
    return this.steps.flatMap(({ facts }) => (facts.secret && facts.input.value) || []);
  }

  /** Takes out a step of the flow, but not the first. */
  remove(index: number): void {
    if (index > 0) for (const taken of this.draft.sources[index] ?? []) taken.removed = true;
    this.changed();
  }

  private get draft(): Draft {
    this.cached ??= draftOf(this.steps, this.tools);
    return this.cached;
  }

  private changed(final = false): void {
    this.cached = undefined;
    const last = this.steps.at(-1);
    for (const taken of this.draft.lost) {
      if (final || taken !== last || taken.settled || !taken.facts.keepIf) this.tellOnce(taken, 'unnamed');
    }
    this.options.onChange();
  }

  private tellOnce(about: object, gap: Gap): void {
    if (!this.told.has(about)) this.options.onGap(gap);
    this.told.add(about);
  }

  private async run(): Promise<void> {
    while (!this.stopped && this.tabs.size) {
      const woken = new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      const start = Date.now();
      const news = await this.look();
      if (news || !this.cached) this.changed();
      // Reading takes the page's own thread, so a large page is left alone for longer.
      const pause = Math.max(this.steps.at(-1)?.settled ? IDLE_LOOK_MS : BUSY_LOOK_MS, 4 * (Date.now() - start));
      await within(Math.min(pause, this.steps.at(-1)?.settled ? 3000 : IDLE_LOOK_MS), woken);
    }
  }

  /** Reads the page, which also brings in any report on its way. Says whether the last step has come to anything new. */
  private look(): Promise<boolean> {
    // A page that cannot be read now is loading, or has a dialog open.
    return this.inTurn(() => this.readOutcome()).catch(() => false);
  }

  private async readOutcome(): Promise<boolean> {
    await this.followTabs();
    const last = this.steps.at(-1) as TakenStep;
    const { facts } = last;
    const tab = await this.tools.session.tab();
    if (tab.dialog) return false;
    // A popup has come since the tabs were followed.
    if (!this.others.has(tab.id)) await this.followTabs();
    let capture: Capture;
    try {
      // Chrome takes the debugger from an extension on a page of its own, and gives another afterwards.
      if (this.tabs.get(tab.id)?.tab !== tab) await this.adoptCurrent();
      capture = await this.read();
    } catch (error) {
      if (hasCode(error, 'forbidden', 'unsupported')) this.tellOnce(last, 'unreadable');
      throw error;
    }
    // The person may have gone on during the reading.
    const current = last === this.steps.at(-1) && facts === last.facts;
    return current && last.see(linesOf(capture));
  }

  private async read(): Promise<Capture> {
    const capture = await Capture.take(this.tools.session);
    const { id } = capture.top.tab;
    this.captures.set(id, capture);
    const watch = this.tabs.get(id);
    const watching = capture.documents.map((frame) => watch?.watch(frame));
    await Promise.all([watching[0], within(1000, Promise.allSettled(watching))]);
    return capture;
  }

  private async followTabs(): Promise<void> {
    const { browser } = this.tools.session;
    const events = await browser.takeEvents();
    // Asked for its current tab, a browser that has none opens one.
    if (!this.tabs.size) throw new PagehandError('gone', 'The window was closed.');
    for (const event of events) {
      if (event.type !== 'opened') continue;
      this.steps.at(-1)?.notices.push(event);
      this.replayTab = event.id;
      if (this.tabs.has(event.id)) continue;
      if ((await browser.current()).id !== event.id) await browser.selectTab(event.id);
      this.replayTab = await this.adoptCurrent();
    }
    const tabs = await browser.tabs();
    const fresh = tabs.find(({ id, url, current }) => !current && !this.others.has(id) && /^https?:/.test(url));
    const current = tabs.find((tab) => tab.current)?.id ?? 0;
    const wanted =
      this.wantedTab ?? (this.others.has(current) && !this.tabs.has(current) ? [...this.tabs.keys()].at(-1) : current);
    this.wantedTab = undefined;
    if (fresh) {
      await browser.selectTab(fresh.id);
      this.replayTab = await this.adoptCurrent();
      this.add(new TakenStep({ input: { do: 'new_tab', value: fresh.url } }, fresh.id, undefined));
    } else if (wanted !== undefined && wanted !== current) await browser.selectTab(wanted);
  }

  private async adoptCurrent(): Promise<number> {
    const tab = await this.tools.session.tab();
    if (!(tab instanceof CdpTab))
      throw new PagehandError('unsupported', "Recording needs Chrome's debugger, which cannot attach to this page.");
    const watch = new PersonWatch(tab, (event) => this.hear(tab.id, event));
    this.tabs.set(tab.id, watch);
    this.others.add(tab.id);
    watch.ended.addEventListener('abort', () => this.tabClosed(tab.id));
    return tab.id;
  }

  /** Call it for a tab whose session does not end when it closes. */
  tabClosed(id: number): void {
    if (!this.tabs.delete(id)) return;
    const last = this.steps.at(-1);
    const byItself = last?.tab === id && Date.now() - last.lastInput < SELF_CLOSING_MS;
    if (byItself && this.tabs.size) last.notices.push({ type: 'closed', id });
    if (byItself && this.replayTab === id)
      this.replayTab = this.steps.findLast(({ tab }) => this.tabs.has(tab))?.tab ?? 0;
    if (!this.tabs.size) this.close();
    this.wake();
  }

  private hear(tab: number, event: PersonEvent): void {
    const last = this.steps.at(-1);
    const before = last?.after ?? last?.before;
    if (this.stopped || !last) return;
    if (event.type === 'document') this.wake();
    else if (event.type === 'request') last.hear(event.request);
    else if (event.type === 'navigation') {
      const value = this.tools.session.mask(event.to);
      if (/^(https?:|file:|back$|reload$)/.test(value))
        this.add(new TakenStep({ input: { do: 'open', value } }, tab, before));
    } else if (event.type === 'answer') {
      if (event.dialog === 'beforeunload' && last.facts.input.do === 'open') last.removed = !event.accepted;
      else this.answer(tab, event, last);
    } else if (this.paused) return;
    else if ('omitted' in event.report) this.options.onGap(event.report.omitted);
    else if (event.frame) this.report(event.frame, event.report);
  }

  private answer(
    tab: number,
    { accepted, dialog, message, text }: PersonEvent & { type: 'answer' },
    last: TakenStep,
  ): void {
    const { mask } = this.tools.session;
    last.blocked = true;
    if (dialog === 'alert') last.dialog = { type: dialog, message: mask(message) };
    const input = { do: accepted ? 'accept' : 'dismiss', value: text && mask(text) };
    this.add(new TakenStep({ input }, tab, last.before ?? last.after));
  }

  private report(frame: Frame, { id, intent, ago, reading, hovered = [] }: StepReport): void {
    const { session } = this.tools;
    const index = this.steps.findLastIndex(({ source }) => source?.frame === frame && source.id === id);
    const known = this.steps[index];
    const before = known?.before ?? (reading && pageWith(session, this.captures.get(frame.tab.id), frame, reading));
    if (!before) return;
    const { on, to, value, secret, sets, keepIf, ...rest } = intent;
    const factsOf = (input: StepInput, ...targets: (number | TextTarget | undefined)[]): StepFacts => {
      const passages: PassageTarget[] = [];
      const [uid, onto] = targets.map((target) => {
        if (typeof target === 'number') return session.uids.uidOf(frame, target);
        const passage = target && passageIn(before, target);
        return passage && passages[passages.push(passage) - 1]?.element.uid;
      });
      const missing = (wanted?: number): boolean => !wanted || (!passages.length && !holdsElement(before, wanted));
      const unnamed =
        (missing(uid) && (input.do !== 'press' || Boolean(uid))) || (Boolean(targets[1]) && missing(onto));
      return { input: { ...input, uid, to: onto, frame: frame.owner && true }, passages, unnamed };
    };
    const facts = { ...factsOf({ ...rest, value: value && session.mask(value) }, on, to), secret, sets, keepIf };
    if (known) {
      const replaced = this.steps.slice(index + 1).filter(({ source }) => source?.frame === frame);
      for (const each of replaced) this.steps.splice(this.steps.indexOf(each), 1);
      for (const request of replaced.flatMap(({ requests }) => requests)) known.hear(request);
      known.revise(facts);
      this.cached = undefined;
      return;
    }
    const { first, facts: previous } = this.steps.at(-1) as TakenStep;
    const target = facts.input.uid;
    // What was not there when the last step had been taken came up under the pointer.
    if (first && target && !facts.passages?.length && !holdsElement(first, target) && !frame.owner) {
      for (const opener of hovered.map((each) => factsOf({ do: 'hover' }, each)))
        if (!opener.unnamed && opener.input.uid !== previous.input.uid)
          this.add(new TakenStep(opener, frame.tab.id, before));
    }
    const taken = new TakenStep(facts, frame.tab.id, before, Date.now() - ago);
    taken.source = { frame, id };
    this.add(taken);
  }

  private add(taken: TakenStep): void {
    const last = this.steps.at(-1) as TakenStep;
    if (this.steps.length >= 4 * MOST_STEPS || (this.cached?.sources.length ?? 0) >= MOST_STEPS) {
      this.tellOnce(this, 'limit');
      return;
    }
    // What went out as the button went down is this step's.
    const early = last.requests.findIndex(({ start }) => start >= taken.since && start > last.lastInput);
    if (early >= 0 && taken.source) for (const request of last.requests.splice(early)) taken.hear(request);
    if (taken.source && taken.before && !last.blocked && (last.tab === taken.tab || !last.settled))
      last.see(taken.before);
    last.settled = true;
    if (taken.tab !== this.replayTab) {
      const place = [...this.tabs.keys()].indexOf(taken.tab) + 1;
      this.steps.push(new TakenStep({ input: { do: 'select_tab', value: `${place}` } }, taken.tab, undefined));
      this.wantedTab = taken.tab;
    }
    this.replayTab = taken.tab;
    this.steps.push(taken);
    this.cached = undefined;
    this.wake();
  }
}

const linesOf = ({ url, lines }: Capture): PageLines => ({ url, lines });
