import type { FrameLines, ReadOptions } from '../snapshot/lines';
import type { Passage } from '../snapshot/search';
import { PagehandError } from '../utils/errors';
import { actionMethods } from './act/methods';
import { Settler } from './act/settle';
import { collectHandlers } from './adapters/react';
import { POINT, POINTED } from './dom/channel';
import { type Box, boxOf, intersection, viewportOf } from './dom/geometry';
import { ancestry, closedRoots, elementOf, isElement, isRendered, type Win } from './dom/tree';
import { Editors } from './editors/editors';
import type { createExtras } from './extras';
import { Records } from './identity/records';
import { labelOf, Registry, type Staleness } from './identity/registry';
import { Additions, type Searches } from './read/additions';
import type { AxPart } from './read/adopt';
import { Privacy } from './read/privacy';
import { type Allocated, type PageOptions, Reader } from './read/reader';
import { createSyntheticInput } from './synthetic';
import { cssHover } from './synthetic/hover';

/** What the groups of methods share. */
export interface PageContext {
  win: Win;
  registry: Registry;
  reader: Reader;
  editors: Editors;
  privacy: Privacy;
  /** Aborts when the engine leaves the document. */
  signal: AbortSignal;
  /** The node of a UID or a held number. Throws if it has left the document. */
  node(handle: number): Node;
}

export interface Checked extends Allocated {
  label: string;
  role: string;
  stale?: Staleness;
  /** The lines of what stands in its place. */
  now?: string[];
}

/** All that can be asked of one document. Arguments and results are JSON, so that any driver can carry them. */
export type PageApi = ReturnType<typeof createPageApi>;

