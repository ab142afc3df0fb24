import type { SentRequest } from '../session/reply';
import { quote } from '../snapshot/format';
import { type Page, parsePage } from '../snapshot/phrases';
import { verbNamed } from '../tools/act/verbs';
import type { ToolResult, Tools } from '../tools/tool';
import { type ErrorCode, hasCode, PagehandError } from '../utils/errors';
import { delay } from '../utils/waiting';
import {
  describeStep,
  describeTarget,
  type Flow,
  type Mend,
  type Step,
  type Target,
  variablesOf,
  withoutPasswords,
} from './flow';
import { followStep, type Taken } from './follow';
import { type Ask, type Healing, healExpectation, healTarget } from './heal';
import { newsOf } from './news';
import { readPage } from './page';
import { passwordMask } from './passwords';
import { locate } from './target';
import { fillIn, matcher, type Values } from './template';
import { isAccepted, isWrite } from './writes';

export interface ReplayOptions {
  /** Values for the flow's variables, over its defaults. */
  variables?: Values;
  signal?: AbortSignal;
  /** How long a step waits for its target, and then for its work and what should follow. Default 10,000. */
  timeoutMs?: number;
  /** Puts a question to a model. With it, a step whose target or sign of success has changed is mended. */
  heal?: Ask;
  /** Where a replay that a page load cut short goes on. With `taken`, that step is only checked, not done again. */
  from?: { index: number; taken: boolean };
  /** Gives all that `extract` steps find, as plain data. Without it, `outputs` are replies fit for a model. */
  whole?: boolean;
  /** Awaited before each step. `index` counts from 0; `text` is the step in one line, without passwords. */
  onStep?(index: number, text: string): unknown;
}

/** `done` has a sign of success and none of failure, `failed` a sign of failure, and `unknown` neither. */
export type Status = 'done' | 'failed' | 'unknown';

export interface ReplayResult {
  /** Every step was taken, and all that the flow expects came. Only `status` says whether anything showed success. */
  success: boolean;
  status: Status;
  /** One line for people: how many steps ran, or which one stopped and why. */
  message: string;
  /** How many steps finished, which after a failure is the index of the one that did not. */
  steps: number;
  /**
   * After `missing` and `ambiguous` the step has done nothing, and after `unexpected` its action was taken. After
   * `interrupted`, by the loss of the page, and `cancelled`, it is not known. `unconfirmed` comes with `success`:
   * the flow ends in a click or the like that expects nothing, and that showed nothing.
   */
  reason?: 'missing' | 'ambiguous' | 'failed' | 'unexpected' | 'interrupted' | 'cancelled' | 'unconfirmed';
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
    readonly status: Status = reason === 'interrupted' || reason === 'cancelled' ? 'unknown' : 'failed',
  ) {
    super(message);
  }
}

const acts = (step: Step): boolean => !verbNamed(step.do)?.readOnly;

