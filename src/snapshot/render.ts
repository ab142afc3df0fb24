import { type Card, markCards } from './cards';
import { type Content, contentOf, isDataRow, wholeText } from './content';
import { formatElement, shorten } from './format';
import type { Span } from './lines';
import { LONGEST_LABEL, type Part, type Widget } from './tree';
import { LineWriter } from './writer';

export interface RenderHooks<Source> {
  uidOf(source: Source, widget: Widget, name: string): number;
  /** The best name for a control that has none. */
  hintOf(source: Source, widget: Widget): string;
  links?: boolean | undefined;
}

const LONGEST_NAME = 600;
const LONGEST_LOOSE_NAME = 160;
const LONGEST_INLINE_VALUE = 400;

/** Turns a tree of parts into snapshot lines. */
export class Renderer<Source> {
  readonly out = new LineWriter<Source>();
  readonly frames: { line: number; source: Source }[] = [];
  readonly headings: { line: number; level: number; source: Source }[] = [];
  focus: Span | undefined;
  private lastLink = { address: '', name: '', texts: -1 };

  constructor(private readonly hooks: RenderHooks<Source>) {}

  render(root: Part<Source>): this {
    this.part(root);
    this.out.unglue();
    this.out.break();
    const moved = this.out.mergeLines();
    for (const mark of [...this.frames, ...this.headings]) mark.line = moved(mark.line);
    if (this.focus) this.focus = [moved(this.focus[0]), moved(this.focus[1] - 1) + 1];
    return this;
  }

  private part(part: Part<Source>): void {
    const { out } = this;
    const { kind } = part;
    const inline = kind === 'text' || kind === 'verbatim' || kind === 'hint' || kind === 'inline';
    if (!inline) out.break();
    const start = out.index;
    if (part.note) out.lead(`(${part.note})`, part.source);
    if (kind === 'text') out.text(part.text, part.source);
    else if (kind === 'verbatim') out.keep(part.text, part.source);
    else if (kind === 'hint') out.text(` ${part.text} `, part.source);
    else if (kind === 'heading' && !out.joined) this.heading(part);
    else if (part.widget) this.widget(part, part.widget);
    else this.inside(part);
    if (kind === 'frame') this.frames.push({ line: out.end - 1, source: part.source });
    if (part.note) out.unglue();
    if (!inline) out.break();
    if (part.closed && (out.joined || out.index - start > 1)) {
      out.text('(end of closed)', part.source);
      out.break();
    }
    if (part.focus) this.focus = [start, Math.max(out.end, start + 1)];
  }

  private inside(part: Part<Source>): void {
    if (part.kind === 'row' && !this.out.joined && isDataRow(part)) this.row(part);
    else this.children(part.children);
  }

  private children(parts: Part<Source>[]): void {
    const { out } = this;
    let cards: Card[] | undefined;
    for (const part of parts) {
      const candidate = part.kind === 'item' || (part.kind === 'block' && part.text);
      if (!candidate || out.joined) {
        this.part(part);
        continue;
      }
      out.break();
      const start = out.index;
      this.part(part);
      if (out.index === start) continue;
      cards ??= [];
      cards.push({ start, end: out.index, signature: part.kind === 'item' ? '' : part.text });
    }
    if (cards) markCards(out.lines, cards);
  }

  private row(row: Part<Source>): void {
    const { out } = this;
    out.joined++;
    out.setInCell(true);
    let first = true;
    for (const part of row.children) {
      if (part.kind === 'cell') {
        if (!first) out.nextCell();
        first = false;
      }
      this.part(part);
    }
    out.setInCell(false);
    out.joined--;
    out.endRow(row.source);
  }

  private heading(part: Part<Source>): void {
    const { out } = this;
    const line = out.index;
    this.startHeading(part);
    out.joined++;
    if (part.widget) this.widget(part, part.widget);
    else this.children(part.children);
    out.joined--;
    if (out.end > line) return;
    out.prefix = '';
    this.headings.pop();
  }

  private startHeading({ level = 2, source }: Part<Source>): void {
    this.out.prefix = `${'#'.repeat(level)} `;
    this.headings.push({ line: this.out.index, level, source });
  }

  private widget(part: Part<Source>, widget: Widget): void {
    if (widget.role === 'progressbar' && !widget.label && !widget.value) this.inside(part);
    else if (widget.shape === 'leaf') this.leaf(part, widget, widget.label);
    else if (widget.shape === 'region') this.region(part, widget, widget.label);
    else {
      const content = contentOf(part);
      if (widget.shape === 'named') this.named(part, widget, content);
      else this.loose(part, widget, content);
    }
  }

