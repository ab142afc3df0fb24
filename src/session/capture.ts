import type { Frame } from '../drivers/types';
import type { FrameLines, ReadOptions, Span, Wording } from '../snapshot/lines';
import { pageToolLines } from '../snapshot/page-tools';
import { hasCode, PagehandError } from '../utils/errors';
import { delay, within } from '../utils/waiting';
import type { Session } from './session';

/** `focus` is a UID. */
export type CaptureOptions = ReadOptions;

/** A stretch of a capture's lines that came from one frame. */
interface Run {
  frame: Frame;
  start: number;
  /** The first line's number in its own frame. */
  offset: number;
  /** The capture's line that stands for the frame, unless it is the top one. */
  holder: number | undefined;
}

const MOST_FRAMES = 60;
const FRAME_WAIT = 3000;
const ALL_FRAMES_WAIT = 6000;

/** A tab's page as lines, its frames in their places. */
export class Capture {
  title = '';
  url = '';
  readonly lines: string[] = [];
  /** The lines that name the page's WebMCP tools. */
  tools: string[] = [];
  readonly headings: { line: number; level: number }[] = [];
  readonly runOn = new Set<number>();
  /** The lines of the UID that was asked for. */
  focus: Span | undefined;
  /** The limits that cut the reading short, in words. */
  readonly cuts = new Set<string>();
  /** By UID, the elements that have not always read as they do here. */
  readonly relabelled = new Map<number, Wording>();
  /** Their lines come from a file, and stand for nothing in the document. */
  private readonly pdfs = new Set<Frame>();
  private readonly runs: Run[] = [];
  /** Whether a secret's value was replaced by its name. */
  masked = false;
  /** Whether lines far below the screen were passed over. */
  skimmed = false;
  private frames = 0;
  private deadline = 0;

  private constructor(
    private readonly session: Session,
    readonly top: Frame,
    private readonly options: CaptureOptions,
  ) {}

  static async take(session: Session, options: CaptureOptions = {}): Promise<Capture> {
    for (let tries = 1; ; tries++) {
      const capture = new Capture(session, await (await session.tab()).top(), options);
      try {
        await session.policy.checkRead(capture.top);

        const read = await capture.read(capture.top);
        capture.title = session.mask(read.title);
        capture.url = session.mask(read.url);
        capture.deadline = Date.now() + ALL_FRAMES_WAIT;
        await capture.add(capture.top, read, undefined);
        if (read.mayHaveTools) await capture.readTools();
        if (!options.links && !options.hidden && !capture.skimmed) session.latest = capture;
        return capture;
      } catch (error) {
        if (!hasCode(error, 'navigated') || tries === 5) throw error;
        await delay(50 * tries);
      }
    }
  }

  /** The documents that were read. */
  get documents(): Frame[] {
    return [...new Set(this.runs.map(({ frame }) => frame))];
  }

  /** Where a line came from. */
  origin(line: number): { frame: Frame; line: number } {
    const { frame, start, offset } = this.runs.findLast((run) => run.start <= line) as Run;
    return { frame, line: line - start + offset };
  }

  async linesOnScreen(): Promise<Set<number>> {
    const shown = new Set<number>();
    const byFrame = new Map<Frame, number[]>();
    for (const [index, { frame, start, offset, holder }] of this.runs.entries()) {
      if ((holder !== undefined && !shown.has(holder)) || this.pdfs.has(frame)) continue;
      if (!byFrame.has(frame)) byFrame.set(frame, await frame.call('linesOnScreen').catch(() => []));
      const end = this.runs[index + 1]?.start ?? this.lines.length;
      for (const line of byFrame.get(frame) ?? [])
        if (line >= offset && line - offset + start < end) shown.add(line - offset + start);
    }
    return shown;
  }

  /** Gives UIDs to things on some lines, frame by frame. */
  async pin<Item extends { line: number }>(
    items: Item[],
    ask: (frame: Frame, items: Item[]) => Promise<(number | null)[]>,
  ): Promise<Map<Item, number>> {
    const uids = new Map<Item, number>();
    for (const frame of new Set(items.map(({ line }) => this.origin(line).frame))) {
      const own = items.filter(({ line }) => this.origin(line).frame === frame);
      const local = own.map((item) => ({ ...item, line: this.origin(item.line).line }));
      const keys = this.pdfs.has(frame) ? [] : await ask(frame, local);
      for (const [index, item] of own.entries()) {
        const key = keys[index];
        if (key) uids.set(item, this.session.uids.uidOf(frame, key));
      }
    }
    return uids;
  }

