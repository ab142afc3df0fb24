// The background process: one browser and its UIDs, behind a socket.

import { once } from 'node:events';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { version } from '../../../../package.json';
import { StepHistory } from '../../../flows/record/step-history';
import type { Engine } from '../../../node/engine';
import { openEngine } from '../../../node/open-engine';
import { failureOf } from '../../../utils/errors';
import { oneAtATime } from '../../../utils/waiting';
import { interruption } from '../exit';
import { budgetOf } from '../tools/specs';
import {
  type CallRequest,
  type InstanceOptions,
  type Reply,
  type Request,
  receive,
  type StepsRequest,
  send,
  socketName,
} from './protocol';
import { type Claim, claim, runFolder } from './socket';
import { readTrace, removeTrace, writeTrace } from './trace';
import { parseTyped } from './typed';

const IDLE_MINUTES = 30;

class Instance {
  private readonly inTurn = oneAtATime();
  private calls = 0;
  private timer: NodeJS.Timeout | undefined;
  private ending: Promise<void> | undefined;
  private readonly closing = new AbortController();
  private url = '';
  private started = false;
  private readonly history: StepHistory;

  constructor(
    private readonly name: string,
    private readonly options: InstanceOptions,
    private readonly toolbox: Engine,
    private readonly lock: Claim,
  ) {
    this.history = new StepHistory(toolbox);
    lock.server.on('connection', (socket) => void this.serve(socket).catch(() => socket.destroy()));
    this.awaitIdle();
  }

  end(): Promise<void> {
    this.closing.abort();
    // The name is held to the last, so that no successor starts on a profile that is still in use.
    this.ending ??= this.toolbox.close().finally(() => {
      setImmediate(() => process.exit());
      this.lock.release();
    });
    return this.ending;
  }

  private async serve(socket: Socket): Promise<void> {
    const request = await receive<Request>(socket);
    if (!request) return;
    if (request.do === 'status') return send(socket, { text: this.url, pid: process.pid });
    if (request.do === 'close') {
      await this.end();
      removeTrace(this.name);
      return send(socket, { text: 'Closed.' });
    }
    if (request.do !== 'call') return send(socket, await this.inTurn(() => this.steps(request).catch(failureOf)));
    if (!('words' in request)) {
      const { thumbnail: _, ...reply } = await this.answer(socket, request);
      return send(socket, reply);
    }
    const typed = request.version === version ? parseTyped(this.name, request) : undefined;
    send(socket, { text: '', output: typed?.outputOf(await this.answer(socket, typed.call)) });
  }

  private async answer(socket: Socket, request: CallRequest): Promise<Reply> {
    const caller = new AbortController();
    socket.on('close', () => caller.abort());
    this.calls++;
    clearTimeout(this.timer);
    const signal = AbortSignal.any([caller.signal, this.closing.signal]);
    const answer = await this.inTurn(() => this.call(request, signal).catch(failureOf));
    this.started ||= answer.code !== 'gone';
    // Flags with which no browser starts must not bind the next command.
    if (!this.started && this.calls === 1) await this.end();
    if (--this.calls === 0) this.awaitIdle();
    return answer;
  }

  private async call(request: CallRequest, signal: AbortSignal): Promise<Reply> {
    const conflict = this.conflict(request);
    if (conflict) {
      const text = `This browser was started ${conflict}. Close it first, or start another with --name.`;
      return { text, isError: true, code: 'input' };
    }
    process.chdir(request.cwd);
    await admitNearbyFile(this.toolbox, request.input);
    const reply = await this.toolbox.call(request.tool, request.input, {
      signal,
      maxTokens: budgetOf(request.tool),
    });
    // So that the caller's folder can be removed.
    process.chdir(runFolder());
    if (this.closing.signal.aborted) return reply;
    this.url = reply.page?.url ?? this.url;
    if (reply.page) writeTrace(this.name, this.toolbox.session.save());
    return reply;
  }

  private async steps(request: StepsRequest): Promise<Reply> {
    if (request.do === 'flow') return { text: '', data: await this.history.flow(request.task, this.closing.signal) };
    this.history.forget();
    return { text: '' };
  }

  private conflict(request: CallRequest): string | undefined {
    if (request.version !== version) return `by Pagehand ${version}`;
    const keys = Object.keys(request.options) as (keyof InstanceOptions)[];
    const other = keys.find((key) => !isDeepStrictEqual(request.options[key], this.options[key]));
    return other && `${other in this.options ? 'with another' : 'without that'} "${other}" setting`;
  }

  private awaitIdle(): void {
    const onIdle = (): void => {
      void this.end();
      writeTrace(this.name, { ...this.toolbox.session.save(), idle: true });
    };
    this.timer = setTimeout(onIdle, (this.options.idle ?? IDLE_MINUTES) * 60_000);
  }
}

/** A model may be the one typing, so a local page is opened only from where uploads may come. */
async function admitNearbyFile({ session }: Engine, input: unknown): Promise<void> {
  const url = String((input as { url?: unknown } | undefined)?.url);
  try {
    await session.options.resolveFile?.(fileURLToPath(url));
    session.policy.admit(url);
  } catch {
    // It is no such file, and the tool says whether it may be opened.
  }
}

/** Takes its options from the parent, and tells it when it listens, or why it cannot. */
async function start(name: string): Promise<void> {
  const [options] = (await once(process, 'message')) as [InstanceOptions];
  // Only MCP pays for a tool's description, and whoever types these commands can write any file.
  const enable = [...(options.enable ?? []), 'dev'];
  const toolbox = await openEngine(
    { ...options, enable, anyFolder: true, state: readTrace(name) },
    `pagehand (${name})`,
  );
  const lock = await claim(socketName(name));
  // Another process has just taken the name, and the parent will talk to that one.
  if (!lock) return toolbox.close();
  const instance = new Instance(name, options, toolbox, lock);
  interruption().addEventListener('abort', () => void instance.end());
}

const outcome: Reply = await start(process.argv[2] ?? '').then(() => ({ text: '' }), failureOf);
process.send?.(outcome, () => process.connected && process.disconnect());
