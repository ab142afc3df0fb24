import { parseElements, type SnapshotElement } from '../snapshot/format';
import { act } from '../tools/act';
import type { Action } from '../tools/act/action';
import { parseInput } from '../tools/schema';
import type { ToolResult, ToolSpec, Tools } from '../tools/tool';
import { failureOf, PagehandError } from '../utils/errors';
import { oneAtATime } from '../utils/waiting';
import { observe, routePattern } from './expectation';
import { FLOW_VERSION, type Flow, type Step, type Target } from './flow';
import { type Page, readPage, searchPage } from './page';
import { mergeReplies } from './replies';
import { tabPosition } from './tabs';
import { describe } from './target';
import { literal } from './template';
import { type StoredValue, TypedValues } from './typed-values';

type Input = Record<string, unknown>;
type Options = { signal?: AbortSignal };

/** The verbs whose value is the user's own, and so a variable. The tools read these back, which is their check. */
const WRITES = ['fill', 'type', 'select', 'upload'];
const UNCHECKED = [...WRITES, 'open', 'extract', 'check', 'uncheck', 'scroll', 'wait', 'hover'];
const SHOW_THE_PAGE = ['navigate', 'tabs', 'take_snapshot', 'search_page', 'extract'];

/** A recorder's state as JSON, to carry it over a page load. */
export interface Recording {
  steps: Step[];
  typed: StoredValue[];
  gap?: string;
  /** The page before the last step, if the load cut that step short. */
  before?: Page;
}

/**
 * Tools that note down each call that works. Hand them to an agent in place of the real ones, and ask for the `flow`
 * when its task is done.
 */
export class Recorder implements Tools {
  readonly url: Tools['url'];
  private steps: Step[] = [];
  private typed = new TypedValues();
  /**
   * Read right after each reply, and not before an action: a reading counts as shown to the model, so a later one
   * would hide from it what changed while it was thinking.
   */
  private page: Page | undefined;
  /** Passages and headings from searches and outlines, whose UIDs are in no whole snapshot. */
  private readonly passages = new Map<number, SnapshotElement>();
  /** Why the steps so far cannot be replayed. */
  private gap: string | undefined;
  private readonly inTurn = oneAtATime();
  /** Writes down the call under way, which may load another page. */
  private pending: (() => void) | undefined;

  constructor(private readonly tools: Tools) {
    this.url = tools.url?.bind(tools);
  }

  list(): ToolSpec[] {
    return this.tools.list();
  }

  mask(text: string): string {
    return this.tools.mask?.(text) ?? text;
  }

  call(name: string, input?: unknown, options: Options = {}): Promise<ToolResult> {
    return this.inTurn(async () => {
      const result = await this.record(name, input, options).catch(failureOf);
      this.pending = undefined;
      return result;
    });
  }

  /** Forgets the steps so far. Call it when a new task starts. */
  reset(): void {
    this.steps = [];
    this.typed = new TypedValues();
    this.page = undefined;
    this.gap = undefined;
  }

  /** For a recorder that runs in the page, as that page unloads. The call under way counts as done. */
  suspend(): Recording {
    const before = this.pending && this.page;
    this.commit();
    return { steps: this.steps, typed: this.typed.store(), gap: this.gap, before };
  }

  /** Goes on from `suspend` in the next page. */
  async restore({ steps, typed, gap, before }: Recording): Promise<void> {
    [this.steps, this.typed, this.gap] = [steps, new TypedValues(typed), gap];
    const last = steps.at(-1);
    if (before && last) this.expectOf(last, before, await this.read({}));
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
    const heading = this.typed.heading(task && this.mask(task));
    return JSON.parse(JSON.stringify({ version: FLOW_VERSION, ...heading, steps: this.steps }));
  }

  private async record(name: string, raw: unknown, options: Options): Promise<ToolResult> {
    if (name === 'act') return this.act((parseInput(act, raw) as { actions: Action[] }).actions, options);
    const input: Input = Object.fromEntries(Object.entries(raw ?? {}).filter(([, value]) => value != null));
    this.pending = await this.prepare(name, input, options);
    const result = await this.tools.call(name, raw, options);
    if (result.isError) return result;
    this.commit();
    for (const element of parseElements(result.text)) {
      if (element.role === 'text' || element.role === 'heading') this.passages.set(element.uid, element);
    }
    const page = SHOW_THE_PAGE.includes(name) ? await this.read(options) : undefined;
    const last = this.steps.at(-1);
    // Where it led, so that a replay which is sent to a login instead says so.
    if (name === 'navigate' && last && page?.url.startsWith('http'))
      last.expect = { url: routePattern(page.url, this.typed.values) };
    return result;
  }

