import { dom } from './native';

// Page code may run on another frame's window, where `instanceof` fails and the globals are the wrong ones.
export type Win = Window & typeof globalThis;
export type Field = HTMLInputElement | HTMLTextAreaElement;

export const IGNORE = 'data-pagehand-ignore';

/** What was marked for page-agent stays hidden after a switch. */
const OLD_IGNORE = 'data-page-agent-ignore';
export const IGNORED = `[${IGNORE}], [${OLD_IGNORE}]`;

/** Whether the site hides this element from models. */
export function isIgnored(element: Element): boolean {
  return dom(element).hasAttribute(IGNORE) || dom(element).hasAttribute(OLD_IGNORE);
}

/** Roots that `element.shadowRoot` does not give. A driver that can see them fills these in. */
export const closedRoots = {
  known: new WeakMap<Element, ShadowRoot>(),
  ask: undefined as ((element: Element) => ShadowRoot | null | undefined) | undefined,
};

/** Our own overlays, which script-made input passes through. */
export const seeThrough = new WeakSet<Element>();

export function isElement(node: Node): node is HTMLElement {
  return dom(node).nodeType === 1;
}

export function isText(node: Node): node is Text {
  return dom(node).nodeType === 3;
}

export function isTag<Tag extends keyof HTMLElementTagNameMap>(
  node: Node,
  tag: Tag,
): node is HTMLElementTagNameMap[Tag] {
  return dom(node as Element).localName === tag;
}

export function isField(node: Node): node is Field {
  return isTag(node, 'input') || isTag(node, 'textarea');
}

/** A field that takes typed text. */
export function isTextField(node: Node): node is Field {
  return (
    isTag(node, 'textarea') || (isTag(node, 'input') && /^(text|search|email|url|tel|password|number)$/.test(node.type))
  );
}

/** An element that shows a document of its own. */
export function isFrame(element: Element, tag = dom(element).localName): boolean {
  if (tag === 'object') return (element as HTMLObjectElement).contentWindow !== null;
  if (tag !== 'embed') return tag === 'iframe' || tag === 'frame';
  // Nothing tells whether an embed has a document. A plain picture has none.
  const { type, src } = element as HTMLEmbedElement;
  return Boolean(src) && !/^(data:)?image\/(?!svg)|\.(png|jpe?g|gif|webp|avif)($|\?)/i.test(type || src);
}

export function windowOf(node: Node): Win {
  return dom(dom(node).ownerDocument ?? (node as Document)).defaultView as Win;
}

const styles = new WeakMap<Element, CSSStyleDeclaration>();

/** A computed style is live, and making one costs as much as reading three of its properties. */
export function styleOf(element: Element, win?: Win): CSSStyleDeclaration {
  let style = styles.get(element);
  if (!style) {
    style = (win ?? windowOf(element)).getComputedStyle(element);
    styles.set(element, style);
  }
  return style;
}

export function shadowOf(element: Element): ShadowRoot | null | undefined {
  return dom(element).shadowRoot ?? closedRoots.known.get(element) ?? closedRoots.ask?.(element);
}

/** The element that a node is drawn inside, through slots and shadow roots. */
export function parentOf(node: Node): HTMLElement | null {
  const parent = dom(node).parentNode;
  if (!parent) return null;
  if (!isElement(parent))
    return (dom(parent as ShadowRoot).nodeType === 11 && ((parent as ShadowRoot).host as HTMLElement)) || null;
  const root = shadowOf(parent);
  if (!root) return parent;
  const slots = [...root.querySelectorAll('slot')];
  return slots.find((slot) => slot.assignedNodes().includes(node as ChildNode)) ?? parent;
}

/** The nodes that are drawn inside an element. */
export function childrenOf(element: Element): Iterable<Node> {
  const assigned = isTag(element, 'slot') ? element.assignedNodes() : [];
  return assigned.length ? assigned : dom(shadowOf(element) ?? element).childNodes;
}

export function elementOf(node: Node): HTMLElement {
  return isElement(node) ? node : (parentOf(node) as HTMLElement);
}

/** The node's element and all that it is drawn inside, nearest first. */
export function ancestry(node: Node): HTMLElement[] {
  const chain: HTMLElement[] = [];
  for (let element: HTMLElement | null = elementOf(node); element; element = parentOf(element)) chain.push(element);
  return chain;
}

export function closest(node: Node, selector: string): HTMLElement | undefined {
  return ancestry(node).find((element) => dom(element).matches(selector));
}

export function isWithin(node: Node, container: Node): boolean {
  return dom(container).contains(node) || ancestry(node).includes(container as HTMLElement);
}

/** Every node drawn inside `root`, in order. */
export function* descendants(root: Element): Generator<Node> {
  for (const child of childrenOf(root)) {
    yield child;
    if (isElement(child)) yield* descendants(child);
  }
}

export function findAll(root: Element, selector: string): HTMLElement[] {
  return [...descendants(root)].filter((node): node is HTMLElement => isElement(node) && dom(node).matches(selector));
}

/** With what is hidden, and also of nodes that have left the document. */
export function rawText(nodes: Iterable<Node>): string {
  return Array.from(nodes, (node) => dom(node).textContent).join('');
}

export function headingLevel(heading: Element): number {
  return Math.min(6, Number(dom(heading).ariaLevel) || Number(dom(heading).localName[1]) || 2);
}

export function isRendered(element: Element): boolean {
  return dom(element).checkVisibility({ visibilityProperty: true });
}

export function activeElement(doc: Document): HTMLElement | null {
  let active = dom(doc).activeElement;
  while (active && shadowOf(active)?.activeElement) active = shadowOf(active)?.activeElement ?? null;
  return active as HTMLElement | null;
}

export function elementAt(doc: Document, x: number, y: number): HTMLElement | null {
  let hit = dom(doc).elementFromPoint(x, y);
  if (hit && seeThrough.has(hit))
    hit =
      dom(doc)
        .elementsFromPoint(x, y)
        .find((each) => !seeThrough.has(each)) ?? null;
  for (const seen = new Set<Element>(); hit && !seen.has(hit); ) {
    seen.add(hit);
    hit = shadowOf(hit)?.elementFromPoint(x, y) ?? hit;
  }
  return hit as HTMLElement | null;
}

/** The elements that an attribute such as `aria-controls` lists by id. */
export function referenced(element: Element, attribute: string): HTMLElement[] {
  const root = dom(element).getRootNode() as Document | ShadowRoot;
  return (dom(element).getAttribute(attribute)?.split(/\s+/) ?? []).flatMap(
    (id) => dom(root).getElementById?.(id) ?? [],
  );
}

export function isDisabled(element: Element): boolean {
  return dom(element).matches(':disabled') || Boolean(closest(element, '[aria-disabled=true], button:disabled'));
}
