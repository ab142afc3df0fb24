import type { ToolCallPart } from 'ai';
import type { Picture } from '../drivers/types';
import type { PageText } from '../session/reply';
import type { ToolResult } from '../tools/tool';
import { type ErrorCode, hasCode, PagehandError } from '../utils/errors';
import { abortable } from '../utils/waiting';
import { type AnswerShape, readVerdict, visibleText } from './answer';
import { addUsage, NO_USAGE } from './conversation';
import { limitReply, promptTokens } from './history/fold';
import type { ModelClient } from './models/client';
import type { Call, Reply } from './models/reply';
import { FOLLOW_UPS, fenceContext, systemPrompt } from './prompt';
import { describeSkills } from './skills/tools';
import type { Toolset } from './toolset';
import { Transcript } from './transcript';
import type { Agent, AgentEvent, AgentOptions, Conversation, Ending, HistoryEntry, StepEntry, Usage } from './types';

/** What a task needs of the agent that runs it. */
export interface Host {
  agent: Agent;
  options: AgentOptions;
  conversation: Conversation;
  connection: ModelClient;
  toolset: Toolset;
  emit(event: AgentEvent): void;
  record(entry: HistoryEntry): void;
  save(): Promise<void>;
}

export interface TaskEnd {
  ending: Ending;
  text: string;
  data?: unknown;
  code?: ErrorCode | undefined;
}

const FAILURES_BEFORE_WARNING = 3;
const MISFIT_ANSWERS = 3;
const LEAST_ROOM = 600;
const USUAL_BUDGET = 3000;
const NOT_RUN = { text: 'Not run.', isError: true };
const INTERRUPTED =
  'The page loaded anew, or the agent restarted, during this call. It has probably taken effect and was not repeated: check the page before you do it again.';

/** The loop: ask the model, run its calls, and again until it answers. */
export class Task {
  private readonly transcript: Transcript;
  private readonly system: string;
  /** The tokens left for messages. */
  private room: number;
  /** The budget of a tool's reply, once the model's context has proved too small for the usual one. */
  private maxTokens: number | undefined;
  private readonly failures = new Map<string, number>();
  private misfits = 0;
  /** Why a claim of success would be questioned now. */
  private doubt: 'refused' | 'pending' | undefined;
  /** The model's last reply, if it was followed up and the model has called no tool since. */
  private unfinished: { text: string; reminded: boolean } | undefined;
  private pageInstructions = '';

  constructor(
    private readonly host: Host,
    private readonly progress: NonNullable<Conversation['running']>,
    private readonly shape: AnswerShape | undefined,
    private readonly signal: AbortSignal,
  ) {
    this.transcript = new Transcript(host.conversation);
    this.system = host.toolset.mask(systemPrompt(host.options));
    this.room = (host.options.contextTokens ?? 60_000) - promptTokens([this.system, host.toolset.specs]);
  }

  begin(task: string, pointedAt: string | undefined): void {
    const { mask } = this.host.toolset;
    const [text, context] = [mask(task), pointedAt && mask(pointedAt)];
    // A task that was interrupted and never resumed may have left a call open.
    this.closeCalls({ text: INTERRUPTED });
    this.host.record({ type: 'task', text, ...(context && { context }) });
    const material = context && limitReply(fenceContext(context), this.room / 4);
    this.transcript.say([text, this.shape?.instruction, material].filter(Boolean).join('\n\n'));
  }

  /** Gives the calls that are still open a result, as no provider takes a call without one. */
  closeCalls(first: ToolResult): void {
    for (const [index, call] of this.transcript.openCalls().entries()) {
      if (index) this.transcript.addResult(call, NOT_RUN);
      else this.report(call, { ...first, interrupted: true }, NO_USAGE, 0);
    }
  }

  async run(): Promise<TaskEnd> {
    const { agent, options } = this.host;
    const { maxSteps = 40 } = options;
    await this.askAgain();
    this.closeCalls({ text: INTERRUPTED });
    // A browser that cannot be had ends the task here, before the model is paid.
    await abortable(options.tools.url?.(), this.signal);
    await this.look();
    while (this.progress.steps < maxSteps) {
      await abortable(options.onBeforeStep?.(agent, this.progress.steps), this.signal);
      await this.prepare();
      const reply = await this.askWithinContext();
      const outcome = reply.calls.length ? await this.act(reply) : await this.conclude(reply.text);
      await abortable(options.onAfterStep?.(agent, agent.history), this.signal);
      if (outcome) return outcome;
    }
    return {
      ending: 'step_limit',
      text: `The task is not finished after ${maxSteps} steps, which is the limit (maxSteps, --max-steps).${this.unfinished ? ` The model's last reply: ${this.unfinished.text}` : ''}`,
    };
  }

