import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { challenge, Refused } from '../../bridge/handshake';
import type { Pairing } from '../../bridge/pairing';
import { type Dialer, type Envelope, REFUSALS, type ToClient } from '../../bridge/protocol';

/** Passes messages between the clients and the extension. It knows nothing of tools. */
export class Hub {
  private readonly server = createServer((_, response) => response.writeHead(426, { connection: 'close' }).end());
  private readonly sockets = new WebSocketServer({ noServer: true });
  private readonly clients = new Map<number, WebSocket>();
  private extension: WebSocket | undefined;
  private lastClient = 0;
  private key: string | undefined;

  /** The pairing is read for each connection, so that a new key holds without a restart. */
  private constructor(
    readonly port: number,
    private readonly readPairing: () => Pairing,
  ) {
    this.server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => socket.destroy());
      const role = this.roleOf(request);
      if (!role) socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
      else this.sockets.handleUpgrade(request, socket, head, (accepted) => void this.admit(accepted, role));
    });
  }

  /** Gives nothing when another process has the port. */
  static async listen(port: number, readPairing: () => Pairing): Promise<Hub | undefined> {
    const hub = new Hub(port, readPairing);
    try {
      await once(hub.server.listen(port, '127.0.0.1'), 'listening');
      return hub;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    }
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
    for (const socket of this.sockets.clients) socket.terminate();
  }

  /** A browser always sends a page's `Origin`, and a name that was rebound to loopback shows in `Host`. */
  private roleOf({ headers: { host, origin } }: IncomingMessage): Dialer | undefined {
    if (host !== `127.0.0.1:${this.port}`) return;
    if (origin === undefined) return 'client';
    if (/^chrome-extension:\/\/[a-p]{32}$/.test(origin)) return 'extension';
  }

  private async admit(socket: WebSocket, role: Dialer): Promise<void> {
    socket.on('error', () => socket.terminate());
    try {
      const { key } = await challenge(socket, role, this.readPairing);
      if (key !== this.key) this.revoke();
      this.key = key;
      if (socket.readyState !== socket.OPEN) return;
      if (role === 'client') this.addClient(socket);
      else this.setExtension(socket);
    } catch (error) {
      socket.close(REFUSALS[error instanceof Refused ? error.reason : 'unpaired']);
    }
  }

  private revoke(): void {
    for (const socket of [this.extension, ...this.clients.values()]) socket?.close(REFUSALS.unpaired);
    this.extension = undefined;
  }

  private addClient(socket: WebSocket): void {
    const client = ++this.lastClient;
    this.clients.set(client, socket);
    socket.send('{}');
    this.announce(socket);
    onJson<Envelope['message']>(socket, (message) => this.extension?.send(JSON.stringify({ client, message })));
    socket.on('close', () => {
      this.clients.delete(client);
      this.extension?.send(JSON.stringify({ client }));
    });
  }

  private setExtension(socket: WebSocket): void {
    if (this.extension) throw new Refused('taken');
    this.extension = socket;
    socket.send('{}');
    for (const client of this.clients.values()) this.announce(client);
    onJson<Envelope>(socket, ({ client, message }) => this.clients.get(client)?.send(JSON.stringify(message)));
    socket.on('close', () => {
      if (this.extension !== socket) return;
      this.extension = undefined;
      for (const client of this.clients.values()) this.announce(client);
    });
  }

  private announce(client: WebSocket): void {
    client.send(JSON.stringify({ type: 'extension', connected: Boolean(this.extension) } satisfies ToClient));
  }
}

function onJson<T>(socket: WebSocket, listener: (value: T) => void): void {
  socket.on('message', (data) => {
    try {
      listener(JSON.parse(String(data)));
    } catch {
      socket.close(REFUSALS.stranger);
    }
  });
}
