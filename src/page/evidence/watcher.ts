import { isOrnament, LONGEST_ANIMATION, nextFrame, sleep, timeToMove } from '../act/timing';
import { isRunningCommand } from '../adapters/xterm';
import { ask } from '../dom/channel';
import { dom } from '../dom/native';
import { navigationOf } from '../dom/navigation';
import type { Win } from '../dom/tree';
import type { Cause, Job, JobKind, PageRequest, WorkReport } from '../main-world/work/report';
import { DisplayLog } from './display-log';
import { type Circumstances, PATIENCE, type Weight, weigh, weighAnimation, weighAtLoad } from './weigh';

/** Which work is meant. */
export interface Watch {
  /** The same for as long as it is the same action's. */
  id: number;
  /** When that began, and when this was asked, by the caller's clock. */
  since: number;
  now: number;
  /** No input went to this document, so only what another one told it counts. */
  aside: boolean;
  /** Wait for what would otherwise only be named. */
  follows: boolean;
}

export interface OpenWork {
  kind: JobKind | 'document' | 'animation' | 'command' | 'download';
  request?: Pick<PageRequest, 'method' | 'url'> | undefined;
  ms: number;
  /** The reply should wait for it, not only name it. */
  awaited: boolean;
}

export interface SeenRequest extends Pick<PageRequest, 'id' | 'method' | 'url' | 'status' | 'error'> {
  /** False for what the page does anyway. */
  own: boolean;
  /** It may be the action's, or its address was failing before, so its failure proves little. */
  doubtful: boolean;
}

export interface Findings {
  open: OpenWork[];
  requests: SeenRequest[];
  errors: string[];
  /** Texts that were shown and are not now. */
  vanished: string[];
  /** The document itself is new. */
  loaded: boolean;
  /** The work has changed something in it. */
  changed: boolean;
  /** How many files it has asked for by a link's `download`. Only the browser knows what came of them. */
  downloads: number;
}

/** Images and trackers can hold up the load event long after the page is usable. */
const LOAD_GRACE = 1500;
const LONGEST_REFRESH = 15;
const BRISK = 250;
const LOOK_BACK = 2000;
const LONGEST_PUSH = 5000;
const NO_REPORT: WorkReport = { jobs: {}, requests: {}, errors: {}, listening: false, pushedAt: 0 };

const isWrite = ({ method }: PageRequest): boolean => method !== 'GET' && method !== 'HEAD';

/** Follows the work that an action or a page load started in one document. */
export class WorkWatcher {
  private id: number | undefined;
  private since = Number.NaN;
  /** As far back as a report must reach. */
  private floor = 0;
  private log: DisplayLog | undefined;
  private earlier = new WeakSet<Animation>();
  /** The writes that were open at the last look. They outlive their action, as their answer matters most. */
  private writes = new Map<number, number>();
  private readonly own = new Set<number>();
  private downloads: NavigateEvent[] = [];

  /** Shadow roots keep their own animations and changes, so `roots` gives the ones that are known. */
  constructor(
    private readonly win: Win,
    private readonly roots: () => ShadowRoot[],
    private readonly screen: (text: string) => string,
  ) {}

  start(ago = 0): void {
    this.stop();
    this.id = undefined;
    this.own.clear();
    this.downloads = [];
    navigationOf(this.win)?.addEventListener('navigate', this.noteDownload);
    this.since = this.win.performance.now() - ago;
    // The driver's list of requests begins a little earlier, and each on it must be accounted for.
    this.floor = Math.min(this.since - LOOK_BACK, ...this.writes.values());
    // A document that is still being built has no messages, and many changes.
    if (this.since > 0) this.log = new DisplayLog(this.win, this.since, this.roots());
    this.earlier = new WeakSet(ago ? [] : this.animations());
  }

