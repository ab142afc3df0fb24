import type { Frame, Tab } from '../drivers/types';
import type { OpenWork } from '../page/evidence/watcher';
import { MASK } from '../page/read/privacy';
import { plainText, shorten, squeeze } from '../snapshot/format';
import { hasCode } from '../utils/errors';
import { abortable, delay, within } from '../utils/waiting';
import { Documents } from './documents';
import type { Evidence, PendingWork } from './reply';
import { hasFailed, isSameSite, type OwnRequests, pathOf } from './requests';
import type { Session } from './session';

const ACTION_WAIT = 3000;
export const NAVIGATION_WAIT = 10_000;
/** Left of each wait for reading the page afterwards. */
const MARGIN = 300;
const SLICE = 400;
const MOST_PENDING = 3;
const LONGEST_COPY = 2000;

/**
 * The work that one action or navigation starts, in all the documents of the current tab. It lasts until the next
 * begins, so that `wait` follows the same work.
 */
export class Work {
  /** What was still going on when the last wait ended. */
  pending: PendingWork[] = [];
  private readonly documents: Documents;
  private requests: OwnRequests = new Map();
  private readonly told = new Set<unknown>();
  /** An answer may break off after its status was told. */
  private readonly toldBroken = new Set<unknown>();
  private readonly before: readonly string[];
  private tab: Tab | undefined;

  /** `since` is when it began, in epoch ms. */
  constructor(
    private readonly session: Session,
    readonly since = Date.now(),
  ) {
    session.work?.documents.release();
    this.documents = new Documents(session.policy, since);
    session.work = this;
    this.before = session.latest?.lines ?? [];
  }

  /** Call it before input goes to a frame. From here on, what that and those around it start is this work. */
  async begin(frame: Frame): Promise<void> {
    const { touched } = this.documents;
    const fresh: Frame[] = [];
    for (let each: Frame | undefined = frame; each && !touched.has(each); each = each.owner?.frame) fresh.push(each);
    for (const each of fresh) touched.add(each);
    await Promise.all(fresh.map((each) => each.call('startWork')));
  }

  /** Waits for the work that is worth it, and gives what goes on. With `follows`, all of it is worth it. */
  async settle(signal: AbortSignal, { follows = false, limit = ACTION_WAIT } = {}): Promise<PendingWork[]> {
    const { session, documents } = this;
    const start = Date.now();
    let open: OpenWork[] = [];
    for (let wait = limit, wasStirred = false; ; ) {
      const tab = await session.tab();
      if (tab.dialog) return this.leave([]);
      const top = await tab.top();
      if (limit && (!documents.touched.has(top) || tab.isLeaving?.())) wait = NAVIGATION_WAIT;
      const left = start + wait - MARGIN - Date.now();
      try {
        // The browser holds back calls while a navigation waits for its server.
        const looking = tab.isLeaving?.()
          ? delay(20).then(() => undefined)
          : documents.look(top, Math.min(left, SLICE), follows);
        const stirred = await abortable(within(Math.max(left, 0) + SLICE, looking), signal);
        open = await this.gather(tab, follows);
        const isBusy = open.some(({ awaited }) => awaited);
        // What ends in a frame, or out of the page's sight, may start more in the page.
        if (stirred === false && !isBusy && !wasStirred && !top.gone) return this.leave(open);
        if (left <= 0 && stirred === undefined && !open.length)
          open = [{ kind: 'task', ms: Date.now() - start, awaited: true }];
        if (left <= 0) return this.leave(open);
        wasStirred = isBusy && !documents.findings.get(top)?.open.some(({ awaited }) => awaited);
      } catch (error) {
        // A popup that closes itself ends here too. A crash is the browser's to report.
        if (!hasCode(error, 'navigated', 'dialog', 'gone')) throw error;
        await delay(10);
        const loss = hasCode(error, 'gone') && session.browser.takeLoss?.();
        if (loss) throw loss;
        if (left <= 0) return this.leave([{ kind: 'document', ms: Date.now() - this.since, awaited: true }]);
      }
    }
  }

