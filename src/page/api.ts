import type { FrameLines, ReadOptions, Wording } from '../snapshot/lines';
import type { Passage } from '../snapshot/search';
import { PagehandError } from '../utils/errors';
import { calendarMethods } from './act/calendar';
import { Copies } from './act/copies';
import { dropdownMethods } from './act/dropdown-methods';
import { actionMethods } from './act/methods';
import { readoutMethods } from './act/readout';
import { collectHandlers } from './adapters/react';
import { POINT, POINTED } from './dom/channel';
import { type Box, boxOf, intersection, viewportOf } from './dom/geometry';
import { dom } from './dom/native';
import { closedRoots, elementOf, isElement, isRendered, type Win } from './dom/tree';
import { Editors } from './editors/editors';
import { type Watch, WorkWatcher } from './evidence/watcher';
import type { createExtras } from './extras';
import { Captions } from './identity/captions';
import { Records } from './identity/records';
import { Registry, type Staleness } from './identity/registry';
import { observeDocument } from './observers';
import { listPageTools, modelContextOf } from './page-tools';
import { Additions, type Searches } from './read/additions';
import type { AxPart, adoptTree } from './read/adopt';
import type { Privacy } from './read/privacy';
import { type PageOptions, Reader } from './read/reader';
import { Redraws } from './read/redraws';
import { Restyles } from './read/restyles';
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
  /** The node of a key or a held number. Throws if it has left the document. */
  node(handle: number): Node;
}

export interface Checked {
  role: string;
  /** As it was last shown. */
  name: string;
  stale?: Staleness | undefined;
  /** What stands in its place. */
  now?: Pick<FrameLines, 'lines' | 'relabelled'>;
}

/** All that can be asked of one document. Arguments and results are JSON, so that any driver can carry them. */
export type PageApi = ReturnType<typeof createPageApi>;