  /** Waits up to `ms` for the work that is worth it. */
  async wait(watch: Watch, ms: number): Promise<Findings> {
    // The caller's clock may be another machine's, so it is trusted only for the time that the call took to get here.
    const ago = watch.now - watch.since + Math.max(0, Math.min(Date.now() - watch.now, 1000)) + 2;
    if (Number.isNaN(this.since) || (this.id ?? watch.id) !== watch.id) this.start(ago);
    const isFirst = this.id === undefined;
    this.id = watch.id;
    const deadline = Date.now() + ms;
    const isBusy = ({ open }: Pick<Findings, 'open'>): boolean => open.some(({ awaited }) => awaited);
    let found = this.look(watch);
    // The browser reports an unhandled rejection a task later, so even a frame that has been drawn is followed by one.
    let drawn = isFirst && !isBusy(found) ? this.log?.drawn?.then(() => sleep(this.win, 0)) : undefined;
    // What ends in one frame may start more in the next. A frame that nothing has stirred costs no time.
    for (let again = isBusy(found) || !watch.aside; again; drawn = undefined) {
      const wasBusy = isBusy(found);
      // A slow machine that is asked for frame after frame is never idle, and some work waits until it is.
      const isLong = wasBusy && this.win.performance.now() - this.since > BRISK;
      await (drawn ?? (isLong ? sleep(this.win, 25) : nextFrame(this.win)));
      found = this.look(watch);
      again = (wasBusy || isBusy(found)) && Date.now() < deadline;
    }
    return { ...found, vanished: this.log?.vanished().map(this.screen) ?? [] };
  }

  /** Whether another window has sent a message since the last look that may be the work's. */
  heardSinceLook(): boolean {
    const { heard } = this.report();
    return Boolean(heard && this.log && heard.at >= this.log.lookedAt && heard.cause.at >= this.since);
  }

  /** The work is over, and what it did must not pass for a routine of the page's. */
  stop(): void {
    if (this.log) ask(this.win.document, `forget ${this.since} ${this.log.lookedAt + 200}`);
    this.log?.stop();
    this.log = undefined;
    navigationOf(this.win)?.removeEventListener('navigate', this.noteDownload);
  }

  private readonly noteDownload = (event: NavigateEvent): void => {
    if (event.downloadRequest !== null) this.downloads.push(event);
  };

  private report(): WorkReport {
    return JSON.parse(ask(this.win.document, `work ${this.floor}`) ?? 'null') ?? NO_REPORT;
  }

