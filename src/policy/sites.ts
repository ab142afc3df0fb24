import { PagehandError } from '../utils/errors';

interface Pattern {
  protocol: string | undefined;
  host: string;
  port: string | undefined;
  /** Whether the host itself matches, and whether its subdomains do. */
  self: boolean;
  subdomains: boolean;
}

const SITE = /^(?:(https?:)\/\/)?(\*\.)?([^\s/*@?#:,;]+|\[[\d:a-f.]+\])(?::(\d+))?(?:\/\*?)?$/i;

/** Without the final dot, which names the same host. */
const hostOf = (url: URL) => url.hostname.replace(/\.+$/, '');

function parsePattern(written: string): Pattern {
  const [, protocol, wildcard, host, port] = SITE.exec(written.trim()) ?? [];
  if (!host || !URL.canParse(`http://${host}:${port ?? ''}`)) {
    throw new PagehandError(
      'input',
      `"${written}" is not a site. Write example.com, *.example.com, localhost:3000 or https://example.com, with no path.`,
    );
  }
  return {
    protocol: protocol?.toLowerCase(),
    host: hostOf(new URL(`http://${host}`)),
    port: port ?? (protocol && defaultPort(protocol.toLowerCase())),
    self: !wildcard,
    subdomains: Boolean(wildcard) || !protocol,
  };
}

const defaultPort = (protocol: string) => (protocol === 'https:' ? '443' : '80');

/** The web origin behind an address, such as `https://example.com`; undefined for `about:`, `data:`, `file:` and the like. */
export function originOf(address: string): string | undefined {
  const origin = URL.canParse(address) ? new URL(address).origin : '';
  return /^https?:/.test(origin) ? origin : undefined;
}

/** `example.com` takes in its subdomains, `*.example.com` only those, and `https://example.com` is that one origin. */
export class Sites {
  readonly patterns: readonly Pattern[];

  /** Throws, with the code `input`, for a pattern that is no site. */
  constructor(readonly written: readonly string[]) {
    if (!Array.isArray(written)) throw new PagehandError('input', 'Sites go in a list, such as ["example.com"].');
    this.patterns = written.map(parsePattern);
  }

  has(address: string): boolean {
    const origin = originOf(address);
    if (!origin) return false;
    const url = new URL(origin);
    const host = hostOf(url);
    return this.patterns.some(
      (pattern) =>
        (!pattern.protocol || pattern.protocol === url.protocol) &&
        (!pattern.port || pattern.port === (url.port || defaultPort(url.protocol))) &&
        ((pattern.self && host === pattern.host) || (pattern.subdomains && host.endsWith(`.${pattern.host}`))),
    );
  }

  toString(): string {
    return this.written.join(', ');
  }
}

/** Whether a cookie of this domain is sent to one of the sites. A leading dot takes in the subdomains. */
export function getCookiesOf({ patterns }: Sites, domain: string): boolean {
  const host = domain.replace(/^\./, '');
  return patterns.some(
    (pattern) =>
      host === pattern.host ||
      (pattern.subdomains && host.endsWith(`.${pattern.host}`)) ||
      (domain !== host && pattern.host.endsWith(domain)),
  );
}
