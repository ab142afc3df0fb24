import { type ElementName, plainText, squeeze } from '../../snapshot/format';
import type { FrameLines, ReadOptions } from '../../snapshot/lines';
import { Renderer } from '../../snapshot/render';
import type { Passage } from '../../snapshot/search';
import type { Part } from '../../snapshot/tree';
import { boxOf, intersection, viewportOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, descendants, elementOf, isElement, isText, styleOf, type Win } from '../dom/tree';
import type { Editors } from '../editors/editors';
import type { Registry } from '../identity/registry';
import { closedAround, openerOf } from './closed';
import type { Handles } from './inferred';
import { hintFor, Labels } from './names';
import type { Privacy } from './privacy';
import { Skimmer } from './skim';
import { Walk, type WalkContext } from './walk';
import { SHAPES } from './widgets';

const DIALOG = 'dialog, [role$=dialog]';

/** What a driver that runs among the page's own scripts adds to the walk. */
export interface PageOptions {
  handles?: Handles;
  /** Called before each walk. */
  overruler?(): WalkContext['overrule'];
}

/** Reads a document as lines, and remembers the last reading so that a line can be traced to its nodes. */
export class Reader {
  readonly handles: Handles;
  /** The shadow roots met in the last reading. */
  roots: ShadowRoot[] = [];
  /** In words, a limit that the driver's search for listeners reached. */
  unsearched = '';
  private last: Renderer<Node> | undefined;
  private readonly tokens = new WeakMap<Node, number>();
  private readonly frames: WeakRef<HTMLElement>[] = [];

  constructor(
    private readonly win: Win,
    private readonly registry: Registry,
    private readonly privacy: Privacy,
    private readonly editors: Editors,
    private readonly options: PageOptions,
  ) {
    this.handles = options.handles ?? { clicks: new WeakSet(), drops: new WeakSet() };
  }

  read(options: ReadOptions): FrameLines {
    const page = dom(this.win.document);
    const skimmer = options.skim ? new Skimmer(this.win, options.skim) : undefined;
    const walk = new Walk({ ...this.context(options), skimmer });
    const lines = this.finish(walk.from(page.documentElement ?? page.createElement('html')), options);
    this.roots = walk.roots;
    return {
      ...lines,
      cut: [walk.cut, this.unsearched].filter(Boolean).join('; ') || undefined,
      skimmed: skimmer?.skipped,
    };
  }

  /** The same, from another source than the walk. */
  readFrom(source: (context: WalkContext) => Part<Node>, options: ReadOptions): FrameLines {
    return this.finish(source(this.context(options)), options);
  }

  /** The lines of one element, leaving the last reading as it is. */
  readPart(node: Node): string[] {
    return this.render(new Walk(this.context({})).from(elementOf(node)), {}).out.lines;
  }

  tokenOf(frame: HTMLElement): number {
    if (!this.tokens.has(frame)) this.tokens.set(frame, this.frames.push(new WeakRef(frame)) - 1);
    return this.tokens.get(frame) as number;
  }

  frameOf(token: number): HTMLElement | undefined {
    return this.frames[token]?.deref();
  }

  linesOnScreen(): number[] {
    const viewport = viewportOf(this.win.document);
    const shows = (node: Node): boolean => Boolean(intersection(boxOf(node), viewport));
    // Measuring text is slow, so its element is asked first.
    const isShown = (node: Node): boolean => {
      const parent = isText(node) ? node.parentElement : null;
      if (!parent) return shows(node);
      const { top, bottom } = dom(parent).getBoundingClientRect();
      const far = (bottom > top && bottom < -viewport.height) || top > 2 * viewport.height;
      return !far && shows(isHuge(node as Text) ? parent : node);
    };
    const count = this.last?.out.lines.length ?? 0;
    const lines: number[] = [];
    for (let line = 0; line < count; line++) if (this.sourcesOf(line).some(isShown)) lines.push(line);
    return lines;
  }

  /** Gives keys to passages of plain text in the last reading. */
  pinPassages(passages: Passage[]): (number | null)[] {
    this.registry.begin();
    return passages.map(({ line, text, nth }) => {
      const nodes = this.sourcesOf(line).flatMap((node) => (isElement(node) ? [...descendants(node)] : node));
      const texts = [...new Set(nodes.filter(isText))].filter(
        (node) => !isHuge(node) && node.data.trim() && boxOf(node).width,
      );
      const found = locate(texts, text, nth);
      if (found) return this.registry.keyOf(found.node, 'text', text, [found.start, found.end]);
      const [source] = this.sourcesOf(line);
      return source ? (this.registry.entryOf(source)?.key ?? this.registry.keyOf(source, 'text', text)) : null;
    });
  }

  /** Gives keys to the headings on these lines of the last reading. */
  pinHeadings(headings: { line: number; name: string }[]): (number | null)[] {
    this.registry.begin();
    return headings.map(({ line, name }) => {
      const source = this.last?.headings.find((heading) => heading.line === line)?.source;
      return source ? (this.registry.entryOf(source)?.key ?? this.registry.keyOf(source, 'heading', name)) : null;
    });
  }