  private look({ aside, follows }: Watch): Omit<Findings, 'vanished'> {
    const { since, log, writes } = this;
    const report = this.report();
    const now = this.win.performance.now();
    if (log) log.lookedAt = now;
    const loaded = since <= 0;
    const owns = ({ at, kind }: Cause): boolean => at >= since && (loaded || !aside || kind === 'message');
    // A routine may carry what the action left for it, as an outbox does.
    const isSuspect = ({ at, novel, beacon }: PageRequest): boolean => novel && !beacon && !aside && at >= since;

    const all = Object.values(report.requests);
    for (const request of all) {
      if ((owns(request.cause) && !request.beacon) || writes.has(request.id)) this.own.add(request.id);
    }
    const own = all.filter(({ id }) => this.own.has(id));
    this.writes = new Map(
      own.flatMap((each) => (isWrite(each) && !each.endedAt && !loaded ? [[each.id, each.at]] : [])),
    );

    let busy: boolean | undefined;
    const isBusy = (): boolean => {
      busy ??= log?.busy ?? false;
      return busy;
    };
    const circumstances: Circumstances = {
      now,
      follows,
      progressing: log?.progressing ?? false,
      activeAt: Math.max(since, log?.textAt ?? 0, own.at(-1)?.at ?? 0),
      get busy() {
        return isBusy();
      },
      get unanswered() {
        return !log?.textAt || isBusy();
      },
      get silent() {
        return !log?.changedAt || isBusy();
      },
    };
    const weightOf = (job: Job): Weight => {
      const { request, kind, cause, at, lifetime } = job;
      if (lifetime && now - at > lifetime) return;
      if (owns(cause)) return loaded ? weighAtLoad(job, circumstances) : weigh(job, circumstances);
      if (kind !== 'request' || !request) return;
      if (writes.has(request.id)) return 'name';
      if (isSuspect(request)) return now - at < PATIENCE ? 'await' : isWrite(request) ? 'name' : undefined;
    };
    const open: OpenWork[] = [];
    const add = (weight: Weight, kind: OpenWork['kind'], at: number, request?: PageRequest): void => {
      const named = request && { method: request.method, url: request.url };
      if (weight) open.push({ kind, request: named, ms: now - at, awaited: follows || weight === 'await' });
    };
    for (const job of Object.values(report.jobs))
      add(weightOf(job), job.kind, job.kind === 'request' ? job.at : job.loopAt, job.request);

    // The answer to a write may be pushed over a connection that was open before.
    const { endedAt = 0, status, error } = own.findLast(isWrite) ?? {};
    const isHeld = ({ kind, at }: Job): boolean =>
      at < since && (kind === 'stream' || (kind === 'request' && now - at > PATIENCE));
    if (
      (report.listening || Object.values(report.jobs).some(isHeld)) &&
      !loaded &&
      endedAt &&
      !error &&
      (status ?? 0) < 400 &&
      now - endedAt < LONGEST_PUSH
    ) {
      const isShown = (log?.changedAt ?? 0) >= endedAt && status !== 202 && !isBusy();
      const inDoubt = status === 202 || circumstances.silent;
      const weight = now - endedAt < PATIENCE ? 'await' : inDoubt ? 'name' : undefined;
      if (report.pushedAt < since && !isShown) add(weight, 'socket', endedAt);
    }
    if (!aside || loaded) add(this.weighDocument(now), 'document', Math.max(since, 0));
    if (!aside && !loaded && isRunningCommand(this.win.document)) add('await', 'command', since);
    const started = aside
      ? []
      : this.animations().filter((each) => !this.earlier.has(each) && !(loaded && isOrnament(each)));
    const left = Math.min(...started.map(timeToMove));
    if (left <= LONGEST_ANIMATION) add('await', 'animation', now);
    else if (!loaded && left < Infinity) add(weighAnimation(left, circumstances), 'animation', now);

    const requests = all.map((request): SeenRequest => {
      const { id, method, url, status, error, failingSince = since } = request;
      const mayBe = isSuspect(request) && isWrite(request);
      const isOwn = this.own.has(id);
      return { id, method, url, status, error, own: isOwn || mayBe, doubtful: !isOwn || failingSince < since };
    });
    const errors = Object.values(report.errors).filter(
      ({ at, cause, novel }) => at >= since && (owns(cause) || (novel && !aside)),
    );
    return {
      open,
      requests,
      errors: errors.map(({ text }) => this.screen(text)),
      loaded,
      changed: Boolean(log?.changedAt),
      downloads: this.downloads.filter(({ defaultPrevented }) => !defaultPrevented).length,
    };
  }

  private weighDocument(now: number): Weight {
    const { document, performance } = this.win;
    const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    const parsed = load?.domContentLoadedEventEnd;
    if (dom(document).readyState !== 'complete' && (!parsed || now - parsed < LOAD_GRACE)) return 'await';
    const refresh = dom(document).head?.querySelector<HTMLMetaElement>('meta[http-equiv=refresh i]');
    const left = Number.parseFloat(refresh?.content ?? '') - (now - (load?.loadEventEnd || now)) / 1000;
    return left > -1 && left < LONGEST_REFRESH ? (left * 1000 < PATIENCE ? 'await' : 'name') : undefined;
  }

  private animations(): Animation[] {
    return [this.win.document, ...this.roots()].flatMap((root) => dom(root).getAnimations());
  }
}
