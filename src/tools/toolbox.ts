import type { Browser } from '../drivers/types';
import { checkPage } from '../session/checks';
import { describeDialog, describeEvent } from '../session/report';
import { Session, type SessionOptions } from '../session/session';
import { quote } from '../snapshot/format';
import { codeOf, failureOf, hasCode, messageOf, PagehandError } from '../utils/errors';
import { abortable, oneAtATime } from '../utils/waiting';
import { TOOLS } from './all';
import { parseInput, specOf } from './schema';
import type { CallOptions, Tool, ToolResult, ToolSpec, Tools } from './tool';

export interface ToolboxOptions extends SessionOptions {
  /** The opt-in tools to offer: `evaluate`, `read_logs`. */
  enable?: readonly string[] | undefined;
  /** The most tokens that a reply may take. The default is 3,000. */
  maxTokens?: number | undefined;
}

const BUDGET = 3000;
/** These need no page to work, so a lost one does not stop them. */
const FRESH_STARTS = ['navigate', 'tabs'];

/** These can start a navigation, and so have failed if it is stopped. */
const MOVERS = [...FRESH_STARTS, 'act'];

/** The tools over one browser. Every surface is this class behind another door. */
export class Toolbox implements Tools {
  readonly session: Session;
  private readonly tools: Tool[];
  private readonly inTurn = oneAtATime();

  constructor(
    browser: Browser,
    private readonly options: ToolboxOptions = {},
  ) {
    const { enable = [] } = options;
    const optIn = TOOLS.filter((tool) => tool.optIn).map(({ name }) => name);
    const unknown = enable.find((name) => !optIn.includes(name));
    if (unknown)
      throw new PagehandError('input', `There is no opt-in tool ${quote(unknown)}. There are ${optIn.join(' and ')}.`);
    this.session = new Session(browser, options);
    this.tools = TOOLS.filter((tool) => !tool.optIn || enable.includes(tool.name));
  }

  list(): ToolSpec[] {
    return this.tools.map(specOf).map((spec) => {
      const note = this.session.policy.noteFor(spec.name);
      return note ? { ...spec, description: `${spec.description} ${note}` } : spec;
    });
  }

  call(
    name: string,
    input?: unknown,
    { signal = new AbortController().signal, ...options }: CallOptions = {},
  ): Promise<ToolResult> {
    let started = false;
    const result = this.inTurn(() => {
      signal.throwIfAborted();
      started = true;
      return this.run(name, input, signal, options);
    });
    // A cancelled call answers at once, but the next one waits until it has really stopped.
    return abortable(result, signal).then(
      (reply) => this.screen(reply, name),
      (error) => {
        if (!signal.aborted) return this.screen(failureOf(error), name);
        const partly = started && !this.tools.find((tool) => tool.name === name)?.readOnly;
        return {
          text: `Cancelled.${partly ? ' Part of it may have been done: take a snapshot to see.' : ''}`,
          isError: true,
          code: 'cancelled',
        };
      },
    );
  }

  async url(): Promise<string> {
    return this.mask((await this.session.browser.tabs()).find(({ current }) => current)?.url ?? '');
  }

  mask(text: string): string {
    return this.session.policy.secrets.mask(text);
  }

  close(): Promise<void> {
    return this.session.browser.close();
  }

  /** Every reply leaves through here: without secrets, and with word of what the rules stopped meanwhile. */
  private screen(reply: ToolResult, name: string): ToolResult {
    const { lines, failed } = this.session.policy.takeStopped();
    const stopped = failed && MOVERS.includes(name);
    // The browser's own word for a navigation that we stopped would only mislead.
    const said = stopped && reply.code === 'navigation' ? lines : [...lines, reply.text];
    return { ...reply, text: this.mask(said.join('\n')), ...(stopped && { isError: true, code: 'forbidden' }) };
  }

  private async run(
    name: string,
    given: unknown,
    signal: AbortSignal,
    { skill, maxTokens = this.options.maxTokens ?? BUDGET }: CallOptions,
  ): Promise<ToolResult> {
    const { session } = this;
    const { browser } = session;
    const tool = (skill ? TOOLS : this.tools).find((each) => each.name === name);
    if (!tool) {
      const names = this.tools.map((each) => each.name).join(', ');
      const off = TOOLS.some((each) => each.name === name);
      throw new PagehandError(
        'input',
        off ? `${name} is off until the user enables it.` : `There is no tool ${quote(name, 40)}. There are ${names}.`,
      );
    }
    const input = parseInput(tool, given);
    const loss = browser.takeLoss?.();
    if (loss && !FRESH_STARTS.includes(name)) throw loss;
    const news = (await browser.takeEvents()).map(describeEvent);
    try {
      if (!MOVERS.includes(name)) await checkPage(session);
      const reply = await tool.run(input, { session, signal, skill, budget: maxTokens });
      const result = typeof reply === 'string' ? { text: reply } : reply;
      return news.length ? { ...result, text: [...news, result.text].join('\n') } : result;
    } catch (error) {
      const dialog = hasCode(error, 'dialog') && (await session.tab()).dialog;
      const lost = hasCode(error, 'gone') && browser.takeLoss?.();
      const text = [...news, dialog ? describeDialog(session, dialog) : messageOf(lost || error)].join('\n');
      return { text, isError: true, ...codeOf(error) };
    }
  }
}