export function createPageApi(win: Win, options: PageOptions = {}) {
  const lifetime = new win.AbortController();
  const registry = new Registry(new Records(win, lifetime.signal));
  const editors = new Editors();
  const privacy = new Privacy(win, lifetime.signal);
  const reader = new Reader(win, registry, privacy, editors, options);
  const settler = new Settler(win, () => reader.roots);
  const additions = new Additions(win, lifetime.signal);
  let delegates: WeakRef<Node>[] = [];
  const revealed = new Map<number, WeakRef<Node>>();
  const node = (handle: number): Node => {
    const found = registry.find(handle);
    if (found) return found;
    throw new PagehandError('stale', 'it left the page meanwhile. Take a snapshot to see what is there now.');
  };
  const context: PageContext = { win, registry, reader, editors, privacy, signal: lifetime.signal, node };
  let extras: Record<string, (...args: never[]) => unknown> | undefined;

  return {
    read(options: ReadOptions): FrameLines {
      delegates = delegates.filter((root) => root.deref());
      for (const root of delegates.flatMap((each) => each.deref() ?? [])) {
        if (root.isConnected && isElement(root)) collectHandlers(root, reader.handles);
      }
      const lines = reader.read(options);
      additions.changes.watch(reader.roots);
      return lines;
    },
    linesOnScreen: (): number[] => reader.linesOnScreen(),
    pinPassages: (passages: Passage[], nextUid: number) => reader.pinPassages(passages, nextUid),
    pinHeadings: (headings: { line: number; name: string }[], nextUid: number) => reader.pinHeadings(headings, nextUid),
    describe: (handle: number, widely: boolean, nextUid: number) => reader.describe(node(handle), nextUid, widely),
    location: () => ({ url: win.location.href, origin: win.origin, title: win.document.title }),
    /** What the screen shows, also where a snapshot masks it. */
    shownTexts(): string[] {
      const fields = [win.document, ...reader.roots].flatMap((root) => [
        ...root.querySelectorAll<HTMLInputElement>('input:not([type=password], [type=hidden]), textarea'),
      ]);
      // biome-ignore lint/performance/useDomNodeTextContent: only rendered text can be in a picture.
      const texts = [win.document.body?.innerText, ...reader.roots.map((root) => root.textContent)];
      return [...fields.map(({ value }) => value), ...texts].map((text) => text ?? '');
    },
    /** Holds the element that the user pointed at in the extension, whose picker runs in another world. */
    pointedAt(): number | null {
      let found: EventTarget | undefined;
      const listen = (event: Event): void => {
        [found] = event.composedPath();
      };
      win.addEventListener(POINTED, listen, true);
      win.dispatchEvent(new win.Event(POINT));
      win.removeEventListener(POINTED, listen, true);
      return found && found !== win ? registry.hold(found as Node) : null;
    },
    /** In viewport pixels. */
    box: (handle: number): Box => boxOf(node(handle)),

    /** Whether a UID still stands for what it did when it was last shown. */
    check(uid: number, nextUid: number): Checked {
      const entry = registry.entry(uid);
      if (!entry) return { label: `[${uid}]`, role: '', stale: 'gone', nextUid };
      const known = { label: labelOf(entry), role: entry.role };
      registry.begin(nextUid);
      // Reading the element that has its id now hands the UID over, if that leaves no doubt.
      const heir = !registry.find(uid) && entry.id && win.document.getElementById(entry.id);
      if (heir) reader.readPart(heir, nextUid);
      const stale = registry.staleness(entry);
      const present = registry.find(uid) ?? heir;
      if (!stale || !present) return { ...known, ...(stale && { stale }), nextUid: registry.next };
      const { records } = registry;
      const row =
        ancestry(present)
          .slice(0, 6)
          .find((each) => each.parentElement && records.of(each) !== records.of(each.parentElement)) ?? present;
      const now = reader.readPart(row, registry.next).slice(0, 6);
      return { ...known, stale, now, nextUid: registry.next };
    },

    /** Drops UIDs that the caller never heard of, and may have given out elsewhere. */
    forgetFrom: (uid: number): void => registry.forgetFrom(uid),

    /** From now on, the page's timers and requests count as an action's work. */
    startWork(): void {
      registry.release();
      settler.start();
    },
    /** Waits for that work, and names the frames in view, which may have work of their own. */
    async settle(ms: number): Promise<{ quiet: boolean; frames: number[] }> {
      const quiet = await settler.wait(ms);
      const frames = [...win.document.querySelectorAll<HTMLElement>('iframe, frame')].filter(
        (frame) => isRendered(frame) && frame.offsetHeight > 40 && intersection(boxOf(frame), viewportOf(frame)),
      );
      return { quiet, frames: frames.slice(0, 8).map((frame) => reader.tokenOf(frame)) };
    },
    stopWork: (): void => settler.stop(),

    ...actionMethods(context),
    /** Plays one gesture as script-made events, for drivers with no real input. */
    gesture: createSyntheticInput(win),
    cssHover: (handle: number) => cssHover(elementOf(node(handle))),

    /** Runs a method of ./extras, which only the documents that need it are given. */
    extra: (method: string, args: unknown[]): unknown => extras?.[method]?.(...(args as never[])),

    // The rest is for drivers, which pass and get live nodes.
    extend(create: typeof createExtras): void {
      extras ??= create(context, closedRoots);
    },
    frameElement: (token: number): HTMLElement | undefined => reader.frameOf(token),
    element: (handle: number): Node => node(handle),
    searches: (): Searches | undefined => additions.take(),
    /** Names this very node, which a person pointed at. */
    describeNode: (pointed: Node, nextUid: number) => reader.describe(pointed, nextUid, false, 1),
    /** Takes what a debugger found: closed shadow roots, elements with listeners, the accessibility tree's nodes. */
    reveal(what: 'root' | 'clicks' | 'drops' | 'delegates' | 'node', keys: number[], ...nodes: Node[]): void {
      for (const [index, each] of nodes.entries()) {
        if (what === 'root') closedRoots.known.set((each as ShadowRoot).host, each as ShadowRoot);
        else if (what === 'delegates') delegates.push(new WeakRef(each));
        else if (what === 'node') revealed.set(keys[index] as number, new WeakRef(each));
        else reader.handles[what].add(each);
      }
    },
    readTree: (tree: AxPart, options: ReadOptions): FrameLines => reader.readTree(tree, revealed, options),
    dispose: (): void => lifetime.abort(),
  };
}
