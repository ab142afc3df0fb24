import type { DocumentFilter, Frame, Tab } from '../drivers/types';
import { quote } from '../snapshot/format';
import { PagehandError } from '../utils/errors';
import { abortable } from '../utils/waiting';
import { Secrets } from './secrets';
import { originOf, Sites } from './sites';
import type { Rules } from './types';

/** Where a document is. A blank or written one belongs to the site that made it. */
export interface Place {
  url: string;
  /** The site that the rules go by. */
  site: string | undefined;
  /** Whose scripts share the document. A sandboxed one has none. */
  origin: string | undefined;
}

const RULES: (keyof Rules)[] = [
  'allowedSites',
  'blockedSites',
  'readOnly',
  'secrets',
  'allowedSchemes',
  'approveSite',
  'consent',
  'namedOrigins',
];
/** Documents that hold nothing but what a page or the user put there. */
const SITELESS = /^(about:(blank|srcdoc)|data:|blob:|chrome-error:)/;

export function forbid(reason: string): never {
  throw new PagehandError('forbidden', reason);
}

/** The user's rules, as the questions that tools must put. Each `check` throws, with the code `forbidden`. */
export class Policy {
  readonly secrets: Secrets;
  /** For the driver, when some site is ruled out. */
  readonly filter: DocumentFilter | undefined;
  private readonly allowed: Sites | undefined;
  private readonly blocked: Sites;
  private readonly schemes: string[];
  private readonly places = new WeakMap<Frame, Place>();
  /** Local files that the user opened, not the model. */
  private readonly admitted = new Set<string>();
  private untouched = true;
  private readonly stopped = { tab: new Set<string>(), frame: new Set<string>() };

