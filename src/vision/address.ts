import ipaddr from 'ipaddr.js';
import { fetch } from '#fetch';
import { hasCode, messageOf, PagehandError } from '../utils/errors';
import { checkByteCount } from './limits';

const LOCAL_NAME = /^[^.]+\.?$|\.(localhost|localdomain|local|internal|intranet|lan|corp|home|home\.arpa)\.?$/;
const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 30_000;

/** Whether the address, by its form, could be reached from a provider's servers and is fit to be told to them. */
export function looksPublic(address: string): boolean {
  const { protocol, hostname, username, password } = new URL(address);
  if (!/^https?:$/.test(protocol) || username || password) return false;
  const host = hostname.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(host) ? ipaddr.process(host).range() === 'unicast' : !LOCAL_NAME.test(host);
}

export interface DownloadOptions {
  signal?: AbortSignal | undefined;
  /** Called with each address that a redirect leads to. It throws to refuse. */
  checkRedirect?(address: string): void;
}

/** Fetches an image from this process, within the size limit. */
export async function download(address: string, { signal, checkRedirect }: DownloadOptions = {}): Promise<Uint8Array> {
  // Node 20 collects a timeout that only `AbortSignal.any` refers to, and it then never fires.
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const init: RequestInit = { redirect: 'manual', signal: AbortSignal.any([timeout, ...(signal ? [signal] : [])]) };
  try {
    let response = await fetch(address, init);
    for (let hops = 0; hops < MAX_REDIRECTS && !response.ok && response.headers.has('location'); hops++) {
      const next = new URL(response.headers.get('location') as string, response.url).href;
      checkRedirect?.(next);
      response = await fetch(next, init);
    }
    // A browser hides where a redirect leads, so it cannot be checked.
    if (!response.ok) throw new Error(response.status ? `HTTP ${response.status}` : 'it redirects');
    checkByteCount(Number(response.headers.get('content-length')));
    let count = 0;
    const counted = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        count += chunk.length;
        checkByteCount(count);
        output.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body?.pipeThrough(counted)).arrayBuffer());
  } catch (error) {
    if (signal?.aborted || hasCode(error, 'limit', 'forbidden')) throw error;
    const reason = timeout.aborted ? `it took over ${TIMEOUT_MS / 1000} s` : messageOf((error as Error).cause ?? error);
    throw new PagehandError('navigation', `Could not fetch the image: ${reason}. Check its address.`, { cause: error });
  }
}
