import { branch, leaf, type Part, type PartKind, type Widget } from '../../snapshot/tree';
import { isElement, isIgnored, isRendered, shadowOf, type Win } from '../dom/tree';
import { type Editors, isCodeEditor, isEditingHost } from '../editors/editors';
import { generatedText, mayHaveGeneratedText } from './generated';
import { addressOf, altOf, imageWidget, isPictureSized } from './images';
import { type Handles, inferWidget, isPlainControl, type Surroundings } from './inferred';
import { Limits } from './limits';
import { isDrawnFormula, mathText } from './math';
import { ariaName } from './names';
import { LONG_LIST, type Skimmer } from './skim';
import { TextReader } from './text';
import { isOpaque, isUnseen, shownWhenFolded } from './visibility';
import { explicitRole, standIn, type WidgetContext, widgetOf } from './widgets';

export interface WalkContext extends WidgetContext {
  win: Win;
  editors: Editors;
  handles: Handles;
  hidden?: boolean | undefined;
  skimmer?: Skimmer | undefined;

  /** Has the last word on what each visible element is. */
  overrule?: ((element: HTMLElement, widget: Widget | undefined) => Widget | undefined) | undefined;
}

type Parts = Part<Node>[];

/** What an element inherits from those around it. */
interface Scope extends Surroundings {
  visible: boolean;
  /** Its text is some control's name already. */
  muted: boolean;
  preformatted: boolean;
  generated: Set<Element> | undefined;
}

const MARKING = /^(aria-|on|data-page|role$|hidden$|contenteditable$|draggable$|tabindex$)/;
const PICTURES = new Set(['img', 'canvas', 'video', 'svg']);
const ROLE_KINDS = new Map<string, PartKind>([
  ...(['cell', 'gridcell', 'columnheader', 'rowheader'] as const).map((role): [string, PartKind] => [role, 'cell']),
  ['row', 'row'],
  ['listitem', 'item'],
  ['article', 'item'],
  ['heading', 'heading'],
]);

const styles = new WeakMap<Element, CSSStyleDeclaration>();

/** Reads what is rendered under an element into a tree of parts. */
export class Walk {
  readonly roots: ShadowRoot[] = [];
  private readonly limits = new Limits();
  private readonly texts: TextReader;
  /** The last words, for a raised number to join them. */
  private last: Part<Node> | undefined;
  private depth = 0;

  constructor(private readonly context: WalkContext) {
    this.texts = new TextReader(this.limits, context.privacy);
  }

  /** The limit that was reached, in words. */
  get cut(): string | undefined {
    return this.limits.cut;
  }

  from(root: HTMLElement): Part<Node> {
    const top = branch<Node>('block', root);
    const generated = mayHaveGeneratedText(root.getRootNode() as Document);
    const scope = {
      visible: true,
      muted: false,
      preformatted: false,
      cursor: 'auto',
      control: '',
      generated,
      marked: false,
    };
    this.element(root, top.children, scope);
    return top;
  }

  private element(element: HTMLElement, out: Parts, outer: Scope): void {
    const { context } = this;
    const tag = element.localName;
    if (isUnseen(tag) || !this.limits.admits(this.depth)) return;
    const style = styleOf(element, context.win);
    const { display } = style;
    if (display === 'none' && (!context.hidden || (tag === 'input' && element.matches('[type=hidden]')))) return;
    if (tag === 'br') {
      out.push(outer.preformatted ? leaf('verbatim', element, '\n') : leaf('break', element, ''));
      return;
    }
    const attributes = element.getAttributeNames();
    const marked = attributes.some(isMarking);
    if (marked && (isIgnored(element) || (element.hidden as unknown) === 'until-found')) {
      if (!context.hidden || isIgnored(element)) return;
    }
    if (marked && isDrawnFormula(element)) return;
    const role = marked ? explicitRole(element) : '';
    const inControl = isPlainControl(outer.control);
    const scope: Scope = {
      visible: context.hidden || style.visibility === 'visible',
      muted: outer.muted,
      preformatted: outer.preformatted || tag === 'pre',
      cursor: inControl ? outer.cursor : style.cursor,
      control: outer.control,
      generated: outer.generated,
      marked,
    };
    const kind = kindOf(tag, role, display);
    if (tag === 'iframe' || tag === 'frame') {
      if (scope.visible) this.frame(element, out);
      return;
    }

    let widget = scope.visible ? this.widget(element, tag, role, kind, style, scope, outer) : undefined;
    if (context.overrule && scope.visible) widget = context.overrule(element, widget);
    const icon = !widget && scope.visible && (PICTURES.has(tag) || role === 'img') ? altOf(element) : '';
    if (icon && !scope.muted) out.push(leaf('hint', element, icon));
    if (widget && widget.shape !== 'region' && widget.shape !== 'listener') scope.control = widget.role;

    const apart = widget || (kind !== 'inline' && kind !== 'block');
    if (apart) this.texts.separate();
    let into = out;
    const boxed = kind === 'inline' && display !== 'inline' && display !== 'contents';
    const spaced = boxed || (kind === 'inline' && !scope.preformatted && standsApart(element, style, context.win));
    if (spaced) out.push(leaf('text', element, ' '));
    if (kind !== 'inline' || widget || element === context.focus) {
      const part = branch<Node>(kind, element, widget);
      if (kind === 'heading') part.level = Math.min(6, Number(element.ariaLevel) || Number(tag[1]) || 2);
      else if (kind === 'block' && element.childElementCount) part.text = signature(element, tag);
      if (element === context.focus) part.focus = true;
      out.push(part);
      into = part.children;
    }
    if (widget?.shape === 'leaf' && tag !== 'svg') widget = undefined;
    else if (tag === 'math') into.push(leaf('text', element, scope.visible ? mathText(element) : ''));
    else if (!isOpaque(tag)) {
      if (attributes.length && scope.visible)
        this.decorations(element, tag, kind !== 'inline' || boxed, style, into, scope, widget);
      // An element's content is drawn after the image that stands for it.
      this.content(element, tag, style, widget?.shape === 'leaf' ? out : into, scope);
    }
    if (apart) this.texts.separate();
    if (boxed) out.push(leaf('text', element, ' '));
  }

