import { greet, Refused } from '../../../bridge/handshake';
import type { Pairing } from '../../../bridge/pairing';
import type { Envelope } from '../../../bridge/protocol';
import { delay } from '../../../utils/waiting';
import type { LinkState } from '../status';

const RETRY_MS = 1000;
/** Chrome stops a service worker whose socket is silent for 30 s. */
const HEARTBEAT_MS = 20_000;

export interface LinkListener {
  onState(state: LinkState): void;
  onEnvelope(envelope: Envelope, send: (envelope: Envelope) => void): void;
}

/** Stays connected to the hub, or keeps trying to, until `signal` fires. */
export async function keepLinked(pairing: Pairing, listener: LinkListener, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const state = await connect(pairing, listener, signal).then(
      (): LinkState => 'waiting',
      (error) => (error instanceof Refused ? error.reason : 'waiting'),
    );
    if (signal.aborted) return;
    listener.onState(state);
    await delay(RETRY_MS);
  }
}

/** Resolves when a connection that was made has ended. */
async function connect(pairing: Pairing, listener: LinkListener, signal: AbortSignal): Promise<void> {
  const address = `127.0.0.1:${pairing.port}`;
  // Chrome delays a socket by seconds after a run of failures, and lists each as an error of the extension.
  await fetch(`http://${address}`, {
    method: 'HEAD',
    credentials: 'omit',
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(5000)]),
  });
  const socket = new WebSocket(`ws://${address}`);
  const close = (): void => socket.close();
  const closed = new Promise((resolve) => socket.addEventListener('close', resolve));
  const send = (envelope: Envelope): void => socket.send(JSON.stringify(envelope));
  let heartbeat: ReturnType<typeof setInterval> | undefined;
  signal.addEventListener('abort', close);
  try {
    await new Promise((resolve, reject) => {
      socket.onopen = resolve;
      socket.onerror = () => reject(new Refused('stranger'));
    });
    await greet(socket, 'extension', pairing);
    socket.onmessage = ({ data }) => listener.onEnvelope(JSON.parse(data), send);
    // No client has the number 0.
    heartbeat = setInterval(() => send({ client: 0 }), HEARTBEAT_MS);
    listener.onState('connected');
    await closed;
  } finally {
    clearInterval(heartbeat);
    signal.removeEventListener('abort', close);
    close();
  }
}
