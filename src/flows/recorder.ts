import type { StepEvent } from '../session/steps';
import { type Page, parsePage } from '../snapshot/phrases';
import { verbNamed } from '../tools/act/verbs';
import type { Tools } from '../tools/tool';
import { PagehandError } from '../utils/errors';
import { observe, routePattern } from './expectation';
import { type Expectation, FLOW_VERSION, type Flow, type Step, type Target } from './flow';
import { remarksOf } from './news';
import { readPage } from './page';
import { LONGEST_WRITE_MS, StepLog } from './step-log';
import { describe } from './target';
import { literal, variablesIn } from './template';
import { type Field, type StoredValue, TypedValues } from './typed-values';
import { type Observed, recordOf, wasRefused } from './verdict';

type Start = Extract<StepEvent, { type: 'start' }>;
type End = Extract<StepEvent, { type: 'end' }>;

/** A step, with what has come of it so far. */
interface Taken {
  step: Step;
  uid?: number | undefined;
  before: Page | undefined;
  after?: Page | undefined;
  log: StepLog;
  /** The message of the alert that it opened. */
  alert?: string | undefined;
}

/** A recorder's state as JSON, to carry it over a page load. */
export interface Recording {
  steps: Step[];
  typed: StoredValue[];
  gap?: string;
  refused?: number;
  /** The page before the last step, if the load cut that step short. */
  before?: Page;
}

/** Listens to some tools, and notes down each step that works. Ask it for the `flow` when the task is done. */
export class Recorder {
  /** Ends the listening. */
  readonly stop = (): void => {};
  private steps: Step[] = [];
  private typed = new TypedValues();
  /** Why the steps so far cannot be replayed. */
  private gap: string | undefined;
  /** The step under way, which may load another page. */
  private started: Start | undefined;
  /** The last step that was no wait. What the waits after it bring is its outcome. */
  private last: Taken | undefined;
  /** The index of the last step that the site refused. */
  private refused: number | undefined;

  /** With `listens: false`, the caller chooses the events that it is to `hear`. */
  constructor(
    private readonly tools: Tools,
    { listens = true } = {},
  ) {
    if (!listens) return;
    if (!tools.listen) throw new PagehandError('unsupported', 'These tools tell of no steps, so none can be recorded.');
    this.stop = tools.listen((event) => this.hear(event));
  }

  /** Forgets the steps so far. Call it when a new task starts. */
  reset(): void {
    this.steps = [];
    this.typed = new TypedValues();
    [this.gap, this.last, this.refused] = [undefined, undefined, undefined];
  }

  /** Waits for the work that the last step started, so that the flow has its outcome. Call it before `flow`. */
  async settle(signal?: AbortSignal): Promise<void> {
    const deadline = Date.now() + LONGEST_WRITE_MS;
    // Work other than a write may never end, and gets one wait.
    for (let first = true; this.last?.log.writing || (first && this.last?.log.pending.length); first = false) {
      const { isError } = await this.tools.call('act', { actions: [{ do: 'wait' }] }, { signal });
      if (isError || Date.now() > deadline) return;
    }
  }

  /** For a recorder that runs in the page, as that page unloads. The step under way counts as done. */
  suspend(): Recording {
    const before = this.started?.before && parsePage(this.started.before);
    this.hear({ type: 'end', worked: true });
    return { steps: this.steps, typed: this.typed.store(), gap: this.gap, refused: this.refused, before };
  }

  /** Goes on from `suspend` in the next page. */
  async restore({ steps, typed, gap, refused, before }: Recording): Promise<void> {
    [this.steps, this.typed, this.gap, this.refused] = [steps, new TypedValues(typed), gap, refused];
    const last = steps.at(-1);
    if (!before || !last) return;
    const after = await readPage(this.tools);
    if (typeof after !== 'string') this.conclude({ step: last, before, after, log: new StepLog() });
  }

  /** Whether `flow` has something to give. */
  get canSave(): boolean {
    return this.steps.length > 0 && !this.gap;
  }

  /** The steps since the last `reset`. Throws when there are none, or when one of them could not be written down. */
  flow(task?: string): Flow {
    if (!this.canSave) {
      throw new PagehandError(
        'unsupported',
        `There is no flow to save: ${this.gap ?? 'the task did nothing in a page'}.`,
      );
    }
    const heading = this.typed.heading(task && (this.tools.mask?.(task) ?? task));
    return JSON.parse(JSON.stringify({ version: FLOW_VERSION, ...heading, steps: this.steps }));
  }

  hear(event: StepEvent): void {
    const { started } = this;
    this.started = event.type === 'start' ? event : undefined;
    if (event.type === 'start' || !started) return;
    const { last } = this;
    const after = event.after && parsePage(event.after);
    const waited = last && started.input.do === 'wait' && verbNamed(last.step.do);
    if (waited) this.follow(last, event, after);
    // A replay waits for a step's work unasked.
    if (event.worked && !(waited && !started.input.value?.trim())) this.note(started, event, after);
  }

  private follow(taken: Taken, { evidence, pending, dialog, outcome }: End, after: Page | undefined): void {
    const switched = outcome?.notices?.findLast(({ type }) => type === 'opened' || type === 'closed');
    if (switched) taken.step.tab = switched.type === 'opened' ? 'opens' : 'closes';
    taken.log.add(evidence, pending);
    taken.after = after ?? taken.after;
    if (dialog?.type === 'alert') taken.alert = dialog.message;
    this.conclude(taken);
  }

