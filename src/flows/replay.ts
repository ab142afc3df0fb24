import type { Page } from '../snapshot/phrases';
import type { ToolResult, Tools } from '../tools/tool';
import { hasCode, PagehandError } from '../utils/errors';
import { delay } from '../utils/waiting';
import { newsOf, type PageChange, unmet } from './expectation';
import {
  describeStep,
  describeTarget,
  type Expectation,
  type Flow,
  type Mend,
  type Step,
  type Target,
  variablesOf,
} from './flow';
import { type Ask, type Healing, healExpectation, healTarget } from './heal';
import { readPage, searchPage } from './page';
import { locate } from './target';
import { fillIn, type Values } from './template';

export interface ReplayOptions {
  /** Values for the flow's variables, over its defaults. */
  variables?: Values;
  signal?: AbortSignal;
  /** How long a step waits for its target, and then for what should follow. Default 10,000. */
  timeoutMs?: number;
  /** Puts a question to a model. With it, a step whose target or sign of success has changed is mended. */
  heal?: Ask;
  /** Where a replay that a page load cut short goes on. With `taken`, that step is only checked, not done again. */
  from?: { index: number; taken: boolean };
  /** Gives all that `extract` steps find, as plain data. Without it, `outputs` are replies fit for a model. */
  whole?: boolean;
  /** Called as each step starts. `index` counts from 0; `text` is the step in one line, without passwords. */
  onStep?(index: number, text: string): void;
}

export interface ReplayResult {
  success: boolean;
  /** One line for people: how many steps ran, or which one stopped and why. */
  message: string;
  /** How many steps finished, which after a failure is the index of the one that did not. */
  steps: number;
  /**
   * After `missing` and `ambiguous` the step has done nothing, and after `unexpected` its action was taken. After
   * `interrupted`, by the loss of the page, and `cancelled`, it is not known.
   */
  reason?: 'missing' | 'ambiguous' | 'failed' | 'unexpected' | 'interrupted' | 'cancelled';
  /** The last address seen. */
  url?: string;
  /** What each `extract` step gave. */
  outputs: string[];
  mends: Mend[];
}

class Stop extends Error {
  constructor(
    readonly reason: NonNullable<ReplayResult['reason']>,
    message: string,
  ) {
    super(message);
  }
}

/** The value of each of the flow's variables. Throws when one has none, or when `given` names one that is not there. */
export function resolveVariables(flow: Flow, given: Values = {}): Values {
  const variables = variablesOf(flow);
  const names = variables.map(({ name }) => name);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new PagehandError('input', `The flow has no variable "${unknown}". It has: ${names.join(', ') || 'none'}.`);
  }
  const values = { ...flow.variables, ...given };
  const missing = names.filter((name) => !Object.hasOwn(values, name));
  if (missing.length) throw new PagehandError('input', `The flow needs a value for: ${missing.join(', ')}.`);
  // Otherwise a cell of someone else's data could have a secret typed into any field.
  const smuggled = variables.find(({ name, password }) => !password && given[name]?.includes('{{secret:'));
  if (smuggled) {
    const why = `The value of "${smuggled.name}" names a secret, which only a variable under "passwords" may do.`;
    throw new PagehandError('input', why);
  }
  return values;
}

/** Runs a flow with no model. A step that fails resolves with `success: false`; it rejects only for bad variables. */
export async function replay(tools: Tools, flow: Flow, options: ReplayOptions = {}): Promise<ReplayResult> {
  return new Replay(tools, flow, options).run();
}

class Replay {
  private readonly values: Values;
  /** The values that may be printed. */
  private readonly shown: Values;
  private readonly outputs: string[] = [];
  private readonly mends: Mend[] = [];
  /** The page as it was last read, until an action makes that out of date. */
  private page: Page | undefined;
  /** The same, kept through an action: what a page behind a dialog looked like. */
  private last: Page | undefined;
  private url: string | undefined;

  constructor(
    private readonly tools: Tools,
    private readonly flow: Flow,
    private readonly options: ReplayOptions,
  ) {
    this.values = resolveVariables(flow, options.variables);
    this.shown = Object.fromEntries(Object.entries(this.values).filter(([name]) => !flow.passwords?.includes(name)));
  }

  async run(): Promise<ReplayResult> {
    const { outputs, mends } = this;
    const { from } = this.options;
    const total = this.flow.steps.length;
    for (const [index, step] of this.flow.steps.entries()) {
      if (from && index < from.index) continue;
      const text = describeStep(step, this.shown);
      this.options.onStep?.(index, text);
      try {
        if (from?.taken && index === from.index)
          await this.check({ ...step.expect, value: undefined, state: undefined }, index);
        else await this.step(step, index);
      } catch (error) {
        const stop = hasCode(error, 'gone') ? new Stop('interrupted', error.message) : error;
        if (!(stop instanceof Stop)) throw stop;
        const { reason, message: why } = this.options.signal?.aborted ? new Stop('cancelled', 'cancelled.') : stop;
        const message = `Stopped at step ${index + 1} of ${total}, ${text}: ${why}`;
        return { success: false, message, steps: index, reason, url: this.url, outputs, mends };
      }
    }
    const message = `Replayed ${total} ${total === 1 ? 'step' : 'steps'}.`;
    return { success: true, message, steps: total, url: this.url, outputs, mends };
  }