  /** A question outlasts a page load, which is often the login that it asked for. */
  private async askAgain(): Promise<void> {
    const { toolset, emit } = this.host;
    const [call, ...rest] = this.transcript.openCalls();
    if (call?.toolName !== 'ask_user' || !toolset.spec(call.toolName)) return;
    const { toolCallId: id, toolName: name, input } = call;
    emit({ type: 'tool-start', id, name, input });
    this.report(call, await toolset.call(name, input, this.signal), NO_USAGE, 0);
    for (const other of rest) this.transcript.addResult(other, NOT_RUN);
  }

  /** Shows the model the page, which spares it the step of asking. */
  private async look(): Promise<void> {
    if (!this.host.toolset.spec('take_snapshot')) return;
    const { text, page } = await this.host.toolset.call('take_snapshot', {}, this.signal, this.maxTokens);
    const isBlank = page?.url === 'about:blank' && !page.lines.length;
    this.transcript.say(isBlank ? 'The tab is blank.' : limitReply(text, this.room / 3));
  }

  private async prepare(): Promise<void> {
    const { transcript } = this;
    transcript.replaceOld();
    await this.instruct();
    if (transcript.tokens <= this.room) return;
    transcript.fold(this.room);
    if (!transcript.hasSnapshot) await this.look();
    if (this.shape) transcript.say(this.shape.instruction);
    this.pageInstructions = '';
    await this.instruct();
    if (transcript.tokens > this.room) {
      throw new PagehandError(
        'limit',
        'The task and its latest step do not fit the context. Raise contextTokens (--context-tokens).',
      );
    }
  }

  /** What holds for this page goes in a message, as a changed system prompt would empty the provider's cache. */
  private async instruct(): Promise<void> {
    const { instructions, skills, tools } = this.host.options;
    const wanted = instructions?.getPageInstructions || skills?.some(({ sites }) => sites?.length);
    const url = wanted && (await abortable(tools.url?.(), this.signal));
    const parts = url ? [instructions?.getPageInstructions?.(url), describeSkills(skills, url)] : [];
    const text = this.host.toolset.mask(parts.filter(Boolean).join('\n'));
    if (text === this.pageInstructions) return;
    this.transcript.say(
      text ? `Instructions for the current page:\n${text}` : 'The instructions for the earlier page no longer apply.',
    );
    this.pageInstructions = text;
  }

  /** A prompt that the model refuses as too long is made shorter, for as long as that leaves room to work. */
  private async askWithinContext(): Promise<Reply> {
    for (;;) {
      try {
        return await this.ask();
      } catch (error) {
        this.room = Math.floor(Math.min(this.room, this.transcript.tokens) * 0.6);
        if (!hasCode(error, 'limit') || this.room < LEAST_ROOM) throw error;
        if (this.room / 3 < USUAL_BUDGET) this.maxTokens = Math.floor(this.room / 3);
        this.transcript.cutPages(this.room / 3);
        await this.prepare().catch((failure) => Promise.reject(hasCode(failure, 'limit') ? error : failure));
        const message = 'The prompt is too long for this model, so it is made shorter.';
        this.host.emit({ type: 'retry', attempt: 1, maxAttempts: 1, delayMs: 0, message });
      }
    }
  }

  private async ask(): Promise<Reply> {
    const { connection, conversation, toolset, emit } = this.host;
    const { progress } = this;
    let [streamed, shown] = ['', 0];
    const onText = (delta: string) => {
      streamed += delta;
      const visible = visibleText(streamed);
      if (visible.length <= shown) return;
      emit({ type: 'text', delta: visible.slice(shown) });
      shown = visible.length;
    };
    const onTry = () => {
      [streamed, shown] = ['', 0];
      emit({ type: 'thinking', step: progress.steps });
    };
    const reply = await connection.ask(
      {
        system: this.system,
        messages: conversation.messages,
        tools: toolset.specs,
        signal: this.signal,
        onText,
        onReasoning: (delta) => emit({ type: 'reasoning', delta }),
      },
      onTry,
      emit,
    );
    progress.steps++;
    progress.usage = addUsage(progress.usage, reply.usage);
    conversation.usage = addUsage(conversation.usage, reply.usage);
    this.transcript.addReply(reply.message);
    emit({ type: 'usage', step: reply.usage, task: progress.usage, conversation: conversation.usage });
    return reply;
  }