  /** Throws, with the code `input`, for a malformed rule. */
  constructor(private readonly rules: Rules = {}) {
    // A misspelt rule must not pass for no rule.
    const unknown = Object.keys(rules).find((name) => !RULES.includes(name as keyof Rules));
    if (unknown) throw new PagehandError('input', `There is no rule ${quote(unknown)}. There are ${RULES.join(', ')}.`);
    this.secrets = new Secrets(rules.secrets);
    this.allowed = rules.allowedSites && new Sites(rules.allowedSites);
    this.blocked = new Sites(rules.blockedSites ?? []);
    this.schemes = (rules.allowedSchemes ?? []).map((scheme) => scheme.toLowerCase().replace(/:?\/*$/, ':'));
    if (!this.allowed && !this.blocked.written.length) return;
    this.filter = (url, place) => {
      if (this.allowsSite(url)) return true;
      if (place) this.stopped[place].add(originOf(url) as string);
      return false;
    };
  }

  /** What a model should know of where it may go. */
  describeSites(): string {
    return this.allowed ? `Allowed sites: ${this.allowed}.` : '';
  }

  get readOnly(): boolean {
    return Boolean(this.rules.readOnly);
  }

  /** True for an address with no site, which is a matter of its scheme. */
  allowsSite(address: string): boolean {
    return !originOf(address) || (!this.blocked.has(address) && (this.allowed?.has(address) ?? true));
  }

  /** Whether a site may be read as things stand, with no question to the user. */
  mayRead(address: string): boolean {
    return this.allowsSite(address) && this.isAgreed(address);
  }

  /** Lets one local file be opened and read, as the user named it. */
  admit(url: string): void {
    if (url.startsWith('file:')) this.admitted.add(fileOf(url));
  }

  /** Whether the model may go to this full address. The user may be asked. */
  async checkAddress(address: string): Promise<void> {
    const refusal = Secrets.isNamedIn(decodeBraces(address))
      ? 'a secret is filled into fields only, never into an address.'
      : (this.schemeRefusal(address, /^(https?:|about:blank$)/) ??
        this.siteRefusal(address) ??
        (await this.consentRefusal(address)));
    if (refusal) forbid(`Did not open ${quote(address)}: ${refusal}`);
    if (address.startsWith('javascript:')) this.checkWritable();
    this.untouched = false;
  }

  async placeOf(frame: Frame): Promise<Place> {
    let place = this.places.get(frame);
    if (!place) {
      const location = await frame.call('location');
      const { url } = location;
      const origin = originOf(location.origin);
      const site = originOf(url) ?? origin ?? (frame.owner && (await this.placeOf(frame.owner.frame)).site);
      place = { url, site, origin };
      this.places.set(frame, place);
    }
    return place;
  }

  /** Why a frame that nobody has asked for is left out, if it is. The user is not asked about such a one. */
  async refusalOf(frame: Frame): Promise<string | undefined> {
    if (await this.ruleRefusal(frame)) return "the user's rules exclude it";
    const { site = '' } = await this.placeOf(frame);
    return this.isAgreed(site) ? undefined : `it is from ${site}; open it by its uid, and the user is asked`;
  }

  /** Whether the model may read this document. The user may be asked. */
  async checkRead(frame: Frame): Promise<void> {
    const refusal =
      (await this.ruleRefusal(frame)) ?? (await this.consentRefusal((await this.placeOf(frame)).site ?? ''));
    if (refusal) forbid(`This page is off limits: ${refusal} Navigate elsewhere.`);
  }

  checkWritable(): void {
    if (this.rules.readOnly)
      forbid('the user has set read-only mode. To follow a link, get its address with "links": true and navigate.');
  }

  /** Whether the model may change this document. The user may be asked. */
  async checkAct(frame: Frame, signal: AbortSignal): Promise<void> {
    this.checkWritable();
    const refusal = await this.ruleRefusal(frame);
    if (refusal) forbid(refusal);
    const { url, site } = await this.placeOf(frame);
    await this.checkActOn(site ?? url, signal);
  }

  /** The same by an address, for when a dialog keeps the document from being asked. */
  async checkActOn(address: string, signal: AbortSignal): Promise<void> {
    this.checkWritable();
    const refusal = this.siteRefusal(address);
    if (refusal) forbid(refusal);
    const origin = originOf(address);
    const { approveSite } = this.rules;
    if (origin && approveSite && !(await abortable(approveSite(origin, { signal }), signal)))
      forbid(`the user does not allow acting on ${origin}. Do not try to get round this.`);
    this.rules.consent?.give(address);
  }

  /** Whether a script may run in the tab. One from a skill is the user's own, and may be tied to `sites`. */
  async checkScript(tab: Tab, signal: AbortSignal, skill?: { sites?: string[] | undefined }): Promise<void> {
    const top = await tab.top();
    const { site = '' } = await this.placeOf(top);
    if (skill?.sites?.length && !new Sites(skill.sites).has(site))
      forbid(`this skill is only for ${skill.sites.join(', ')}. Go there first.`);
    const secret = !skill && this.secrets.boundTo(site);
    if (secret) forbid(`a script could read the secret ${secret} on this site. Use the other tools here.`);
    await this.checkAct(top, signal);
  }

  /** The documents that the driver has stopped since the last call, in words. `failed` if one was a tab's own. */
  takeStopped(): { lines: string[]; failed: boolean } {
    const [tabs, frames] = [[...this.stopped.tab], [...this.stopped.frame]];
    this.stopped.tab.clear();
    this.stopped.frame.clear();
    const lines = tabs.slice(0, 3).map((origin) => `Stopped a navigation: ${this.siteRefusal(origin)}`);
    if (frames.length)
      lines.push(`Frames from ${frames.slice(0, 3).join(', ')} were not loaded, as the user's rules exclude them.`);
    return { lines, failed: tabs.length > 0 };
  }

  private async ruleRefusal(frame: Frame): Promise<string | undefined> {
    const { url, site } = await this.placeOf(frame);
    // The page that was there before the model did anything is the user's choice, and so are its frames.
    if (this.untouched || frame.owner) this.admit(url);
    this.untouched = false;
    return (SITELESS.test(url) ? undefined : this.schemeRefusal(url, /^https?:/)) ?? this.siteRefusal(site ?? '');
  }

  /** The sites of an allow list and of a secret are ones that the user has named. */
  private isAgreed(address: string): boolean {
    const { consent, namedOrigins } = this.rules;
    const isNamed =
      this.allowed?.has(address) || this.secrets.boundTo(address) || namedOrigins?.includes(originOf(address) ?? '');
    return !consent || Boolean(isNamed) || consent.has(address);
  }

  private async consentRefusal(address: string): Promise<string | undefined> {
    if (this.isAgreed(address) || (await this.rules.consent?.obtain(address))) return undefined;
    return `the user does not allow reading ${originOf(address)}. Do not try to get round this.`;
  }

  private schemeRefusal(address: string, usual: RegExp): string | undefined {
    const { protocol } = new URL(address);
    if (usual.test(address) || this.schemes.includes(protocol) || this.admitted.has(fileOf(address))) return undefined;
    return `only http and https addresses may be opened, unless the user allows ${protocol} (--allow-scheme, allowedSchemes).`;
  }

  private siteRefusal(address: string): string | undefined {
    if (this.allowsSite(address)) return undefined;
    const origin = originOf(address);
    return this.blocked.has(address)
      ? `the user has blocked ${origin}.`
      : `${origin} is not among the sites that the user allows (${this.allowed?.toString() || 'none'}).`;
  }
}

const fileOf = (url: string): string => url.replace(/[?#].*/s, '');
const decodeBraces = (url: string): string => url.replace(/%7B/gi, '{').replace(/%7D/gi, '}').replace(/%3A/gi, ':');
