import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import { greet, Refused } from '../../bridge/handshake';
import { type Handlers, Peer } from '../../bridge/peer';
import type { ToClient } from '../../bridge/protocol';
import type { ClientMethods, ExtensionMethods } from '../../bridge/service';
import { PagehandError } from '../../utils/errors';
import { Hub } from './hub';
import { readPairing } from './pairing-file';

export type ExtensionPeer = Peer<ClientMethods, ExtensionMethods>;

const RETRY_MS = 200;
/** For a fault that only the user can mend. */
const SLOW_RETRY_MS = 2000;

/** A client's way to the extension. It becomes the hub when there is none, and reconnects until it is closed. */
export class BridgeConnection {
  private readonly closing = new AbortController();
  private readonly changes = new EventEmitter();
  private hub: Hub | undefined;
  private socket: WebSocket | undefined;
  private peer: ExtensionPeer | undefined;

  constructor(private readonly handlers: Handlers<ClientMethods>) {
    void this.keepConnected();
  }

  /** The extension, if it is there now. */
  get current(): ExtensionPeer | undefined {
    return this.peer;
  }

  /** Waits up to `patienceMs` for the extension. A fault that waiting cannot mend is thrown as soon as it is seen. */
  async extension(patienceMs: number, signal?: AbortSignal): Promise<ExtensionPeer> {
    readPairing();
    const timeout = AbortSignal.timeout(patienceMs);
    const stop = AbortSignal.any([timeout, this.closing.signal, ...(signal ? [signal] : [])]);
    while (!this.peer) {
      const [fault] = await once(this.changes, 'change', { signal: stop }).catch(() => [
        timeout.aborted
          ? new PagehandError(
              'gone',
              'The Pagehand extension did not connect, so nothing was done. The user must start Chrome and look at ' +
                '"Coding assistants" in the extension\'s settings; `pagehand pair` pairs it again.',
            )
          : new PagehandError('cancelled', 'Cancelled before the extension connected. Nothing was done.'),
      ]);
      if (fault) throw fault;
    }
    return this.peer;
  }

  async close(): Promise<void> {
    this.closing.abort();
    const { socket } = this;
    socket?.close();
    // So that what was sent last still passes through our own hub.
    if (socket) await once(socket, 'close', { signal: AbortSignal.timeout(1000) }).catch(() => socket.terminate());
    this.hub?.close();
  }

  private async keepConnected(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      const fault = await this.connect().catch((error: unknown) => error);
      if (fault) this.changes.emit('change', fault);
      await sleep(fault ? SLOW_RETRY_MS : RETRY_MS, undefined, { signal }).catch(() => {});
    }
  }

  /** Resolves when the hub has gone. */
  private async connect(): Promise<void> {
    const pairing = readPairing();
    if (this.hub?.port !== pairing.port) {
      this.hub?.close();
      this.hub = await Hub.listen(pairing.port, readPairing);
    }
    if (this.closing.signal.aborted) return this.hub?.close();
    const socket = new WebSocket(`ws://127.0.0.1:${pairing.port}`, {
      allowSynchronousEvents: false,
      handshakeTimeout: 5000,
    });
    const closed = new Promise((resolve) => socket.on('close', resolve).on('error', () => {}));
    this.socket = socket;
    try {
      await once(socket, 'open').catch((error: NodeJS.ErrnoException) => {
        throw error.code?.startsWith('ECONN') ? error : new Refused('stranger');
      });
      await greet(socket, 'client', pairing);
      socket.on('message', (data) => this.receive(socket, JSON.parse(String(data))));
      await closed;
    } catch (error) {
      if (error instanceof Refused) throw explain(error, pairing.port);
    } finally {
      socket.terminate();
      this.socket = undefined;
      this.setPeer(undefined);
    }
  }

  private receive(socket: WebSocket, message: ToClient): void {
    if (message.type !== 'extension') this.peer?.receive(message);
    else if (!message.connected) this.setPeer(undefined);
    else this.setPeer(new Peer((outgoing) => socket.send(JSON.stringify(outgoing)), this.handlers));
  }

  private setPeer(peer: ExtensionPeer | undefined): void {
    this.peer?.end();
    this.peer = peer;
    if (peer) this.changes.emit('change');
  }
}

function explain({ reason }: Refused, port: number): PagehandError {
  const holder = {
    version: 'another release of Pagehand',
    unpaired: 'a Pagehand with another pairing',
  }[reason as string];
  return new PagehandError(
    'gone',
    `The bridge's port, ${port}, is held by ${holder ?? 'another program'}. End that, or run \`pagehand pair --port N\` with a free port.`,
  );
}
