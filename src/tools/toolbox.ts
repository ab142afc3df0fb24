import type { Browser } from '../drivers/types';
import { checkPage } from '../session/checks';
import { failureIn, toFailure } from '../session/failure';
import { dialogOf } from '../session/observe';
import { render } from '../session/render';
import type { Facts, Reply } from '../session/reply';
import { Session, type SessionOptions } from '../session/session';
import { type StepListener, Steps } from '../session/steps';
import { quote } from '../snapshot/format';
import { hasCode, PagehandError } from '../utils/errors';
import { abortable, oneAtATime, withDeadline } from '../utils/waiting';
import { TOOLS } from './all';
import { parseInput, specOf } from './schema';
import type { CallOptions, DevFiles, Tool, ToolContext, ToolResult, ToolSpec, Tools } from './tool';

export interface ToolboxOptions extends SessionOptions {
  /** The opt-in tools to offer: `evaluate`, the group `dev`, or one of its tools such as `read_logs`. */
  enable?: readonly string[] | undefined;
  /** The most tokens that a reply may take. The default is 3,000. */
  maxTokens?: number | undefined;
  /** The tools of ./dev, where there can be a debugger. */
  devTools?: readonly Tool[] | undefined;
  devFiles?: DevFiles | undefined;
  /** Runs while the browser is still open. */
  beforeClose?: ((session: Session) => Promise<void>) | undefined;
  /** The engine is a script in the page, so the tools that need a browser are not offered. */
  inPage?: boolean | undefined;
}

const BUDGET = 3000;
/** Time enough for most actions, with their wait and the reply. */
const LAST_STEP = 15_000;
/** A script tag is built without these, and says so. */
const NEEDS_DEBUGGER = ['read_logs', 'emulate', 'mock', 'pdf', 'trace', 'storage'];

/** The tools over one browser. Every surface is this class behind another door. */
export class Toolbox implements Tools {
  readonly session: Session;
  private readonly steps: Steps;
  private readonly all: readonly Tool[];
  private readonly tools: Tool[];
  private readonly inTurn = oneAtATime();

  constructor(
    browser: Browser,
    private readonly options: ToolboxOptions = {},
    listeners = new Set<StepListener>(),
  ) {
    const { enable = [] } = options;
    this.all = [...TOOLS, ...(options.devTools ?? [])];
    const optIn = [
      ...new Set(['dev', ...this.all.flatMap(({ name, optIn }) => (optIn ? name : [])), ...NEEDS_DEBUGGER]),
    ];
    const unknown = enable.find((name) => !optIn.includes(name));
    if (unknown)
      throw new PagehandError('input', `There is no opt-in tool ${quote(unknown)}. There are ${optIn.join(', ')}.`);
    this.session = new Session(browser, options);
    this.steps = new Steps(this.session, listeners);
    this.tools = this.all.filter(({ name, optIn }) => !optIn || enable.some((each) => each === name || each === optIn));
  }

  list(): ToolSpec[] {
    return this.tools
      .filter(({ needsBrowser }) => !(needsBrowser && this.options.inPage))
      .map((tool) => {
        const [spec, note] = [specOf(tool), tool.note?.(this.session.policy)];
        return note ? { ...spec, description: `${spec.description} ${note}` } : spec;
      });
  }

