import type { Browser, Frame, Tab } from '../drivers/types';
import type { Box } from '../page/dom/geometry';
import { Policy } from '../policy/policy';
import type { Rules } from '../policy/types';
import { fence } from '../snapshot/format';
import { hasCode, PagehandError } from '../utils/errors';
import type { VisionOptions } from '../vision/types';

export interface TextFile {
  name: string;
  text: string;
}

export interface SessionOptions {
  /** Where snapshots come from: the in-page walk, or Chrome's accessibility tree. */
  source?: 'dom' | 'ax' | undefined;
  /** Checks a path that the model wants to upload, and gives the file's real path. Without it uploads are refused. */
  resolveFile?: ((path: string) => Promise<string>) | undefined;
  /** What the user allows: sites, secrets, read-only. */
  rules?: Rules | undefined;

  /** How images are recognised. Without a model their text is read. */
  vision?: VisionOptions | undefined;
  /** Keeps an extraction that is too large for a reply, and says where it is. Without it such a reply is only cut. */
  saveFile?: ((file: TextFile) => Promise<string>) | undefined;
  /** For a session that goes on from an earlier one, whose UIDs must not be given out again. */
  firstUid?: number | undefined;
}

/** An element that a UID was found to stand for. */
export interface ResolvedElement {
  frame: Frame;
  uid: number;
  role: string;
  /** As a reply names it: `[12:button Pay]`. */
  label: string;
}

/** What the model was last shown of a tab, which changes are reported against. */
export interface Seen {
  top: Frame;
  url: string;
  lines: readonly string[];
}

/** The latest screenshot, for `at` without a target. */
export interface Shot {
  top: Frame;
  /** In CSS pixels of the document. */
  clip: Box;
  /** Pixels of the image to one CSS pixel. */
  scale: number;
}

/** How far a page that did not fit has been read. Rows are counted from 0. */
export interface Reading {
  top: Frame;
  /** Where the first part began. What lies before it is read last. */
  start: number;
  /** The row that `from` was told to go on with, and its text, to find it again if the page has shifted. */
  next: number;
  text: string;
}

const PROBLEMS = {
  gone: 'is no longer on the page.',
  replaced: 'now stands for something else.',
  relabelled: 'has changed since it was shown.',
};

/** One user's state over a browser: its UIDs, and what it has been shown. */
export class Session {
  readonly policy: Policy;
  nextUid: number;
  snapshots = 0;
  /** How many actions were begun, for a session that may be unloaded in the middle of a batch. */
  actions = 0;
  readonly seen = new WeakMap<Tab, Seen>();
  reading: Reading | undefined;
  shot: Shot | undefined;
  private ranges: { start: number; end: number; frame: Frame }[] = [];
  /** Frames that may have given out UIDs, from this one on, in a call that we stopped waiting for. */
  private readonly unheard = new WeakMap<Frame, number>();

  constructor(
    readonly browser: Browser,
    readonly options: SessionOptions = {},
  ) {
    this.nextUid = options.firstUid ?? 1;
    this.policy = new Policy(options.rules);
    if (this.policy.filter) browser.restrict?.(this.policy.filter);
  }

  async tab(): Promise<Tab> {
    const tab = await this.browser.current();
    if (this.policy.filter) tab.restrict?.(this.policy.filter);
    return tab;
  }

  /** Runs a page method that may give out UIDs, and notes that they belong to `frame`. One at a time. */
  async allocate<Result extends { nextUid: number }>(
    frame: Frame,
    work: (nextUid: number) => Promise<Result>,
  ): Promise<Result> {
    const unheard = this.unheard.get(frame);
    if (unheard) await frame.call('forgetFrom', unheard);
    const start = this.nextUid;
    this.unheard.set(frame, start);
    const result = await work(start);
    this.unheard.delete(frame);
    if (result.nextUid <= start) return result;
    this.nextUid = result.nextUid;
    const last = this.ranges.at(-1);
    if (last?.frame === frame) last.end = result.nextUid;
    else this.ranges = [...this.ranges.filter((range) => !range.frame.gone), { start, end: result.nextUid, frame }];
    return result;
  }

  frameOf(uid: number): Frame | undefined {
    return this.ranges.find(({ start, end }) => uid >= start && uid < end)?.frame;
  }

  /** Finds a UID's element, or throws the reason why it can no longer be trusted. */
  async resolve(uid: number): Promise<ResolvedElement> {
    if (uid < 1 || uid >= this.nextUid) {
      throw new PagehandError('stale', `There is no UID ${uid}. Use one from take_snapshot or search_page.`);
    }
    const tab = await this.tab();
    const frame = this.frameOf(uid);
    if (frame && !frame.gone && frame.tab !== tab) {
      const open = (await this.browser.tabs()).some(({ id }) => id === frame.tab.id);
      if (open)
        throw new PagehandError(
          'stale',
          `UID ${uid} is in tab ${frame.tab.id}, and tab ${tab.id} is current. Select it with tabs first.`,
        );
    }
    const checked =
      frame?.tab === tab
        ? await this.allocate(frame, (next) => frame.call('check', uid, next)).catch(unlessNavigated)
        : undefined;
    if (!frame || !checked) {
      throw new PagehandError('stale', `UID ${uid} belongs to an earlier page. Use the UIDs of the latest snapshot.`);
    }
    const { label, role, stale, now } = checked;
    if (!stale) return { frame, uid, role, label };
    const instead = now?.length ? `There now:\n${fence('now', now)}` : 'Use a UID from the latest snapshot.';
    throw new PagehandError('stale', `${label} ${PROBLEMS[stale]} ${instead}`);
  }

  /** Names a node that a page method held, giving it a UID if it has none. */
  async describe(frame: Frame, handle: number, widely = false): Promise<string> {
    return (await this.allocate(frame, (next) => frame.call('describe', handle, widely, next))).label;
  }
}

/** For `catch`: a document that is gone gives undefined. */
export function unlessNavigated(error: unknown): undefined {
  if (!hasCode(error, 'navigated')) throw error;
}