  /** What has come of the work since the last call. A request is given again once it has its answer. */
  takeEvidence(): Evidence | undefined {
    const { findings, url: page, copied: text } = this.documents;
    const all = [...findings.values()];
    const isNew = (key: unknown): boolean => !this.told.has(key) && Boolean(this.told.add(key));
    const shown = all.some(({ changed, loaded }) => changed || loaded);
    const sure = [...this.requests.values()].filter((each) => !each.doubtful && isSameSite(each.url, page));
    const requests = [...this.requests].flatMap(([key, request]) => {
      const { method, url, status, error, doubtful } = request;
      // A failure abroad beside the site's own requests is a tracker's, and so is one that has been failing anyway.
      const isAside = isSameSite(url, page) ? doubtful && (shown || sure.length) : doubtful || sure.length;
      const told = error ? this.toldBroken : this.told;
      if ((hasFailed(request) && isAside) || told.has(key)) return [];
      if (status || error) told.add(key);
      return { method, path: pathOf(url, page), status, error };
    });
    const errors = all.flatMap(({ errors, loaded }) => (loaded ? [] : errors)).filter((text) => isNew(`error ${text}`));
    const messages = this.messages(all.flatMap(({ vanished }) => vanished)).filter((text) => isNew(`text ${text}`));
    const copied = text && isNew(`copied ${text}`) ? text : undefined;
    if (copied) this.session.clipboard = copied === MASK ? undefined : copied;
    const evidence = {
      requests,
      messages,
      errors,
      ...(copied && { copied: shorten(this.session.mask(copied), LONGEST_COPY) }),
    };
    return requests.length || errors.length || messages.length || copied ? evidence : undefined;
  }

  /** Of the texts that went, those that were not there before, and of a text that counted up, the last. */
  private messages(vanished: string[]): string[] {
    if (!vanished.length) return [];
    const shapeOf = (text: string): string => text.replace(/\d+/g, '#').replace(/[\s|*]/g, '');
    const shown = (this.tab && this.session.seen.get(this.tab)?.lines) ?? [];
    const before = shapeOf([...this.before, ...shown].map(plainText).join(''));
    const texts = [...new Map(vanished.map((text) => [shapeOf(text), squeeze(text)]))];
    return texts.flatMap(([shape, text]) => {
      const isPart = texts.some(([other]) => other !== shape && other.includes(shape));
      return isPart || before.includes(shapeOf(this.session.mask(text))) ? [] : text;
    });
  }

  /** What the documents and the driver have open. */
  private async gather(tab: Tab, follows: boolean): Promise<OpenWork[]> {
    const { documents } = this;
    const live = [...documents.findings].filter(([frame]) => frame.tab === tab && !frame.gone);
    const isSilent = !live.some(([, { changed, loaded }]) => changed || loaded);
    const network = tab.requests?.(this.since, [...documents.touched]);
    const { own, open } = network
      ? (await import('./network')).joinNetwork(documents, network, { isSilent, follows, longest: ACTION_WAIT })
      : { own: new Map([...documents.requests].filter(([, request]) => request.own)), open: [] };
    [this.requests, this.tab] = [own, tab];
    const isLoading = (tab.isLeaving?.() || tab.isLoading(this.since)) && !open.some(({ kind }) => kind === 'document');
    if (isLoading) open.push({ kind: 'document', ms: Date.now() - this.since, awaited: true });
    const asked = live.reduce((sum, [, { downloads }]) => sum + downloads, 0);
    // One that is running has a notice of its own, so only `wait` stays for it.
    const download = asked || follows ? await this.session.browser.openDownload?.(this.since, asked) : undefined;
    if (download === 'asked' || (download && follows))
      open.push({ kind: 'download', ms: Date.now() - this.since, awaited: true });
    return [...open, ...live.flatMap(([, found]) => found.open), ...documents.unknown(follows)];
  }

  /** Keeps the few that say most: requests first, and each thing once. */
  private leave(open: OpenWork[]): PendingWork[] {
    const pending = open
      .toSorted((a, b) => Number(Boolean(b.request)) - Number(Boolean(a.request)) || b.ms - a.ms)
      .map(({ kind, request, ms }) => ({
        kind,
        ...(request && { what: `${request.method} ${pathOf(request.url, this.documents.url)}` }),
        ms: Math.round(ms),
      }));
    const nameOf = ({ kind, what }: PendingWork): string => what ?? kind;
    this.pending = pending
      .filter((each, at) => pending.findIndex((other) => nameOf(other) === nameOf(each)) === at)
      .slice(0, MOST_PENDING);
    return this.pending;
  }
}