  private widget(
    element: HTMLElement,
    tag: string,
    role: string,
    kind: PartKind,
    style: CSSStyleDeclaration,
    scope: Scope,
    outer: Scope,
  ): Widget | undefined {
    const { context } = this;
    if (tag === 'div' || tag === 'pre') {
      if (isCodeEditor(element)) return context.editors.codeWidget(element);
    }
    if ((scope.marked || tag === 'body') && isEditingHost(element, tag))
      return context.editors.richWidget(element, role);
    if (tag === 'label') {
      const { control } = element as HTMLLabelElement;
      if (control && !isRendered(control)) return standIn(element as HTMLLabelElement, context);
      if (control) {
        scope.muted = context.labels.isName(element as HTMLLabelElement);
        scope.control = 'label';
        return undefined;
      }
    }
    const widget = widgetOf(element, tag, role, context, scope.marked);
    if (widget && widget.shape !== 'region') {
      scope.muted = false;
      return widget;
    }
    if ((PICTURES.has(tag) || (role === 'img' && !element.childElementCount)) && isPictureSized(element)) {
      return imageWidget(element, addressOf(element, style.backgroundImage));
    }
    if (tag === 'audio') return { role: 'audio', states: [], label: ariaName(element), shape: 'leaf' };
    return inferWidget(element, tag, kind, style, scope, outer, context.handles, widget);
  }

  /** A background picture, and the name of an icon inside a control. */
  private decorations(
    element: HTMLElement,
    tag: string,
    hasBox: boolean,
    style: CSSStyleDeclaration,
    out: Parts,
    scope: Scope,
    widget: Widget | undefined,
  ): void {
    if (
      scope.marked &&
      scope.control &&
      !widget &&
      tag !== 'svg' &&
      element.hasAttribute('aria-label') &&
      element.role !== 'img'
    ) {
      const label = ariaName(element);
      if (label && !scope.muted && !element.textContent?.includes(label)) out.push(leaf('hint', element, label));
    }
    if (!hasBox || tag === 'body' || tag === 'html') return;
    const background = style.backgroundImage;
    if (background === 'none' || !background.includes('url(') || !isPictureSized(element)) return;
    // A small picture in a large box is an icon or a pattern.
    const fills = /cover|contain|100%/.test(style.backgroundSize) || !element.textContent?.trim();
    const address = addressOf(element, background);
    if (fills && address) out.push(branch<Node>('inline', element, imageWidget(element, address)));
  }

  private content(element: HTMLElement, tag: string, style: CSSStyleDeclaration, out: Parts, outer: Scope): void {
    this.depth++;
    const struck = (tag === 'del' || tag === 's' || tag === 'strike') && !outer.control && outer.visible;
    const quoted = tag === 'q' && outer.visible && !outer.muted;
    if (struck || quoted) out.push(leaf('text', element, struck ? '~~' : '“'));
    const generates = !outer.muted && (outer.generated?.has(element) ?? true);
    if (generates) this.generated(element, '::before', out);

    const root = shadowOf(element);
    const scope = root ? { ...outer, generated: mayHaveGeneratedText(root) } : outer;
    if (root) {
      this.roots.push(root);
      this.context.privacy.watch(root);
    }
    const assigned = tag === 'slot' ? (element as HTMLSlotElement).assignedNodes?.() : undefined;
    const shown = this.context.hidden ? undefined : shownWhenFolded(element, tag, style);
    if (assigned?.length) for (const node of assigned) this.node(node, style, out, { ...outer, generated: undefined });
    else if (shown) for (const child of shown) this.element(child, out, scope);
    else if (this.context.skimmer && !root && element.childElementCount > LONG_LIST) {
      for (const node of this.context.skimmer.children(element, () => this.limits.characters))
        this.node(node, style, out, scope);
    } else {
      for (let node = (root ?? element).firstChild; node; node = node.nextSibling) this.node(node, style, out, scope);
    }

    if (generates) this.generated(element, '::after', out);
    if (struck || quoted) out.push(leaf('text', element, struck ? '~~' : '”'));
    this.depth--;
  }