  private async act({ text, calls, usage }: Reply): Promise<TaskEnd | undefined> {
    const { toolset, record, emit, save } = this.host;
    if (text) record({ type: 'note', text });
    const images: Picture[] = [];
    let outcome: TaskEnd | undefined;
    let failed = false;
    this.unfinished = undefined;
    if (this.doubt === 'refused') this.doubt = undefined;
    for (const [index, part] of this.transcript.openCalls().entries()) {
      const { id, name, input } = calls[index] as Call;
      const changes = !toolset.spec(name)?.readOnly;
      if (failed && changes) {
        this.transcript.addResult(part, { text: 'Not run, as an earlier call failed.', isError: true });
        continue;
      }
      await save();
      this.signal.throwIfAborted();
      emit({ type: 'tool-start', id, name, input: part.input });
      const start = Date.now();
      let result: ToolResult = input
        ? await toolset.call(name, input, this.signal, this.maxTokens)
        : {
            text: 'The call is not complete JSON. Send it again, with its arguments as one JSON object.',
            isError: true,
          };
      failed ||= changes && Boolean(result.isError);
      this.noteDoubt(result, changes);

      const attempt = `${name} ${JSON.stringify(input)}`;
      const failures = result.isError ? (this.failures.get(attempt) ?? 0) + 1 : 0;
      this.failures.set(attempt, failures);
      if (failures > FAILURES_BEFORE_WARNING) {
        outcome = {
          ending: 'stuck',
          text: `Stopped, as the same ${name} call failed ${failures} times: ${result.summary ?? result.text}`,
        };
      } else if (failures === FAILURES_BEFORE_WARNING) {
        result = {
          ...result,
          text: `${result.text}\nThis call has failed ${failures} times. Do something else, or stop and say why. One more failure ends the task.`,
        };
      }
      this.report(
        part,
        { ...result, text: limitReply(result.text, this.room / 2 / calls.length) },
        usage,
        Date.now() - start,
      );
      if (result.image) images.push(result.image);
    }
    this.transcript.addImages(images);
    this.transcript.replaceOld();
    await save();
    return outcome;
  }

  /** Reading the page does not show that outstanding work has ended; a later action or a wait does. */
  private noteDoubt({ isError, pending }: ToolResult, changes: boolean): void {
    if (changes) this.doubt = isError ? 'refused' : undefined;
    if (pending?.length) this.doubt ??= 'pending';
  }

  private report(
    call: ToolCallPart,
    result: ToolResult & Pick<StepEntry, 'interrupted'>,
    usage: Usage,
    ms: number,
  ): void {
    const { text: output, page, elements: _, data: __, ...rest } = result;
    this.transcript.addResult(call, result);
    const action = { name: call.toolName, input: call.input, output };
    this.host.record({
      ...rest,
      ...(page && { page: withoutLines(page) }),
      type: 'step',
      id: call.toolCallId,
      stepIndex: this.progress.steps - 1,
      action,
      usage,
      ms,
    });
  }

  private async conclude(reply: string): Promise<TaskEnd | undefined> {
    const { unfinished, doubt } = this;
    const { done, text: said } = readVerdict(reply);
    const text = said || unfinished?.text || reply;
    const reminded = Boolean(unfinished?.reminded);
    if (done === false || (!done && reminded)) return { ending: 'gave_up', text };
    if (!done || doubt) {
      this.host.record({ type: 'note', text });
      this.transcript.say(FOLLOW_UPS[done && doubt ? doubt : 'noVerdict']);
      this.unfinished = { text, reminded: reminded || !done };
      if (done) this.doubt = undefined;
      return undefined;
    }
    const answer = await this.shape?.read(text);
    if (!answer) return { ending: 'done', text, data: text };
    if ('data' in answer) return { ending: 'done', text: JSON.stringify(answer.data), data: answer.data };
    if (++this.misfits >= MISFIT_ANSWERS) {
      return {
        ending: 'error',
        text: `The model's answer did not fit the schema in ${MISFIT_ANSWERS} tries:\n${answer.problem}`,
      };
    }
    this.transcript.say(
      `That answer does not fit the schema:\n${answer.problem}\nSend it again, corrected, after "DONE: ".`,
    );
    return undefined;
  }
}

function withoutLines({ lines: _, ...rest }: PageText): StepEntry['page'] {
  return rest;
}
