import type { Pairing } from './pairing';
import { type Dialer, PROTOCOL, REFUSALS, type Refusal, type Socket } from './protocol';

// Each end proves that it has the key by signing both ends' nonces, so neither a caller nor a listener can pose as
// the other, and a recorded proof is of no use.

const PATIENCE_MS = 10_000;
const utf8 = new TextEncoder();

/** The other end is there, and the connection did not come about. */
export class Refused extends Error {
  constructor(readonly reason: Refusal) {
    super(reason);
  }
}

/** The dialling end, from the moment that its socket is open. */
export async function greet(socket: Socket, role: Dialer, pairing: Pairing): Promise<void> {
  const ours = crypto.randomUUID();
  const { nonce: theirs, proof } = await exchange(socket, { protocol: PROTOCOL, nonce: ours });
  const nonces = [ours, theirs];
  if (!(await verify(pairing, 'hub', nonces, proof))) throw new Refused('unpaired');
  await exchange(socket, { proof: await sign(pairing, role, nonces) });
}

/** The listening end. The dialler waits for one more message, which admits it. */
export async function challenge(socket: Socket, role: Dialer, readPairing: () => Pairing): Promise<Pairing> {
  const { protocol, nonce: theirs } = await exchange(socket);
  if (protocol !== PROTOCOL) throw new Refused('version');
  const pairing = readPairing();
  const ours = crypto.randomUUID();
  const nonces = [theirs, ours];
  const { proof } = await exchange(socket, { nonce: ours, proof: await sign(pairing, 'hub', nonces) });
  if (!(await verify(pairing, role, nonces, proof))) throw new Refused('unpaired');
  return pairing;
}

/** Sends `message`, if there is one, and gives the next that arrives. */
function exchange(socket: Socket, message?: object): Promise<Record<string, unknown>> {
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<Record<string, unknown>>((resolve, reject) => {
    timer = setTimeout(() => reject(new Refused('stranger')), PATIENCE_MS);
    socket.addEventListener(
      'message',
      ({ data }) => {
        try {
          resolve({ ...JSON.parse(String(data)) });
        } catch {
          reject(new Refused('stranger'));
        }
      },
      { once: true },
    );
    socket.addEventListener('close', ({ code }) => {
      const reason = (Object.keys(REFUSALS) as Refusal[]).find((name) => REFUSALS[name] === code);
      reject(reason ? new Refused(reason) : new Error('The connection closed.'));
    });
    if (message) socket.send(JSON.stringify(message));
  }).finally(() => clearTimeout(timer));
}

function hmacKey({ key }: Pairing): Promise<CryptoKey> {
  return crypto.subtle.importKey('raw', utf8.encode(key), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign', 'verify']);
}

function statement({ port }: Pairing, role: Dialer | 'hub', nonces: unknown[]): Uint8Array<ArrayBuffer> {
  return utf8.encode(JSON.stringify([role, port, ...nonces]));
}

async function sign(pairing: Pairing, role: Dialer | 'hub', nonces: unknown[]): Promise<number[]> {
  const signature = await crypto.subtle.sign('HMAC', await hmacKey(pairing), statement(pairing, role, nonces));
  return [...new Uint8Array(signature)];
}

async function verify(pairing: Pairing, role: Dialer | 'hub', nonces: unknown[], proof: unknown): Promise<boolean> {
  if (!Array.isArray(proof)) return false;
  return crypto.subtle.verify('HMAC', await hmacKey(pairing), Uint8Array.from(proof), statement(pairing, role, nonces));
}