/** A step that left no sign of success, until a later one does. */
interface Doubt {
  index: number;
  status: Status;
  why: string;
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

/** A replay's end, as a tool answers. */
export function toToolResult({ success, message, outputs }: ReplayResult): ToolResult {
  return { text: [message, ...outputs].join('\n'), isError: !success };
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
  private readonly hide: (text: string) => string;
  private readonly timeoutMs: number;
  private doubt: Doubt | undefined;
  /** Whether a write has gone out that the server may have taken. */
  private wrote = false;
  private early: SentRequest[] = [];
  /** What came and went during the last step. */
  private messages: string[] = [];

  constructor(
    private readonly tools: Tools,
    private readonly flow: Flow,
    private readonly options: ReplayOptions,
  ) {
    this.values = resolveVariables(flow, options.variables);
    this.shown = withoutPasswords(flow, this.values);
    this.timeoutMs = options.timeoutMs ?? 10_000;
    this.hide = passwordMask(flow, this.values);
  }

  async run(): Promise<ReplayResult> {
    const { from, signal } = this.options;
    const { steps } = this.flow;
    for (const [index, step] of steps.entries()) {
      if (from && index < from.index) continue;
      await this.options.onStep?.(index, describeStep(step, this.shown));
      try {
        if (from?.taken && index === from.index) {
          const { value, state, ...expect } = step.expect ?? {};
          await this.check({ ...step, expect }, index);
        } else await this.step(step, index);
      } catch (error) {
        const stop = hasCode(error, 'gone') ? new Stop('interrupted', error.message) : error;
        if (!(stop instanceof Stop)) throw stop;
        return this.stopped(index, signal?.aborted ? new Stop('cancelled', 'cancelled.') : stop);
      }
    }
    const { doubt } = this;
    const replayed = `Replayed ${steps.length} ${steps.length === 1 ? 'step' : 'steps'}.`;
    if (!doubt) return this.result({ success: true, status: 'done', message: replayed, steps: steps.length });
    if (doubt.status === 'failed') return this.stopped(doubt.index, new Stop('unexpected', doubt.why));
    const last = steps[doubt.index] as Step;
    const reason = verbNamed(last.do)?.verified ? undefined : 'unconfirmed';
    const why = reason ? doubt.why : 'nothing was seen to save it.';
    const message = `${replayed} At step ${doubt.index + 1}, ${describeStep(last, this.shown)}, ${why}`;
    return this.result({ success: true, status: 'unknown', message, steps: steps.length, reason });
  }

  private stopped(index: number, { reason, message: why, status }: Stop): ReplayResult {
    const { steps } = this.flow;
    const text = describeStep(steps[index] as Step, this.shown);
    // All that the recording wrote has been written, so sending the row again would write it twice.
    const written = this.wrote && reason !== 'unexpected' && steps.findLastIndex(({ sends }) => sends) < index;
    const recorded = steps.some(({ sends }) => sends);
    const message = `Stopped at step ${index + 1} of ${steps.length}, ${text}: ${this.hide(why)}`;
    return this.result({
      success: false,
      status: written && recorded ? 'unknown' : status,
      message,
      steps: index,
      reason,
    });
  }

  private result(result: Omit<ReplayResult, 'url' | 'outputs' | 'mends'>): ReplayResult {
    return { ...result, url: this.url && this.hide(this.url), outputs: this.outputs.map(this.hide), mends: this.mends };
  }

  private async step(saved: Step, index: number): Promise<void> {
    const step = { ...saved };
    const uids: { on?: number; to?: number; next?: number } = {};
    for (const key of ['on', 'to', 'next'] as const) {
      const target = saved[key];
      if (target) [uids[key], step[key]] = await this.find(target, index);
    }
    const awaited = step.do === 'wait' && step.value ? matcher(`{{*}}${step.value}{{*}}`, this.values) : undefined;
    // It came and went while the step before was followed to its end.
    if (awaited && this.messages.some(awaited)) this.doubt = undefined;
    else {
      if (!this.page && (verbNamed(step.do) || (step.expect && step.do !== 'open'))) await this.read();
      const before = this.last;
      const reply = await this.call(...(await this.toolCall(step, uids)));
      if (step.do === 'extract') this.outputs.push(this.options.whole && reply.file ? reply.file.text : reply.text);
      // A flow that reads one page of several was recorded so.
      if (
        reply.extracted?.shortfalls.some(
          ({ kind }) => kind !== 'limit' && (kind !== 'pages' || step.with?.next || step.next),
        )
      )
        throw new Stop('failed', reply.summary ?? reply.text);
      step.expect = await this.check(step, index, { reply, before, uid: uids.on });
    }
    if ((['on', 'to', 'next', 'expect'] as const).some((key) => step[key] !== saved[key])) {
      this.mends.push({ index, before: saved, after: step });
    }
  }

  /** Throws unless the replay may go on after this step. Gives the step's expectation as it should be saved. */
  private async check(step: Step, index: number, taken: Taken = {}): Promise<Step['expect']> {
    const verb = verbNamed(step.do);
    // What was read, or waited for, is its own sign.
    if ((step.do === 'extract' || (step.do === 'wait' && step.value)) && this.doubt?.status === 'unknown')
      this.doubt = undefined;
    if (!verb && !step.expect) return undefined;
    const [verdict, observed] = await followStep(step, taken, {
      signal: this.options.signal,
      timeoutMs: this.timeoutMs,
      next: this.flow.steps[index + 1],
      circumstances: { values: this.values, shown: this.shown, early: this.early },
      read: () => this.read().then(() => this.last),
      wait: () => this.call('act', { actions: [{ do: 'wait' }] }, 'dialog'),
    });
    this.wrote ||= verdict.wrote;
    this.messages = observed.messages;
    const unexpected = verb?.verified && !step.sends ? observed.requests.filter(isWrite).filter(isAccepted) : undefined;
    this.early = verb?.verified ? [...this.early, ...(unexpected ?? [])] : [];
    const owed = this.doubt?.status === 'failed' && this.flow.steps[this.doubt.index]?.sends;
    const notices = [...(taken.reply?.notices ?? []), ...(taken.reply?.outcomes?.[0]?.notices ?? [])];
    const downloaded = notices.some((notice) => notice.type === 'download' && notice.state === 'saved');
    if (verdict.status === 'done' || (verdict.status === 'silent' && downloaded)) {
      if (verb && (verdict.wrote || !owed)) this.doubt = undefined;
      return step.expect;
    }

    const quoted = [...newsOf(observed), ...observed.errors.slice(0, 1)].map((text) => quote(this.hide(text), 200));
    const problem = `the action was taken, but ${verdict.why}.`;
    let why = problem + (quoted.length ? ` New on the page: ${quoted.join(', ')}.` : '');
    if (verdict.status === 'silent' || verdict.status === 'unsent') {
      // Answering a dialog is part of the step that opened it.
      const idle = verdict.status === 'silent' && (verb?.readOnly || verb?.answersDialog);
      if (!owed && !idle) this.doubt = { index, status: verdict.status === 'unsent' ? 'failed' : 'unknown', why };
      return step.expect;
    }
    const healing = 'reworded' in verdict ? this.healing(index, problem) : undefined;
    const mended = healing && (await healExpectation(healing, observed, this.values));
    if (typeof mended === 'object') {
      this.doubt = undefined;
      return mended;
    }
    if (mended) why += ` ${mended}`;
    // A step that sent nothing has not finished the work of those that were never taken.
    const unfinished = !verdict.wrote && this.flow.steps.slice(index + 1).some(acts);
    throw new Stop('unexpected', why, unfinished ? 'failed' : verdict.status);
  }

  private healing(index: number, problem: string): Healing | undefined {
    const { heal: ask, signal } = this.options;
    const { flow, tools, hide, shown: values } = this;
    return ask && !signal?.aborted ? { ask, tools, flow, index, problem, values, hide, signal } : undefined;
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
        const { at, modifiers, hold, path } = step;
        const action = { do: step.do, uid: uids.on, value: text(step.value), to: uids.to, at, modifiers, hold, path };
        return ['act', { actions: [{ ...action, find: text(step.find) }] }];
      }
    }
  }

  /** Throws if it fails, other than with the code `harmless`. */
  private async call(tool: string, input: object, harmless?: ErrorCode): Promise<ToolResult> {
    this.page = undefined;
    const { signal, whole } = this.options;
    const maxTokens = whole && tool === 'extract' ? Number.POSITIVE_INFINITY : undefined;
    const result = await this.tools.call(tool, input, { signal, maxTokens });
    if (result.isError && !(harmless && result.code === harmless)) {
      const lost = result.code === 'gone' || result.code === 'timeout';
      throw new Stop(lost || harmless ? 'interrupted' : 'failed', result.summary ?? result.text);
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

  /** The lines that hold the target's text, in which each match is an element with the role `text`. */
  private async search({ name }: Target): Promise<Page> {
    const query = fillIn(name, this.values).replaceAll('{{#}}', '*');
    const { page } = await this.tools.call('search_page', { query }, { signal: this.options.signal });
    return parsePage(page ?? { lines: [] });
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
    const { signal } = this.options;
    const deadline = Date.now() + this.timeoutMs;
    for (let pause = 50; ; pause = Math.min(pause * 2, 500)) {
      const problem = await attempt();
      if (!problem || signal?.aborted || Date.now() >= deadline) return problem;
      await delay(pause);
    }
  }
}