  private leaf(part: Part<Source>, widget: Widget, label: string): void {
    const { out } = this;
    const isImage = widget.role === 'img';
    const brief = label.length > LONGEST_LABEL && widget.captioned ? shorten(label, 80) : label;
    const name = brief || (isImage ? '' : this.hooks.hintOf(part.source, widget));
    const { value = '', note } = widget;
    const below = value && (widget.code || value.length > LONGEST_INLINE_VALUE);
    const ticked = /^(checkbox|radio|switch)$/.test(widget.role);
    if (!isImage && !ticked) out.dropCaption(name);
    this.element(part, widget, name, below ? undefined : value);
    if (ticked) out.expectCaption(name);
    if (note) out.text(` ${note} `, part.source);
    if (!below) return;
    const { joined } = out;
    out.joined = 0;
    out.break();
    out.keep(`\`\`\`\n${value}\n\`\`\``, part.source);
    out.break();
    out.joined = joined;
  }

  private named(part: Part<Source>, widget: Widget, content: Content<Source>): void {
    const { out } = this;
    const { label, address = '' } = widget;
    if (content.name.length > LONGEST_NAME || (content.structured && content.controls)) {
      this.region(part, widget, label || shorten(content.name, 60));
      return;
    }
    let name = label || (widget.role === 'link' && content.controls ? nameAroundLinks(part, content) : content.name);
    let { value } = widget;
    // A label may say less than the text that it stands for, and no text may be lost.
    if (label && content.drawn && !holds(label, content.drawn)) {
      if (holds(content.drawn, label)) name = content.drawn;
      else value ??= content.drawn;
    }
    name ||= innerName(content) || this.hooks.hintOf(part.source, widget);
    const last = this.lastLink;
    // A picture and a title often link to the same place. "#" is no place.
    const repeated = address === last.address && name === last.name && out.texts === last.texts && !value;
    if (!repeated || address.endsWith('#') || part.focus) {
      if (content.heading && !out.joined) {
        out.break();
        this.startHeading(content.heading);
      }
      this.element(part, widget, name, value);
      if (!content.drawn && /^(checkbox|radio|switch)$/.test(widget.role)) out.expectCaption(name);
    }
    if (address) this.lastLink = { address, name, texts: out.texts };
    if (content.focus) this.focus = [out.index, out.index + 1];
    for (const inner of content.inner) {
      if (inner.widget?.role !== 'img') this.part(inner);
      else {
        this.leaf(inner, inner.widget, holds(name, inner.widget.label) ? '' : inner.widget.label);
        if (inner.focus) this.focus = [out.index, out.index + 1];
      }
    }
    if (content.heading) out.break();
  }

  private loose(part: Part<Source>, widget: Widget, content: Content<Source>): void {
    const small = content.name.length <= LONGEST_LOOSE_NAME && !content.structured && part.kind !== 'row';
    if (small && !content.controls) this.named(part, widget, content);
    else if (content.controls && (widget.shape === 'listener' || (!content.drawn && widget.role !== 'draggable'))) {
      // It gets no UID, but a row that is selected must still say so.
      const unsaid = widget.states.filter((state) => !content.inner[0]?.widget?.states.includes(state));
      if (unsaid.length) this.out.lead(`(${unsaid.join(', ')})`, part.source);
      this.inside(part);
      if (unsaid.length) this.out.unglue();
    } else {
      // What is dragged must be told from its like, and its own words may come after its buttons.
      const named = small && widget.role === 'draggable';
      this.region(part, widget, widget.label || (named ? shorten(content.drawn, 40) : ''));
    }
  }

  private region(part: Part<Source>, widget: Widget, name: string): void {
    const glue = widget.shape !== 'region' || part.kind === 'inline' || part.kind === 'row';
    this.element(part, widget, name, widget.value, glue);
    if (widget.note) this.out.text(` ${widget.note} `, part.source);
    if (!glue) this.out.break();
    this.inside(part);
    this.out.unglue();
  }

  private element(part: Part<Source>, widget: Widget, fullName: string, shown?: string, glue = false): void {
    const { role, states, address } = widget;
    const name = shorten(fullName, LONGEST_NAME);
    const uid = this.hooks.uidOf(part.source, widget, name || widget.label);
    let value = shown;
    if (this.hooks.links && address) value = value && role !== 'img' ? `${value} ${address}` : address;
    if (role !== 'img') this.lastLink.texts = -1;
    this.out.element(formatElement({ uid, role, states, name, value }), part.source, glue);
  }
}

/** What is left of a link without the controls in it, such as "|", need not say what it is. */
function nameAroundLinks<Source>(part: Part<Source>, { name }: Content<Source>): string {
  if (!name) return '';
  const whole = wholeText(part);
  return whole.length <= LONGEST_LOOSE_NAME ? whole : /[\p{L}\d]/u.test(name) ? name : `${shorten(whole, 80)} ${name}`;
}

/** A link around a button has no words but the button's. */
function innerName<Source>({ inner: [first] }: Content<Source>): string {
  return first?.widget?.shape === 'named' ? first.widget.label || contentOf(first).name : '';
}

function holds(text: string, piece: string): boolean {
  return text === piece || text.toLowerCase().includes(piece.toLowerCase());
}
