// One connection carries one request and its reply, each a line of JSON.
import type { Socket } from 'node:net';
import type { EngineOptions } from '../../../node/engine';
import type { ToolResult } from '../../../tools/tool';
import type { Output } from '../print';

/** What an instance is started with. */
export interface InstanceOptions extends EngineOptions {
  /** Minutes without a command, after which it ends. */
  idle?: number;
}

export interface CallRequest {
  do: 'call';
  version: string;
  tool: string;
  input: Record<string, unknown>;
  /** Uploads start from the caller's working directory. */
  cwd: string;
  /** The flags given with this command, which must agree with the instance's own. */
  options: InstanceOptions;
}

/** A call as it was typed. The reply has the `output`, or has none if the caller must parse the words itself. */
export interface TypedRequest extends Pick<CallRequest, 'do' | 'version' | 'cwd'> {
  command: string;
  words: string[];
}

/** `flow` gives the steps so far as the reply's `data`, and `forget` starts them anew. */
export type StepsRequest = { do: 'flow'; task?: string | undefined } | { do: 'forget' };

export type Request = CallRequest | TypedRequest | StepsRequest | { do: 'status' } | { do: 'close' };

export interface Reply extends ToolResult {
  /** For `status`. */
  pid?: number;
  output?: Output;
}

export const socketName = (instance: string): string => `${instance}.sock`;

export const howToOpen = (instance: string): string =>
  `Start one with: pagehand open URL${instance === 'default' ? '' : ` --name ${instance}`}`;

export const lostDuringCommand = (instance: string): string =>
  `The background process ended during this command, which may or may not have taken effect. Its browser is gone. ${howToOpen(instance)}`;

export async function ask(socket: Socket, request: Request): Promise<Reply | undefined> {
  const reply = receive<Reply>(socket);
  send(socket, request);
  return reply.finally(() => socket.destroy());
}

export function send(socket: Socket, message: Request | Reply): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** Gives undefined if the other end goes away first. */
export function receive<Message>(socket: Socket): Promise<Message | undefined> {
  return new Promise<string | undefined>((resolve) => {
    let text = '';
    socket.setEncoding('utf8').on('data', (chunk: string) => {
      text += chunk;
      if (chunk.endsWith('\n')) resolve(text);
    });
    socket.on('error', () => resolve(undefined)).on('close', () => resolve(undefined));
  }).then((text) => text && JSON.parse(text));
}