  private node(node: Node, style: CSSStyleDeclaration, out: Parts, scope: Scope): void {
    const { nodeType } = node;
    if (nodeType === 1) this.element(node as HTMLElement, out, scope);
    if (nodeType !== 3 || !scope.visible || scope.muted) return;
    const { data } = node as Text;
    // Most text nodes are the markup's own indentation.
    if (!scope.preformatted && data[0] === '\n' && data.length > 1 && !data.trim()) {
      out.push(leaf('text', node, ' '));
      return;
    }
    const { texts, last } = this;
    const text = texts.read(node as Text, style);
    if (texts.joint && last) {
      // A control's name stays as a screen reader has it, apart from spaces.
      last.text = last.text.trimEnd() + (scope.control ? ' ' : texts.joint) + text;
      if (node === this.context.focus) last.focus = true;
      return;
    }
    const keeps = (scope.preformatted || /\n|\t| {2}/.test(data)) && keepsSpace(data, style, scope);
    const part = leaf<Node>(keeps ? 'verbatim' : 'text', node, text);
    if (text.trim()) this.last = part;
    if (node === this.context.focus) part.focus = true;
    out.push(part);
  }

  private generated(element: HTMLElement, pseudo: '::before' | '::after', out: Parts): void {
    const text = generatedText(element, pseudo);
    if (text) out.push(leaf('text', element, text));
  }

  private frame(element: HTMLElement, out: Parts): void {
    if (Math.min(element.offsetWidth, element.offsetHeight) < 3 && !this.context.hidden) return;
    const part = branch<Node>('frame', element, frameWidget(element));
    part.focus = element === this.context.focus;
    out.push(part);
  }
}

/** A computed style is live, and making one costs as much as reading three of its properties. */
function styleOf(element: Element, win: Win): CSSStyleDeclaration {
  let style = styles.get(element);
  if (!style) {
    style = win.getComputedStyle(element);
    styles.set(element, style);
  }
  return style;
}

/** Most elements have no attribute that bears on their role, name or state, and asking for each in turn is slow. */
function isMarking(attribute: string): boolean {
  return attribute !== 'class' && attribute !== 'href' && MARKING.test(attribute);
}

export function frameWidget(element: HTMLElement): Widget {
  return { role: 'frame', states: [], label: ariaName(element) || element.title.trim(), shape: 'region' };
}

function kindOf(tag: string, role: string, display: string): PartKind {
  const byRole = role && ROLE_KINDS.get(role);
  if (byRole) return byRole;
  if (tag === 'td' || tag === 'th') return 'cell';
  if (tag === 'tr') return 'row';
  if (tag.length === 2 && tag[0] === 'h' && tag !== 'hr') return 'heading';
  if (display.startsWith('inline') || display === 'contents' || display === 'math' || display.startsWith('ruby')) {
    return tag === 'text' ? 'block' : 'inline';
  }
  return tag === 'li' || tag === 'article' ? 'item' : 'block';
}

/** Cards of one list share their tag and their first class, or else their build. */
export function signature(element: HTMLElement, tag: string): string {
  const name = element.getAttribute('class')?.trim().split(' ', 1)[0];
  return `${tag}.${name ?? element.childElementCount} ${element.firstElementChild?.localName}`;
}

/** Neighbours with no white space between them may still be drawn apart. */
function standsApart(element: HTMLElement, style: CSSStyleDeclaration, win: Win): boolean {
  const previous = element.previousSibling;
  if (!previous || !isElement(previous)) return false;
  const before = styleOf(previous, win);
  return style.marginLeft !== '0px' || before.marginRight !== '0px' || style.paddingLeft !== '0px';
}

function keepsSpace(data: string, style: CSSStyleDeclaration, scope: Scope): boolean {
  if (!scope.preformatted && data.length > 1 && !data.trim() && data.includes('\n')) return false;
  const { whiteSpace } = style;
  return /^(pre|break)/.test(whiteSpace) && whiteSpace !== (data.includes('\n') ? '' : 'pre-line');
}
