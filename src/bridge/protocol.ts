// The first process that needs the bridge listens, and is its hub. Every process, that one too, dials the hub as a
// client, and the hub passes messages between the clients and the one extension.

/** Goes up when one release's messages would be misread by another. */
export const PROTOCOL = 2;

export type Dialer = 'extension' | 'client';

/** Why a connection was turned down, with its WebSocket close code. */
export const REFUSALS = {
  /** The two ends have different keys. */
  unpaired: 4001,
  version: 4002,
  /** Another browser is connected. */
  taken: 4003,
  /** The other end does not speak this protocol. */
  stranger: 4004,
} as const;

export type Refusal = keyof typeof REFUSALS;

/** What the browser's WebSocket and that of `ws` have in common. */
export interface Socket {
  send(text: string): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void, options?: { once: boolean }): void;
  addEventListener(type: 'close', listener: (event: { code: number }) => void): void;
}

/** Between a client and the extension, in either direction. */
export type PeerMessage =
  | { type: 'request'; id: number; method: string; args: unknown[] }
  | { type: 'cancel'; id: number }
  | { type: 'result'; id: number; value: unknown }
  | { type: 'error'; id: number; code?: string; message: string };

/** From the hub to a client. */
export type ToClient = PeerMessage | { type: 'extension'; connected: boolean };

/** Between the hub and the extension. The hub numbers its clients, and leaves out the message when one has left. */
export interface Envelope {
  client: number;
  message?: PeerMessage;
}