export function createPageApi(
  win: Win,
  options: PageOptions = {},
  adopt?: typeof adoptTree,
  { lifetime, counters, privacy } = observeDocument(win),
) {
  const registry = new Registry(new Records(win, counters, lifetime.signal), counters);
  const captions = new Captions(win, counters, lifetime.signal);
  const editors = new Editors();
  const reader = new Reader(win, registry, privacy, editors, options);
  const watcher = new WorkWatcher(
    win,
    () => reader.roots,
    (text) => privacy.screen(text),
  );
  lifetime.signal.addEventListener('abort', () => watcher.stop());
  const copies = new Copies(win, privacy, lifetime.signal);
  const additions = new Additions(win, lifetime.signal);
  const restyles = new Restyles(win, lifetime.signal);
  const redraws = new Redraws(win);
  let delegates: WeakRef<Node>[] = [];
  const revealed = new Map<number, WeakRef<Node>>();
  const node = (handle: number): Node => {
    const found = registry.find(handle);
    if (found) return found;
    throw new PagehandError('stale', 'it left the page meanwhile. Take a snapshot to see what is there now.', {
      reason: { kind: 'gone' },
    });
  };
  const context: PageContext = { win, registry, reader, editors, privacy, signal: lifetime.signal, node };
  const hasTools = modelContextOf(win) && { mayHaveTools: true };
  let extras: Record<string, (...args: never[]) => unknown> | undefined;

  return {
    read(options: ReadOptions): FrameLines {
      // A debugger also finds those of the frames within, which each have an engine of their own.
      delegates = delegates.filter((root) => dom(root.deref())?.ownerDocument === win.document);
      for (const root of delegates.flatMap((each) => each.deref() ?? [])) {
        if (dom(root).isConnected && isElement(root)) collectHandlers(root, reader.handles);
      }
      const lines = reader.read(options);
      if (!options.unseen && !options.hidden) captions.accept();
      for (const observer of [additions.changes, captions.rewrites, counters]) observer.watch(reader.roots);
      restyles.noteReading([...lines.lines]);
      return { ...lines, ...hasTools };
    },
    pageTools: () => listPageTools(win),
    linesOnScreen: (): number[] => reader.linesOnScreen(),
    pinPassages: (passages: Passage[]) => reader.pinPassages(passages),
    pinHeadings: (headings: { line: number; name: string }[]) => reader.pinHeadings(headings),
    describe: (handle: number, widely: boolean) => reader.describe(node(handle), widely),
    closedSections: (lines: number[]) => reader.closedSections(lines),
    /** What only looks different since the last action's input. No name means the page as a whole. */
    async restyled() {
      const drawn = (await redraws.take()).map((element) => ({ element, how: 'canvas drawn anew' }));
      return [...(await restyles.take()), ...drawn].map(({ element, how }) => ({
        name: reader.describe(element, false, 3),
        how,
      }));
    },
    location: () => ({ url: win.location.href, origin: win.origin, title: dom(win.document).title }),
    /** What the screen shows, also where a snapshot masks it. */
    shownTexts(): string[] {
      const fields = [win.document, ...reader.roots].flatMap((root) => [
        ...dom(root).querySelectorAll<HTMLInputElement>('input:not([type=password], [type=hidden]), textarea'),
      ]);
      // biome-ignore lint/performance/useDomNodeTextContent: only rendered text can be in a picture.
      const texts = [dom(win.document).body?.innerText, ...reader.roots.map((root) => root.textContent)];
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

    /** Whether an element still stands for what it did when it was `shown`, or else when it was first read. */
    async check(key: number, shown?: Wording | null): Promise<Checked> {
      const entry = registry.entry(key);
      if (!entry) return { role: 'link', name: '', stale: 'gone' };
      const { words, name } = shown ?? entry.first ?? entry;
      // Reading the element that has its id now hands the key over, if that leaves no doubt.
      const heir = !registry.find(key) && entry.selector && dom(win.document).querySelector(entry.selector);
      if (heir) reader.readPart(heir);
      const present = registry.find(key) ?? heir;
      if (!present) return { role: entry.role, name, stale: 'gone' };
      await counters.decide(present);
      const stale = registry.staleness(entry, { words, name });
      const newCaptions =
        !stale && registry.actsOnRecord(entry)
          ? captions.replaced(key, elementOf(present), () => registry.twinOf(entry))
          : [];
      if (!stale && !newCaptions.length) return { role: entry.role, name: entry.name };
      const parts = newCaptions.length ? [...newCaptions, present] : [registry.records.rowOf(present) ?? present];
      const lines = parts.flatMap((part) => reader.readPart(part).slice(0, 6));
      return { role: entry.role, name, stale: stale ?? 'relabelled', now: { lines, relabelled: registry.relabelled } };
    },

    /** From now on, the page's timers and requests count as an action's work. */
    startWork(): void {
      registry.release();
      copies.text = undefined;
      watcher.start();
      restyles.start(() => reader.roots);
      redraws.start(reader.roots);
    },
    /** Waits for that work, and names the frames, which may have work of their own. */
    async settle(watch: Watch, ms: number) {
      const found = await watcher.wait(watch, ms);
      captions.accept();
      const frames = [win.document, ...reader.roots]
        .flatMap((root) => [...dom(root).querySelectorAll<HTMLElement>('iframe, frame')])
        .map((frame) => ({
          token: reader.tokenOf(frame),
          shown: isRendered(frame) && frame.offsetHeight > 40 && Boolean(intersection(boxOf(frame), viewportOf(frame))),
        }));
      return {
        ...found,
        copied: copies.text,
        url: win.location.href,
        frames: frames.sort((a, b) => Number(b.shown) - Number(a.shown)),
      };
    },
    heardSinceLook: (): boolean => watcher.heardSinceLook(),
    stopWork: (): void => watcher.stop(),

    ...actionMethods(context),
    ...dropdownMethods(context),
    ...calendarMethods(context),
    ...readoutMethods(context),
    /** Plays one gesture as script-made events, for drivers with no real input. */
    gesture: createSyntheticInput(win),
    cssHover: (handle: number, sought?: number) =>
      cssHover(elementOf(node(handle)), sought ? elementOf(node(sought)) : undefined),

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
    describeNode: (pointed: Node) => reader.describe(pointed, false, 1),
    /** Takes what a debugger found: closed shadow roots, elements with listeners, the accessibility tree's nodes. */
    reveal(what: 'root' | 'clicks' | 'drops' | 'delegates' | 'node', keys: number[], ...nodes: Node[]): void {
      for (const [index, each] of nodes.entries()) {
        if (what === 'root') closedRoots.known.set((each as ShadowRoot).host, each as ShadowRoot);
        else if (what === 'delegates') delegates.push(new WeakRef(each));
        else if (what === 'node') revealed.set(keys[index] as number, new WeakRef(each));
        else reader.handles[what].add(each);
      }
    },
    /** Says, in words, what a debugger's search left out. */
    unsearched(limit: string): void {
      reader.unsearched = limit;
    },
    /** Only a debugger has the accessibility tree, so its entry brings the code that reads one. */
    readTree: (tree: AxPart, read: ReadOptions): FrameLines => ({
      ...reader.readFrom((walk) => (adopt as typeof adoptTree)(tree, revealed, walk), read),
      ...hasTools,
    }),
    dispose: (): void => lifetime.abort(),
  };
}
