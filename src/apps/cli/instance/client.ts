import { once } from 'node:events';
import { closeSync, openSync, readdirSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { version } from '../../../../package.json';
import { PagehandError } from '../../../utils/errors';
import { homePath } from '../../../utils/home';
import {
  ask,
  howToOpen,
  type InstanceOptions,
  lostDuringCommand,
  type Reply,
  type StepsRequest,
  socketName,
} from './protocol';
import { reach, runFolder } from './socket';
import { readTrace, removeTrace } from './trace';

export interface Call {
  tool: string;
  input: Record<string, unknown>;
  options: InstanceOptions;
  /** Whether it makes sense in a browser that has only just started. */
  starts: boolean;
}

const logOf = (instance: string): string => join(runFolder(), `${instance}.log`);

/** Runs a tool in the named background browser. */
export async function callInstance(instance: string, { tool, input, options, starts }: Call): Promise<Reply> {
  const socket = (await reach(socketName(instance))) ?? (starts ? await start(instance, options) : undefined);
  if (!socket) {
    const trace = readTrace(instance);
    const past = trace ? `: the last one ${trace.idle ? 'was idle and closed' : 'was ended'}, with its pages` : '';
    throw new PagehandError('gone', `No browser is open${past}. ${howToOpen(instance)}`);
  }
  const reply = await ask(socket, { do: 'call', version, tool, input, options, cwd: process.cwd() });
  if (reply) return reply;
  throw new PagehandError('gone', lostDuringCommand(instance));
}

/** Asks the named background browser about the steps that it has taken. */
export async function askSteps(instance: string, request: StepsRequest): Promise<Reply> {
  const socket = await reach(socketName(instance));
  const reply = socket && (await ask(socket, request));
  if (!reply) throw new PagehandError('gone', 'No browser is open, and its steps end with it. Save before you close.');
  if (reply.isError) throw new PagehandError(reply.code ?? 'refused', reply.text);
  return reply;
}

/** Whether there was one to close. */
export async function closeInstance(instance: string): Promise<boolean> {
  const socket = await reach(socketName(instance));
  if (socket) await ask(socket, { do: 'close' });
  removeTrace(instance);
  return Boolean(socket);
}

export async function listInstances(): Promise<{ name: string; pid: number | undefined; url: string }[]> {
  const names = readdirSync(runFolder()).flatMap((file) => /^(.+)\.log$/.exec(file)?.[1] ?? []);
  const found = names.sort().map(async (name) => {
    const socket = await reach(socketName(name));
    const status = socket && (await ask(socket, { do: 'status' }));
    return status ? [{ name, pid: status.pid, url: status.text }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function start(instance: string, options: InstanceOptions): Promise<Socket> {
  const { spawn } = await import('node:child_process');
  const log = openSync(logOf(instance), 'w', 0o600);
  const child = spawn(process.execPath, [fileURLToPath(new URL('instance.js', import.meta.url)), instance], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', log, log, 'ipc'],
    env: { ...process.env, PAGEHAND_HOME: homePath() },
  });
  closeSync(log);
  // Not as arguments, which other users can read: the options may hold a key.
  child.send(options);
  const [outcome] = (await Promise.race([once(child, 'message'), once(child, 'disconnect')])) as [Reply?];
  child.unref();
  if (outcome?.isError) throw new PagehandError(outcome.code ?? 'gone', outcome.text);
  const socket = await reach(socketName(instance));
  if (socket) return socket;
  throw new PagehandError('gone', `The background process did not start. See ${logOf(instance)}.`);
}