  private note(start: Start, end: End, after: Page | undefined): void {
    const { do: name, uid, to, next, value, find, ...rest } = start.input;
    if (name === 'page_tool') this.miss("the task called one of the page's tools, which a flow cannot hold");
    if (name === 'evaluate') this.miss('the task ran a script with evaluate, which a flow cannot hold');
    const before = start.before && parsePage(start.before);
    const targetOf = (wanted: number | undefined): Target | undefined => {
      const target = wanted === undefined ? undefined : this.target(wanted, before, start);
      if (wanted !== undefined && !target) this.miss('the task acted on an element that has no name');
      return target;
    };
    // Named before the step's own value is known, which the page cannot have echoed yet.
    const targets = { on: targetOf(uid), to: targetOf(to), next: targetOf(next) };
    if (rest.at && !targets.on) this.miss(`the task used ${name} on a point in a screenshot, which has no name`);
    const step: Step = {
      do: name,
      on: targets.on,
      value:
        value === undefined
          ? undefined
          : this.template(name, value, { uid, on: targets.on, secret: end.outcome?.secret }, before, after),
      to: targets.to,
      next: targets.next,
      ...rest,
      find: typeof find === 'string' ? literal(find) : undefined,
    };
    if (step.with && JSON.stringify(step.with) === '{}') step.with = undefined;

    // A flow starts by opening the page that its task started on.
    const standsAlone = name === 'open' && /^[a-z\d]+[.:-]/i.test(step.value ?? '');
    if (!this.steps.length && !standsAlone && /^(https?|file):/.test(start.url))
      this.steps.push({ do: 'open', value: literal(start.url) });
    this.dropRefusedTry(step);
    this.steps.push(step);
    if (name === 'wait') return;
    const { last } = this;
    let { evidence } = end;
    if (last?.log.writing && evidence) {
      evidence = last.log.claim(evidence);
      this.conclude(last);
    }
    // Only at the end of a flow is typing judged by what the page then says.
    if (last && verbNamed(last.step.do)?.verified) last.step.expect = undefined;
    this.last = { step, uid, before, log: new StepLog() };
    this.follow(this.last, { ...end, evidence }, after);
  }

  /** When a refused step is taken again, the flow keeps one try, with the values as they were corrected. */
  private dropRefusedTry(again: Step): void {
    const { steps, refused = steps.length } = this;
    const isSame = (one: Step, other: Step | undefined): boolean =>
      one.do === other?.do && JSON.stringify(one.on) === JSON.stringify(other.on);
    if (!isSame(again, steps[refused]) || again.value !== steps[refused]?.value) return;
    const earlier = steps.slice(0, refused);
    const since: Step[] = [];
    const renamed: [string, string][] = [];
    for (const step of steps.slice(refused + 1)) {
      const first = verbNamed(step.do)?.value === 'data' ? earlier.findLast((each) => isSame(each, step)) : undefined;
      const [name, by] = [first, step].map((each) => variablesIn(each?.value ?? '')[0]);
      if (name && by) {
        this.typed.correct(name, by);
        renamed.push([`{{${by}}}`, `{{${name}}}`]);
      } else since.push(step);
    }
    const rest = renamed.reduce((text, [from, to]) => text.replaceAll(from, to), JSON.stringify(since));
    this.steps = [...earlier, ...JSON.parse(rest)];
    this.refused = undefined;
  }

  private template(name: string, value: string, field: Field, before?: Page, after?: Page): string {
    const verb = verbNamed(name);
    if (!verb) return this.typed.address(value);
    if (verb.value === 'data') return this.typed.add(value, field, before, after);
    return verb.value === 'page text' ? this.typed.generalise(value) : literal(value);
  }

  /** Writes into a step what should follow it. */
  private conclude({ step, uid, before, after, log, alert }: Taken): void {
    const { values, generaliseSign } = this.typed;
    const verb = verbNamed(step.do);
    // Where it led, so that a replay which is sent to a login instead says so.
    if (step.do === 'open' && after?.url.startsWith('http')) step.expect = { url: routePattern(after.url, values) };
    const page = after ?? before;
    if (!verb || !page) return;
    const { requests, errors, writing } = log;
    const messages = alert === undefined ? log.messages : [...log.messages, alert];
    const observed: Observed = { before, after: page, uid, messages, requests, errors, writing };
    const { sends } = recordOf(step, observed, generaliseSign, values);
    const { text, ...others } = observe(observed, generaliseSign, values, Boolean(sends));
    // What the page says before the answer has come, it says before a refusal too.
    let expect: Expectation = log.awaitsAnswer ? { url: others.url, state: others.state } : { ...others, text };
    // Of what follows typing, only the word that it was saved will come again.
    const saves = !verb.readOnly && (sends || log.lingered) && remarksOf(observed, values).length === 1;
    if (verb.verified) expect = saves ? { text: expect.text } : {};
    step.expect = Object.values(expect).some(Boolean) ? JSON.parse(JSON.stringify(expect)) : undefined;
    Object.assign(step, recordOf(step, observed, generaliseSign, values));
    if (!verb.verified && wasRefused(observed, values)) this.refused = this.steps.indexOf(step);
  }

  private target(uid: number, page: Page | undefined, { passages }: Start): Target | undefined {
    const within = (where: Page | undefined, wanted = uid): Target | undefined => {
      const element = where?.elements.find((each) => each.uid === wanted);
      return where && element && describe(where, element, this.typed.generalise, this.typed.values);
    };
    const passage = passages.find(({ element }) => element.uid === uid);
    if (!passage) return within(page);
    // The same search that a replay will make.
    const matches = parsePage({ lines: passage.matches });
    const found = matches.elements.filter(({ role }) => role === 'text');
    const inHeading = found.filter(({ line }) => passage.element.role === 'heading' && matches.lines[line]?.heading);
    const only = [found, inHeading].find(({ length }) => length === 1)?.[0];
    return within(matches) ?? (only && within(matches, only.uid));
  }

  private miss(why: string): void {
    this.gap ??= why;
  }
}