  /** For each of these lines of the last reading that is in a closed section, the key of the control that opens it. */
  closedSections(lines: number[]): ({ opener: number | null } | null)[] {
    const { registry } = this;
    const isControl = (element: Element): boolean => {
      const role = registry.entryOf(element)?.role ?? '';
      return role === 'clickable' || SHAPES.get(role) === 'named';
    };
    return lines.map((line) => {
      const section = this.sourcesOf(line).slice(0, 20).map(closedAround).find(Boolean);
      const opener = section && openerOf(section, isControl);
      return section ? { opener: (opener && registry.entryOf(opener)?.key) ?? null } : null;
    });
  }

  /** Names a node for a message: as the control that it is in, or with `widely` as the dialog or overlay. */
  describe(node: Node, widely: boolean, reach = 6): ElementName | null {
    const { registry } = this;
    const chain = ancestry(node).filter((each) => !dom(each).matches('html, body'));
    if (!chain[0]) return null;
    const wide = widely ? layerOf(chain) : chain.slice(0, reach).find((element) => registry.entryOf(element));
    const element = wide ?? chain[0];
    const lines = this.readPart(element);
    const known = registry.entryOf(element);
    const name = known?.name || squeeze(lines.map(plainText).join(' ').replaceAll('```', '')).slice(0, 600);
    const role = known?.role ?? (widely ? 'overlay' : 'text');
    return { uid: known?.key ?? registry.keyOf(element, role, name), role, name };
  }

  private sourcesOf(line: number): Node[] {
    const out = this.last?.out;
    return out ? out.sources.slice(out.starts[line], out.starts[line + 1]) : [];
  }

  private context({ hidden, links, focus }: ReadOptions): WalkContext {
    const { win, privacy, editors, handles } = this;
    return {
      win,
      privacy,
      editors,
      handles,
      hidden,
      links,
      overrule: this.options.overruler?.(),
      labels: new Labels(),
      focus: focus ? this.registry.find(focus) : undefined,
    };
  }

  private render(tree: Part<Node>, { links }: ReadOptions): Renderer<Node> {
    const { registry } = this;
    registry.begin();
    return new Renderer<Node>({
      links,
      uidOf: (source, { role }, name) => registry.keyOf(source, role, name),
      hintOf: (source, { role }) => hintFor(elementOf(source), role),
    }).render(tree);
  }

  private finish(tree: Part<Node>, options: ReadOptions): FrameLines {
    const rendered = this.render(tree, options);
    this.last = rendered;
    return {
      title: dom(this.win.document).title,
      url: this.win.location.href,
      pdf: dom(this.win.document).contentType === 'application/pdf',
      lines: rendered.out.lines,
      frames: rendered.frames.map(({ line, source }) => ({ line, token: this.tokenOf(source as HTMLElement) })),
      headings: rendered.headings.map(({ line, level }) => ({ line, level })),
      runOn: rendered.out.runOn,
      focus: rendered.focus,
      relabelled: this.registry.relabelled,
    };
  }
}

/** Of an element and those around it, the dialog, banner or popup that it belongs to. */
function layerOf(chain: HTMLElement[]): HTMLElement | undefined {
  const dialog =
    chain.find((element) => dom(element).matches(DIALOG)) ?? dom(chain[0])?.querySelector<HTMLElement>(DIALOG);
  if (dialog) return dialog;
  const fixed = chain.find((element) => styleOf(element).position === 'fixed');
  // One that fills the screen may be the whole application.
  const { width, height } = viewportOf(chain[0] as HTMLElement);
  if (fixed && (dom(fixed).offsetWidth < width || dom(fixed).offsetHeight < height)) return fixed;
  return chain.find((element) => /fixed|absolute/.test(styleOf(element).position));
}

/** Too long to measure or to search for a passage. */
function isHuge({ length }: Text): boolean {
  return length > 200_000;
}

/** The text node where the `nth` occurrence of `text` starts, ignoring white space. */
function locate(nodes: Text[], text: string, nth: number): { node: Text; start: number; end: number } | undefined {
  const bare = (value: string): string => value.replace(/\s+/g, '');
  const all = nodes.map(({ data }) => bare(data)).join('');
  const wanted = bare(text);
  let at = all.indexOf(wanted);
  for (let n = 0; n < nth && all.includes(wanted, at + wanted.length); n++)
    at = all.indexOf(wanted, at + wanted.length);
  if (at < 0) return undefined;
  for (const node of nodes) {
    const { length } = bare(node.data);
    if (at >= length) at -= length;
    else {
      const offsetOf = (count: number): number => {
        let offset = 0;
        for (let left = count; offset < node.length && left > 0; offset++)
          if (/\S/.test(node.data.charAt(offset))) left--;
        return offset;
      };
      return { node, start: offsetOf(at + 1) - 1, end: offsetOf(at + wanted.length) };
    }
  }
  return undefined;
}