  private async readTools(): Promise<void> {
    const { policy, mask } = this.session;
    const tools = (await within(FRAME_WAIT, this.top.call('pageTools'))) ?? [];
    this.tools = pageToolLines(
      tools.filter(({ origin }) => policy.allowsSite(origin)),
      mask,
    );
  }

  private async read(frame: Frame): Promise<FrameLines> {
    const { session, options } = this;
    const focus = options.focus ? session.uids.find(options.focus) : undefined;
    const request = { ...options, focus: focus?.frame === frame ? focus.handle : undefined };
    const read = await (session.options.source === 'ax'
      ? frame.readAccessibilityTree?.(request)
      : frame.call('read', request));
    if (!read) throw new PagehandError('unsupported', 'The ax source needs a debugger. Use the dom source here.');
    if (!read.pdf) return read;
    this.pdfs.add(frame);
    return (await import('./pdf')).pdfLines(session, frame, read);
  }

  /** Before a search or a budget can cut a value into pieces that would not be recognised. */
  private mask(lines: string[]): void {
    const { secrets } = this.session.policy;
    for (const [index, line] of lines.entries()) {
      lines[index] = secrets.mask(line);
      this.masked ||= secrets.any && lines[index] !== line;
    }
  }

  private async add(frame: Frame, read: FrameLines, holder: number | undefined): Promise<void> {
    if (read.cut) this.cuts.add(read.cut);
    this.skimmed ||= Boolean(read.skimmed);
    const { uids } = this.session;
    read.lines = uids.translate(frame, read.lines);
    for (const [uid, wording] of uids.wordings(frame, read.relabelled)) this.relabelled.set(uid, wording);
    this.mask(read.lines);
    await this.askAboutFocus(frame, read);
    const room = Math.max(0, MOST_FRAMES - this.frames);
    this.frames += read.frames.length;
    const wanted = ({ line }: { line: number }, index: number): boolean => index < room || read.focus?.[0] === line;
    const children = read.frames.map((each, index) => (wanted(each, index) ? this.open(frame, each.token) : undefined));
    let offset = 0;
    const copyUpTo = (end: number): void => {
      const start = this.lines.length;
      const moved = (line: number): number => line - offset + start;
      const here = (line: number): boolean => line >= offset && line < end;
      this.runs.push({ frame, start, offset, holder });
      for (let line = offset; line < end; line++) this.lines.push(read.lines[line] as string);
      for (const { line, level } of read.headings) if (here(line)) this.headings.push({ line: moved(line), level });
      for (const line of read.runOn) if (here(line)) this.runOn.add(moved(line));
      if (read.focus && here(read.focus[0])) this.focus = [moved(read.focus[0]), 0];
      offset = end;
    };
    const closeFocus = (): void => {
      if (read.focus && this.focus?.[1] === 0 && read.focus[1] <= offset)
        this.focus[1] = this.lines.length - (offset - read.focus[1]);
    };
    for (const [index, { line }] of read.frames.entries()) {
      copyUpTo(line + 1);
      if (read.focus && read.focus[1] <= line) closeFocus();
      const at = this.lines.length - 1;
      const child = (await children[index]) ?? `over ${MOST_FRAMES} frames; open it by its uid`;
      const inner = typeof child === 'string' ? child : await within(FRAME_WAIT, this.read(child).catch(reason));
      if (typeof inner === 'object') await this.add(child as Frame, inner, at);
      else this.lines[at] += ` (not read: ${inner ?? 'it does not respond'})`;
      closeFocus();
    }
    copyUpTo(read.lines.length);
    closeFocus();
  }

  /** A frame that was asked for by its UID is worth a question to the user, which no time limit must cut short. */
  private async askAboutFocus(frame: Frame, { frames, focus }: FrameLines): Promise<void> {
    const { policy, options } = this.session;
    const asked = options.rules?.consent && frames.find(({ line }) => line === focus?.[0]);
    const child = asked && (await frame.child(asked.token));
    if (typeof child === 'object') await policy.checkRead(child);
  }

  /** A frame that is stuck or still loading must not hold up the page around it. */
  private async open(frame: Frame, token: number): Promise<Frame | string> {
    const opening = async (): Promise<Frame | string> => {
      const child = await frame.child(token);
      if (typeof child === 'string') return child;
      const refusal = await this.session.policy.refusalOf(child);
      if (refusal) return refusal;
      // Frames are read one at a time, so the slow part is done here, for all of them at once.
      if (this.session.options.source !== 'ax') await child.reveal?.();
      return child;
    };
    const wait = Math.max(200, Math.min(FRAME_WAIT, this.deadline - Date.now()));
    return (await within(wait, opening().catch(reason))) ?? 'it does not respond';
  }
}

function reason(error: unknown): string {
  return hasCode(error, 'navigated') ? 'it is loading' : 'it does not respond';
}