  /** Looks at the page as it is before a call, and gives what to do if the call works. */
  private async prepare(name: string, input: Input, options: Options): Promise<(() => void) | undefined> {
    const url = input.url === undefined ? undefined : this.typed.address(String(input.url));
    if (name === 'navigate' && /^[a-z\d]+[.:-]/i.test(url ?? ''))
      return () => this.steps.push({ do: 'open', value: url });
    if (name === 'evaluate') return () => this.miss('the task ran a script with evaluate, which a flow cannot hold');
    let step: Step;
    if (name === 'navigate') step = { do: 'open', value: url };
    else if (name === 'extract') step = await this.extraction(input, options);
    else if (name === 'tabs' && input.do !== 'list') {
      const position = input.id === undefined ? undefined : await tabPosition(this.tools, Number(input.id));
      step = { do: `${input.do}_tab`, value: input.do === 'new' ? url : position };
    } else return undefined;
    const opening = await this.opening();
    return () => this.steps.push(...opening, step);
  }

  /** Runs the actions one by one, so that each has its own before and after. */
  private async act(actions: Action[], options: Options): Promise<ToolResult> {
    const results: ToolResult[] = [];
    let applied = 0;
    try {
      for (const action of actions) {
        const opening = await this.opening();
        const [on, to] = [await this.target(action.uid, options), await this.target(action.to, options)];
        const before = this.page;
        let after: Page | undefined;
        this.pending = () => this.steps.push(...opening, this.stepOf(action, { on, to }, before, after));
        const result = await this.tools.call('act', { actions: [action] }, options);
        results.push(result);
        if (result.isError) this.pending = undefined;
        else applied++;
        after = await this.read(options);
        this.commit();
        if (result.isError) break;
      }
    } catch (error) {
      results.push(failureOf(error));
    }
    return mergeReplies(results, applied, actions.length);
  }

  private stepOf(action: Action, { on, to }: Partial<Step>, before: Page | undefined, after: Page | undefined): Step {
    const { do: verb, uid, value, at, find } = action;
    const step: Step = { do: verb, on };
    if (value !== undefined) {
      if (WRITES.includes(verb) || verb === 'accept') step.value = this.typed.add(value, uid, before, after);
      else step.value = verb === 'wait' ? this.typed.generalise(value) : literal(value);
    }
    Object.assign(step, { to, at, find: find && literal(find) });
    if ((uid && !on) || (action.to && !to)) this.miss('the task acted on an element that has no name');
    if (at && !on) this.miss(`the task used ${verb} on a point in a screenshot, which has no name`);
    this.expectOf(step, before, after, uid);
    return step;
  }

  private expectOf(step: Step, before: Page | undefined, after: Page | undefined, uid?: number): void {
    if (!after || UNCHECKED.includes(step.do)) return;
    const expect = observe({ before, after, uid }, this.typed.generalise, this.typed.values);
    if (Object.keys(expect).length) step.expect = expect;
  }

  private commit(): void {
    this.pending?.();
    this.pending = undefined;
  }

  private async extraction({ uid, next, ...rest }: Input, options: Options): Promise<Step> {
    const isControl = /^\d+$/.test(String(next));
    const others = isControl || next === undefined ? rest : { ...rest, next };
    const on = await this.target(uid === undefined ? undefined : Number(uid), options);
    const control = await this.target(isControl ? Number(next) : undefined, options);
    if ((uid !== undefined && !on) || (isControl && !control)) this.miss('the task extracted a part that has no name');
    return {
      do: 'extract',
      on,
      next: control,
      with: Object.keys(others).length ? (others as Step['with']) : undefined,
    };
  }

  private async target(uid: number | undefined, options: Options): Promise<Target | undefined> {
    if (uid === undefined) return undefined;
    const within = (page: Page | undefined, wanted = uid): Target | undefined => {
      const element = page?.elements.find((each) => each.uid === wanted);
      return page && element && describe(page, element, this.typed.generalise, this.typed.values);
    };
    const known = within(this.page);
    const passage = this.passages.get(uid);
    if (known || !passage) return known ?? within(await this.read(options));
    // The same search that a replay will make.
    const matches = await searchPage(this.tools, passage.name.replace(/…$/, ''), options.signal);
    const found = matches.elements.filter(({ role }) => role === 'text');
    const inHeading = found.filter(({ line }) => passage.role === 'heading' && matches.lines[line]?.heading);
    const only = [found, inHeading].find(({ length }) => length === 1)?.[0];
    return within(matches) ?? (only && within(matches, only.uid));
  }

  /** A flow starts by opening the page that its task started on. */
  private async opening(): Promise<Step[]> {
    if (this.steps.length) return [];
    const start = (await this.url?.()) ?? this.page?.url;
    return /^(https?|file):/.test(start ?? '') ? [{ do: 'open', value: literal(start ?? '') }] : [];
  }

  private miss(why: string): void {
    this.gap ??= why;
  }

  /** While a dialog blocks the page, the last reading stands. */
  private async read({ signal }: Options): Promise<Page | undefined> {
    const page = await readPage(this.tools, signal);
    if (typeof page === 'string') return undefined;
    this.page = page;
    return page;
  }
}
