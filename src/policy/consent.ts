import { abortable } from '../utils/waiting';
import { originOf, Sites } from './sites';

type Ask = (origin: string, context: { signal: AbortSignal }) => boolean | Promise<boolean>;

/** A host as people write one. The domain of an email address is none. */
const NAMED =
  /https?:\/\/[^\s"'<>，。、）]+|(?<![\w@./-])(?:(?:[a-z\d-]+\.)+[a-z][a-z\d-]+|localhost|\d+(?:\.\d+){3})(?::\d+)?(?![\w@-])/gi;

/** The origins that a text of the user's names. `example.com` names `www.example.com` too, and no other subdomain. */
export function originsNamedIn(text: string): string[] {
  return (text.match(NAMED) ?? []).flatMap((name) => {
    const written = name.replace(/[.,;:!?)\]]+$/, '');
    const given = /^https?:/i.test(name) ? written : `http://${written}`;
    return [given, given.replace(/^http:/i, 'https:')].flatMap((address) => {
      const origin = originOf(address);
      return origin
        ? [origin, origin.includes('//www.') ? origin.replace('//www.', '//') : origin.replace('//', '//www.')]
        : [];
    });
  });
}

/** Which sites may be read in a browser that has the user's logins. */
export class ReadingConsent {
  /** Ends a question that is still open. */
  signal = new AbortController().signal;
  /** Sites that the user has agreed to for good. */
  standing = new Sites([]);
  private readonly given = new Set<string>();
  private isTrusting = false;

  constructor(private readonly ask: Ask) {}

  /** True for an address with no site. */
  has(address: string): boolean {
    const origin = originOf(address);
    return !origin || this.given.has(origin) || this.standing.has(origin);
  }

  give(...addresses: string[]): void {
    for (const address of addresses) this.given.add(originOf(address) ?? '');
  }

  /** For a new task. */
  clear(): void {
    this.given.clear();
  }

  /** Asks the user, unless they have agreed. */
  async obtain(address: string): Promise<boolean> {
    if (this.has(address)) return true;
    const { signal } = this;
    const agrees = this.isTrusting || (await abortable(this.ask(originOf(address) as string, { signal }), signal));
    if (agrees) this.give(address);
    return agrees;
  }

  /** For a step of the user's own, such as opening the address that they gave: wherever it leads is agreed to. */
  async trusting<Result>(step: () => Promise<Result>): Promise<Result> {
    this.isTrusting = true;
    try {
      return await step();
    } finally {
      this.isTrusting = false;
    }
  }
}
