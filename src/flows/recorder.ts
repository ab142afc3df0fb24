import type { StepEvent } from '../session/steps';
import { type Page, parsePage } from '../snapshot/phrases';
import { verbNamed } from '../tools/act/verbs';
import type { Tools } from '../tools/tool';
import { PagehandError } from '../utils/errors';
import { observe, routePattern } from './expectation';
import { FLOW_VERSION, type Flow, type Step, type Target } from './flow';
import { readPage } from './page';
import { describe } from './target';
import { literal } from './template';
import { type StoredValue, TypedValues } from './typed-values';

type Start = Extract<StepEvent, { type: 'start' }>;

/** A recorder's state as JSON, to carry it over a page load. */
export interface Recording {
  steps: Step[];
  typed: StoredValue[];
  gap?: string;
  /** The page before the last step, if the load cut that step short. */
  before?: Page;
}

/** Listens to some tools, and notes down each step that works. Ask it for the `flow` when the task is done. */
export class Recorder {
  /** Ends the listening. */
  readonly stop: () => void;
  private steps: Step[] = [];
  private typed = new TypedValues();
  /** Why the steps so far cannot be replayed. */
  private gap: string | undefined;
  /** The step under way, which may load another page. */
  private started: Start | undefined;

  constructor(private readonly tools: Tools) {
    if (!tools.listen) throw new PagehandError('unsupported', 'These tools tell of no steps, so none can be recorded.');
    this.stop = tools.listen((event) => this.hear(event));
  }

  /** Forgets the steps so far. Call it when a new task starts. */
  reset(): void {
    this.steps = [];
    this.typed = new TypedValues();
    this.gap = undefined;
  }

  /** For a recorder that runs in the page, as that page unloads. The step under way counts as done. */
  suspend(): Recording {
    const before = this.started?.before && parsePage(this.started.before);
    this.hear({ type: 'end', worked: true });
    return { steps: this.steps, typed: this.typed.store(), gap: this.gap, before };
  }

  /** Goes on from `suspend` in the next page. */
  async restore({ steps, typed, gap, before }: Recording): Promise<void> {
    [this.steps, this.typed, this.gap] = [steps, new TypedValues(typed), gap];
    const last = steps.at(-1);
    if (!before || !last) return;
    const after = await readPage(this.tools);
    if (typeof after !== 'string') this.expectOf(last, before, after);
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

  private hear(event: StepEvent): void {
    const { started } = this;
    this.started = event.type === 'start' ? event : undefined;
    if (event.type === 'end' && event.worked && started) this.note(started, event.after && parsePage(event.after));
  }

  private note(start: Start, after: Page | undefined): void {
    const { do: name, uid, to, next, value, find, ...rest } = start.input;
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
      value: value === undefined ? undefined : this.template(name, value, uid, before, after),
      to: targets.to,
      next: targets.next,
      ...rest,
      find: typeof find === 'string' ? literal(find) : undefined,
    };
    if (step.with && JSON.stringify(step.with) === '{}') step.with = undefined;
    this.expectOf(step, before, after, uid);

    // A flow starts by opening the page that its task started on.
    const standsAlone = name === 'open' && /^[a-z\d]+[.:-]/i.test(step.value ?? '');
    if (!this.steps.length && !standsAlone && /^(https?|file):/.test(start.url))
      this.steps.push({ do: 'open', value: literal(start.url) });
    this.steps.push(step);
  }

  private template(name: string, value: string, uid: number | undefined, before?: Page, after?: Page): string {
    const verb = verbNamed(name);
    if (!verb) return this.typed.address(value);
    if (verb.value === 'data') return this.typed.add(value, uid, before, after);
    return verb.value === 'page text' ? this.typed.generalise(value) : literal(value);
  }

  private expectOf(step: Step, before: Page | undefined, after: Page | undefined, uid?: number): void {
    if (!after) return;
    const verb = verbNamed(step.do);
    if (step.do === 'open') {
      // Where it led, so that a replay which is sent to a login instead says so.
      if (after.url.startsWith('http')) step.expect = { url: routePattern(after.url, this.typed.values) };
    } else if (verb && !verb.verified) {
      const expect = observe({ before, after, uid }, this.typed.generalise, this.typed.values);
      if (Object.keys(expect).length) step.expect = expect;
    }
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
