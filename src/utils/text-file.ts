import { messageOf, PagehandError } from './errors';

/** `name` is what the message calls the file, and `advice` says what to do about one in another encoding. */
export function decodeText(bytes: Uint8Array, name: string, advice: string, encoding = 'utf-8'): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const why = error instanceof TypeError ? `is not ${encoding.toUpperCase()} text. ${advice}` : undefined;
    throw new PagehandError('input', `${name} ${why ?? `cannot be read: ${messageOf(error)}`}`);
  }
}
