import type { Frame, Tab } from '../drivers/types';
import type { Findings, OpenWork } from '../page/evidence/watcher';
import { MASK } from '../page/read/privacy';
import { plainText, shorten, squeeze } from '../snapshot/format';
import { hasCode } from '../utils/errors';
import { abortable, delay, within } from '../utils/waiting';
import type { Evidence, PendingWork } from './reply';
import { hasFailed, isSameSite, type Joined, joinRequests, pathOf, type Told } from './requests';
import type { Session } from './session';

const ACTION_WAIT = 3000;
export const NAVIGATION_WAIT = 10_000;
/** Left of each wait for reading the page afterwards. */
const MARGIN = 300;
const SLICE = 400;
/** For a frame that the action did not touch. An advertisement that is stuck is no reason to wait. */
const FRAME_WAIT = 250;
const MOST_FRAMES = 16;
/** As long as a reply waits for what the page has not said that it needs. */
const PATIENCE = 1200;
const RELOADS = 2;
const MOST_PENDING = 3;
const LONGEST_COPY = 2000;

let ids = 0;

/**
 * The work that one action or navigation starts, in all the documents of the current tab. It lasts until the next
 * begins, so that `wait` follows the same work.
 */
export class Work {
  /** What was still going on when the last wait ended. */
  pending: PendingWork[] = [];
  private readonly id = ++ids;
  /** The documents that were given input. */
  private readonly touched = new Set<Frame>();
  private readonly findings = new Map<Frame, Findings>();
  private readonly seen = new Map<string, Told>();
  private readonly numbers = new Map<Frame, number>();
  private requests: Joined['own'] = new Map();
  private readonly told = new Set<unknown>();
  private readonly before: readonly string[];
  private readonly loads = new Map<Frame, string>();
  private tab: Tab | undefined;
  private url = '';
  private toldAt = 0;
  private copied: string | undefined;

  /** `since` is when it began, in epoch ms. */
  constructor(
    private readonly session: Session,
    readonly since = Date.now(),
  ) {
    session.work?.end();
    session.work = this;
    this.before = session.latest?.lines ?? [];
  }

  /** Call it before input goes to a frame. From here on, what that and those around it start is this work. */
  async begin(frame: Frame): Promise<void> {
    const fresh: Frame[] = [];
    for (let each: Frame | undefined = frame; each && !this.touched.has(each); each = each.owner?.frame)
      fresh.push(each);
    for (const each of fresh) this.touched.add(each);
    await Promise.all(fresh.map((each) => each.call('startWork')));
  }

