import type { ReadingConsent } from './consent';

export interface Secret {
  value: string;
  /** The only sites on which it is filled in. */
  sites: string[];
}

/**
 * What the user allows. The tools enforce it, so it holds on every surface.
 * A site is `example.com` (with its subdomains), `*.example.com`, `localhost:3000`, or one origin: `https://example.com`.
 */
export interface Rules {
  /** When given, no other site is opened, read or acted on. */
  allowedSites?: string[] | undefined;
  /** Wins over `allowedSites`. */
  blockedSites?: string[] | undefined;
  /** Pages can be opened, read and scrolled, but not clicked or typed into. */
  readOnly?: boolean | undefined;
  /** The model writes `{{secret:NAME}}` and never sees the value. */
  secrets?: Record<string, Secret> | undefined;
  /** Schemes that may be opened besides http and https, such as `file`. */
  allowedSchemes?: string[] | undefined;
  /**
   * Asked before every action, with the origin of the document that it would change (`https://example.com`).
   * Reading, scrolling, hovering and waiting are not asked about. The caller remembers answers as it sees fit.
   */
  approveSite?(origin: string, context: { signal: AbortSignal }): boolean | Promise<boolean>;
  /** Set by `run --cdp` and the extension, in which a site is not read either until the user has agreed. */
  consent?: ReadingConsent | undefined;
  /** The origins that the user named for the task, which need no `consent`. */
  namedOrigins?: string[] | undefined;
}