  private async step(saved: Step, index: number): Promise<void> {
    const step = { ...saved };
    const uids: { on?: number; to?: number; next?: number } = {};
    for (const key of ['on', 'to', 'next'] as const) {
      const target = saved[key];
      if (target) [uids[key], step[key]] = await this.find(target, index);
    }
    const { expect } = step;
    if (expect && !this.page && step.do !== 'open') await this.read();
    const before = this.last;
    const { text, file } = await this.call(...(await this.toolCall(step, uids)));
    if (step.do === 'extract') this.outputs.push(this.options.whole && file ? file.text : text);
    if (expect) step.expect = await this.check(expect, index, before, uids.on);
    if ((['on', 'to', 'next', 'expect'] as const).some((key) => step[key] !== saved[key])) {
      this.mends.push({ index, before: saved, after: step });
    }
  }

  /** Waits for what should follow a step. Gives the expectation as it should be saved. */
  private async check(expect: Expectation, index: number, before?: Page, uid?: number): Promise<Expectation> {
    let outcome: PageChange | undefined;
    const lack = await this.until(async () => {
      const after = await this.read();
      outcome = typeof after === 'string' ? undefined : { before, after, uid };
      return outcome ? unmet(expect, outcome, this.values, this.shown) : `the page cannot be read: ${after}`;
    });
    if (!lack) return expect;
    const problem = `the action was taken, but ${lack}.`;
    const healing = this.healing(index, problem);
    if (!healing || !outcome) throw new Stop('unexpected', problem + newsOf(outcome));
    const mended = await healExpectation(healing, outcome, this.values);
    if (typeof mended === 'string') throw new Stop('unexpected', `${problem}${newsOf(outcome)} ${mended}`);
    return mended;
  }

  private healing(index: number, problem: string): Healing | undefined {
    const { heal: ask, signal } = this.options;
    const { flow, tools, shown: values } = this;
    return ask && !signal?.aborted ? { ask, tools, flow, index, problem, values, signal } : undefined;
  }

  private async toolCall(step: Step, uids: { on?: number; to?: number; next?: number }): Promise<[string, object]> {
    const text = (template: string | undefined): string | undefined => template && fillIn(template, this.values);
    // A variable at the start is the address or its beginning; any other is one part of it.
    const [, start = '', rest = ''] = /^(\{\{[^}]*\}\})?(.*)$/s.exec(step.value ?? '') ?? [];
    const url = (): string => fillIn(start, this.values) + fillIn(rest, this.values, encodeURIComponent);
    switch (step.do) {
      case 'open':
        return ['navigate', { url: url() }];
      case 'new_tab':
        return ['tabs', { do: 'new', url: url() || undefined }];
      case 'select_tab':
      case 'close_tab': {
        const { tabs } = await this.tools.call('tabs', { do: 'list' });
        const id = step.value ? tabs?.[Number(step.value) - 1]?.id : undefined;
        if (step.value && id === undefined) throw new Stop('missing', 'there are not that many tabs.');
        return ['tabs', { do: step.do.replace('_tab', ''), id }];
      }
      case 'extract':
        return ['extract', { uid: uids.on, next: uids.next, ...step.with }];
      default: {
        const action = { do: step.do, uid: uids.on, value: text(step.value), to: uids.to, at: step.at };
        return ['act', { actions: [{ ...action, find: text(step.find) }] }];
      }
    }
  }

  private async call(tool: string, input: object): Promise<ToolResult> {
    this.page = undefined;
    const { signal, whole } = this.options;
    const maxTokens = whole && tool === 'extract' ? Number.POSITIVE_INFINITY : undefined;
    const result = await this.tools.call(tool, input, { signal, maxTokens });
    if (result.isError) {
      const lost = result.code === 'gone' || result.code === 'timeout';
      throw new Stop(lost ? 'interrupted' : 'failed', result.summary ?? result.text);
    }
    this.url = result.page?.url ?? this.url;
    return result;
  }

  /** The target's UID, and the target as it should be saved: another one if it had to be mended. */
  private async find(target: Target, index: number): Promise<[number, Target]> {
    let found: { uid: number }[] = [];
    let known = this.page;
    const problem = await this.until(async () => {
      const page = target.role === 'text' ? await this.search(target) : (known ?? (await this.read()));
      known = undefined;
      if (typeof page === 'string') return page;
      found = locate(page, target, this.values);
      if (found.length === 1) return undefined;
      const what = describeTarget(target, this.shown);
      return found.length ? `${found.length} elements fit ${what}.` : `the page has no ${what}.`;
    });
    if (!problem && found[0]) return [found[0].uid, target];

    const reason = found.length ? 'ambiguous' : 'missing';
    const healing = this.healing(index, `${problem}`);
    if (!healing) throw new Stop(reason, `${problem}`);
    const mended = await healTarget(healing, target);
    if (typeof mended === 'string') throw new Stop(reason, `${problem} ${mended}`);
    return mended;
  }

  private search({ name }: Target): Promise<Page> {
    return searchPage(this.tools, fillIn(name, this.values).replaceAll('{{#}}', '*'), this.options.signal);
  }

  private async read(): Promise<Page | string> {
    const page = await readPage(this.tools, this.options.signal);
    this.page = typeof page === 'string' ? undefined : page;
    this.last = this.page ?? this.last;
    this.url = this.page?.url ?? this.url;
    return page;
  }

  /** Tries until `attempt` finds no problem or time is up, and gives the last problem. */
  private async until(attempt: () => Promise<string | undefined>): Promise<string | undefined> {
    const { timeoutMs = 10_000, signal } = this.options;
    const deadline = Date.now() + timeoutMs;
    for (let pause = 50; ; pause = Math.min(pause * 2, 500)) {
      const problem = await attempt();
      if (!problem || signal?.aborted || Date.now() >= deadline) return problem;
      await delay(pause);
    }
  }
}
