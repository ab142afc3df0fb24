/** What both ends of the bridge know, and nobody else does. */
export interface Pairing {
  port: number;
  /** 100 random bits. It never crosses the socket. */
  key: string;
}

// Crockford's alphabet has no two characters that look alike.
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const KEY_LENGTH = 20;

export function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(KEY_LENGTH)), (byte) => ALPHABET[byte % 32]).join('');
}

/** The code that the user carries from the terminal to the extension's settings. */
export function formatCode({ port, key }: Pairing): string {
  return [port, ...(key.match(/.{5}/g) ?? [])].join('-');
}

/** Reads a code as people paste or type it: in any case, with spaces, or with O for 0. */
export function parseCode(code: string): Pairing | undefined {
  const plain = code
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^0-9A-Z]/g, '')
    .replace(/O/g, '0')
    .replace(/[IL]/g, '1');
  const [, port, key] = new RegExp(`^(\\d{1,5})([${ALPHABET}]{${KEY_LENGTH}})$`).exec(plain) ?? [];
  return key && isPort(Number(port)) ? { port: Number(port), key } : undefined;
}

function isPort(port: number): boolean {
  return Number.isInteger(port) && port >= 1024 && port <= 65535;
}