  async call(name: string, input?: unknown, options: CallOptions = {}): Promise<ToolResult> {
    const { deadline, secrets = {}, skill, maxTokens: budget = this.options.maxTokens ?? BUDGET } = options;
    const { session, steps } = this;
    const { signal, late, clear } = withDeadline(options.signal, deadline);
    let started: Tool | undefined;
    let done: Facts = {};
    const context: ToolContext = {
      session,
      steps,
      signal,
      skill,
      budget,
      devFiles: this.options.devFiles,
      runningOut: () => Date.now() + LAST_STEP > (deadline ?? Infinity),
      progress: (facts) => {
        done = facts;
      },
    };
    const result = this.inTurn(async () => {
      signal.throwIfAborted();
      session.policy.secrets.add(secrets);
      started = this.find(name, Boolean(skill));
      const reply = await this.run(started, parseInput(started, input), context);
      // A reply that nobody will get must not count as shown.
      signal.throwIfAborted();
      return render(session, this.withStopped(this.withUntold(reply), started), budget);
    });
    // A cancelled call answers at once, but the next one waits until it has really stopped.
    return abortable(result, signal)
      .catch((error) => {
        const partly = started && !started.readOnly ? ' Part of it may have been done: take a snapshot to see.' : '';
        const timeout = started
          ? `This call ran out of time${done.untried === undefined ? '' : ` in the next action, and the ${done.untried} after that were not tried`}.${partly || ' Call again, or ask for less.'}`
          : 'Not run, as earlier calls took up its time. Call again.';
        const stopped = late()
          ? new PagehandError('timeout', timeout)
          : new PagehandError('cancelled', `Cancelled.${partly}`);
        return render(session, { ...(late() && done), failure: toFailure(signal.aborted ? stopped : error) }, budget);
      })
      .finally(clear);
  }

  listen(listener: StepListener): () => void {
    return this.steps.listen(listener);
  }

  url(): Promise<string> {
    return this.session.url();
  }

  mask(text: string): string {
    return this.session.mask(text);
  }

  async close(): Promise<void> {
    try {
      await this.options.beforeClose?.(this.session);
    } finally {
      await this.session.browser.close();
    }
  }

  private find(name: string, forSkill: boolean): Tool {
    const tool = (forSkill ? this.all : this.tools).find((each) => each.name === name);
    if (tool) return tool;
    if (this.all.some((each) => each.name === name))
      throw new PagehandError('input', `${name} is off until the user enables it.`, { reason: { kind: 'disabled' } });
    if (NEEDS_DEBUGGER.includes(name))
      throw new PagehandError('unsupported', `A page script cannot do ${name}, which needs a debugger.`);
    const names = this.tools.map((each) => each.name).join(', ');
    throw new PagehandError('input', `There is no tool ${quote(name, 40)}. There are ${names}.`);
  }

  private async run(tool: Tool, input: unknown, context: ToolContext): Promise<Reply> {
    const { session, steps } = context;
    const { browser } = session;
    const loss = browser.takeLoss?.();
    if (loss && !tool.needsNoPage) throw loss;
    await session.takeEvents();
    const step = steps.heard && (await tool.step?.(input, context));
    let reply: Reply;
    try {
      if (!tool.navigates && !tool.needsNoPage) await checkPage(session);
      if (step) await steps.start(step);
      reply = await tool.run(input, context);
    } catch (error) {
      const dialog = hasCode(error, 'dialog') ? dialogOf(session, await session.tab()) : undefined;
      const lost = hasCode(error, 'gone') && browser.takeLoss?.();
      reply = { failure: toFailure(lost || error), dialog };
    }
    const { evidence, pending, view } = reply;
    if (step) await steps.end({ worked: !failureIn(reply), evidence, pending }, view?.capture);
    return reply;
  }

  /** Adds what the browser did that the reply does not tell of yet. */
  private withUntold(reply: Reply): Reply {
    const { notices = [], outcomes = [] } = reply;
    const told = [...notices, ...outcomes.flatMap((outcome) => outcome.notices ?? [])];
    const untold = this.session.untold.splice(0).filter((event) => !told.includes(event));
    return { ...reply, notices: [...untold, ...notices] };
  }

  /** Adds word of the documents that the user's rules stopped meanwhile. */
  private withStopped(reply: Reply, tool: Tool): Reply {
    const { lines, failed } = this.session.policy.takeStopped();
    const fails = failed && tool.navigates;
    const notices = [
      ...(fails ? [] : lines).map((text) => ({ type: 'notice' as const, text })),
      ...(reply.notices ?? []),
    ];
    // This takes the place of the browser's own word for the navigation, which would only mislead.
    const failure = fails ? { code: 'forbidden' as const, message: lines.join('\n') } : reply.failure;
    return { ...reply, notices: notices.length ? notices : undefined, failure };
  }
}