  /** Waits for the work that is worth it, and gives what goes on. With `follows`, all of it is worth it. */
  async settle(signal: AbortSignal, { follows = false, limit = ACTION_WAIT } = {}): Promise<PendingWork[]> {
    const { session, touched } = this;
    const start = Date.now();
    let open: OpenWork[] = [];
    for (let wait = limit, wasStirred = false; ; ) {
      const tab = await session.tab();
      if (tab.dialog) return this.leave([]);
      const top = await tab.top();
      if (limit && (!touched.has(top) || tab.isLeaving?.())) wait = NAVIGATION_WAIT;
      const left = start + wait - MARGIN - Date.now();
      try {
        // The browser holds back calls while a navigation waits for its server.
        const looking = tab.isLeaving?.()
          ? delay(20).then(() => undefined)
          : this.round(top, Math.min(left, SLICE), follows);
        const stirred = await abortable(within(Math.max(left, 0) + SLICE, looking), signal);
        open = this.gather(tab, follows);
        const isBusy = open.some(({ awaited }) => awaited);
        // What ends in a frame, or out of the page's sight, may start more in the page.
        if (stirred === false && !isBusy && !wasStirred && !top.gone) return this.leave(open);
        if (left <= 0 && stirred === undefined && !open.length)
          open = [{ kind: 'task', ms: Date.now() - start, awaited: true }];
        if (left <= 0) return this.leave(open);
        wasStirred = isBusy && !this.findings.get(top)?.open.some(({ awaited }) => awaited);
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
    const all = [...this.findings.values()];
    const isNew = (key: unknown): boolean => !this.told.has(key) && Boolean(this.told.add(key));
    const shown = all.some(({ changed, loaded }) => changed || loaded);
    const sure = [...this.requests.values()].filter((each) => !each.doubtful && isSameSite(each.url, this.url));
    const requests = [...this.requests].flatMap(([key, request]) => {
      const { method, url, status, error, doubtful } = request;
      // A failure abroad beside the site's own requests is a tracker's, and so is one that has been failing anyway.
      const isAside = isSameSite(url, this.url) ? doubtful && (shown || sure.length) : doubtful || sure.length;
      if ((hasFailed(request) && isAside) || this.told.has(key)) return [];
      if (status || error) this.told.add(key);
      return { method, path: pathOf(url, this.url), status, error };
    });
    const errors = all.flatMap(({ errors, loaded }) => (loaded ? [] : errors)).filter((text) => isNew(`error ${text}`));
    const messages = this.messages(all.flatMap(({ vanished }) => vanished)).filter((text) => isNew(`text ${text}`));
    const copied = this.copied && isNew(`copied ${this.copied}`) ? this.copied : undefined;
    if (copied) this.session.clipboard = copied === MASK ? undefined : copied;
    const evidence = {
      requests,
      messages,
      errors,
      ...(copied && { copied: shorten(this.session.mask(copied), LONGEST_COPY) }),
    };
    return requests.length || errors.length || messages.length || copied ? evidence : undefined;
  }

  /** Lets the documents stop watching. */
  end(): void {
    for (const frame of new Set([...this.touched, ...this.findings.keys()]))
      if (!frame.gone) frame.call('stopWork').catch(() => undefined);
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

  /** Looks in each document. Gives whether one but the top had work to do. */
  private async round(top: Frame, ms: number, follows: boolean): Promise<boolean> {
    let stirred = false;
    let count = 0;
    const visit = async (frame: Frame, shown: boolean): Promise<void> => {
      const aside = Boolean(frame.owner) && !this.touched.has(frame);
      const watch = { id: this.id, since: this.since, now: Date.now(), aside, follows };
      const asked = frame.call('settle', watch, aside ? 0 : ms);
      const result = aside
        ? await within(
            FRAME_WAIT,
            asked.catch(() => undefined),
          )
        : await asked;
      if (!result) return;
      const { frames, url, copied, ...found } = result;
      if (copied && !aside) this.copied = copied;
      if (!frame.owner) [this.url, this.toldAt] = [url, Date.now()];
      // A frame that nobody sees, and that has only just loaded, is a tracker's or an advertisement's.
      // So is one that goes on loading itself anew.
      if (aside && found.loaded && (!shown || this.documentsAt(url) >= RELOADS)) return;
      if (aside && found.loaded) this.loads.set(frame, url);
      stirred ||= Boolean(frame.owner) && found.open.some(({ awaited }) => awaited);
      this.note(frame, found);
      const children = frames.map(async ({ token, shown }) => {
        if (++count > MOST_FRAMES) return;
        const child = await within(
          FRAME_WAIT,
          frame.child(token).catch(() => ''),
        );
        if (
          typeof child === 'object' &&
          !this.touched.has(child) &&
          !(await within(FRAME_WAIT, this.isOffLimits(child)))
        )
          await visit(child, shown);
      });
      await Promise.all(children);
    };
    const inner = [...this.touched].filter((frame) => frame.owner && frame.tab === top.tab && !frame.gone);
    await Promise.all([top, ...inner].map((frame) => visit(frame, true)));
    return stirred;
  }

  private documentsAt(url: string): number {
    return [...this.loads].filter(([frame, address]) => frame.gone && address === url).length;
  }

  private async isOffLimits(frame: Frame): Promise<boolean> {
    return Boolean(await this.session.policy.refusalOf(frame).catch(() => true));
  }

  private note(frame: Frame, found: Findings): void {
    if (!this.numbers.has(frame)) this.numbers.set(frame, this.numbers.size);
    this.findings.set(frame, found);
    for (const request of found.requests)
      this.seen.set(`${this.numbers.get(frame)} ${request.id}`, { ...request, frame });
  }

  /** What the documents and the driver have open. */
  private gather(tab: Tab, follows: boolean): OpenWork[] {
    const now = Date.now();
    const live = [...this.findings].filter(([frame]) => frame.tab === tab && !frame.gone);
    const network = tab.requests?.(this.since, [...this.touched]) ?? [];
    const { own, unseen } = joinRequests(this.seen, network, this.toldAt);
    [this.requests, this.tab] = [own, tab];
    const isSilent = !live.some(([, { changed, loaded }]) => changed || loaded);
    const open = unseen.flatMap((request): OpenWork | [] => {
      const { kind, at } = request;
      if (!request.open || (kind === 'picture' && !(isSilent && isSameSite(request.url, this.url)))) return [];
      if (kind === 'refresh') return { kind: 'document', ms: now - at, awaited: follows };
      if (kind === 'message') return now - at < PATIENCE ? { kind: 'socket', ms: now - at, awaited: true } : [];
      const awaited = follows || kind === 'document' || now - at < ACTION_WAIT;
      return { kind: kind === 'document' ? kind : 'request', request, ms: now - at, awaited };
    });
    const isLoading = (tab.isLeaving?.() || tab.isLoading(this.since)) && !open.some(({ kind }) => kind === 'document');
    if (isLoading) open.push({ kind: 'document', ms: now - this.since, awaited: true });
    return [...open, ...live.flatMap(([, found]) => found.open)];
  }

  /** Keeps the few that say most: requests first, and each thing once. */
  private leave(open: OpenWork[]): PendingWork[] {
    const pending = open
      .toSorted((a, b) => Number(Boolean(b.request)) - Number(Boolean(a.request)) || b.ms - a.ms)
      .map(({ kind, request, ms }) => ({
        kind,
        ...(request && { what: `${request.method} ${pathOf(request.url, this.url)}` }),
        ms: Math.round(ms),
      }));
    const nameOf = ({ kind, what }: PendingWork): string => what ?? kind;
    this.pending = pending
      .filter((each, at) => pending.findIndex((other) => nameOf(other) === nameOf(each)) === at)
      .slice(0, MOST_PENDING);
    return this.pending;
  }
}
