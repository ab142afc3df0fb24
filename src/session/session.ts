import type { Browser, BrowserEvent, Frame, Tab } from '../drivers/types';
import type { Box } from '../page/dom/geometry';
import { Policy } from '../policy/policy';
import type { Rules } from '../policy/types';
import { type ElementName, formatName } from '../snapshot/format';
import { ignoring, PagehandError } from '../utils/errors';
import type { PdfText, VisionOptions } from '../vision/types';
import type { Capture } from './capture';
import type { TextFile } from './reply';
import type { SessionState } from './state';
import { type Handle, UidTable } from './uids';
import type { Work } from './work';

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
  /** Gives the text of a PDF's bytes, or of a local one. Without it a PDF is said to be unread. */
  readPdf?: ((source: Uint8Array | URL) => Promise<PdfText>) | undefined;
  /** What an earlier session saved, for one that goes on from it. */
  state?: SessionState | undefined;
}

/** An element that a UID was found to stand for. */
export interface ResolvedElement extends Handle {
  element: ElementName;
  /** As a reply names it: `[12:button Pay]`. */
  label: string;
}

/** What the model was last shown of a tab, which changes are reported against. */
export interface Seen {
  top: Frame;
  url: string;
  lines: readonly string[];
  tools: readonly string[];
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
  readonly uids = new UidTable();
  snapshots = 0;
  readonly seen = new WeakMap<Tab, Seen>();
  /** The last plain reading of a whole page, shown or not. */
  latest: Capture | undefined;
  /** What the last action or navigation started. */
  work: Work | undefined;
  reading: Reading | undefined;
  shot: Shot | undefined;
  /** What an action copied last, for a page that reads the clipboard on a paste. */
  clipboard: string | undefined;
  /** What the browser did that no reply has told of. It outlasts a call that was cancelled. */
  readonly untold: BrowserEvent[] = [];

  constructor(
    readonly browser: Browser,
    readonly options: SessionOptions = {},
  ) {
    this.restore(options.state);
    this.policy = new Policy(options.rules);
    if (this.policy.filter) browser.restrict?.(this.policy.filter);
  }

  /** For any text from a page, before it is searched or cut. */
  readonly mask = (text: string): string => this.policy.secrets.mask(text);

  /** What the browser did since this was last asked. */
  async takeEvents(): Promise<BrowserEvent[]> {
    const events = await this.browser.takeEvents();
    this.untold.push(...events);
    return events;
  }

  save(): SessionState {
    return { nextUid: this.uids.next };
  }

  restore(state: SessionState | undefined): void {
    this.uids.next = Math.max(this.uids.next, state?.nextUid ?? 1);
  }

  async url(): Promise<string> {
    return this.mask((await this.browser.tabs()).find(({ current }) => current)?.url ?? '');
  }

  /** Makes a reading the one that changes are reported against. */
  remember({ top, url, lines, tools }: Capture): void {
    this.seen.set(top.tab, { top, url, lines, tools });
  }

  async tab(): Promise<Tab> {
    const tab = await this.browser.current();
    if (this.policy.filter) tab.restrict?.(this.policy.filter);
    return tab;
  }

  /** Finds a UID's element, or throws the reason why it can no longer be trusted. */
  async resolve(uid: number): Promise<ResolvedElement> {
    if (uid < 1 || uid >= this.uids.next) {
      throw new PagehandError('stale', `There is no UID ${uid}. Use one from a snapshot or a search.`);
    }
    const tab = await this.tab();
    const found = this.uids.find(uid);
    const frame = found?.frame;
    if (frame && !frame.gone && frame.tab !== tab) {
      const open = (await this.browser.tabs()).some(({ id }) => id === frame.tab.id);
      if (open)
        throw new PagehandError(
          'stale',
          `UID ${uid} is in tab ${frame.tab.id}, and tab ${tab.id} is current. Select that tab first.`,
        );
    }
    const checked =
      found?.frame.tab === tab &&
      (await found.frame.call('check', found.handle, this.uids.lastShown(found)).catch(ignoring('navigated')));
    if (!checked) {
      throw new PagehandError('stale', `UID ${uid} belongs to an earlier page. Use the UIDs of the latest snapshot.`, {
        reason: { kind: 'gone' },
      });
    }
    const { role, name, stale, now } = checked;
    const element = { uid, role, name: this.mask(name) };
    const label = formatName(element);
    if (!stale) return { ...found, element, label };
    const lines = this.uids.translate(found.frame, now?.lines ?? []).map(this.mask);
    // The refusal shows what is there now.
    this.uids.markShown(lines, new Map(this.uids.wordings(found.frame, now?.relabelled ?? {})));
    const advice = lines.length ? '' : ' Use a UID from the latest snapshot.';
    throw new PagehandError('stale', `${label} ${PROBLEMS[stale]}${advice}`, { reason: { kind: stale, now: lines } });
  }

  /** Names a node that a page method held, giving it a UID if it has none. The page itself has no name. */
  async describe({ frame, handle }: Handle, widely = false): Promise<ElementName | undefined> {
    return this.adopt(frame, await frame.call('describe', handle, widely));
  }

  /** An element that a document named by its key, with its UID. */
  adopt(frame: Frame, named: ElementName | null): ElementName | undefined {
    return named ? { ...named, uid: this.uids.uidOf(frame, named.uid), name: this.mask(named.name) } : undefined;
  }
}
