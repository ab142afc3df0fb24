import { parseElements, type SnapshotElement, squeeze } from '../../snapshot/format';
import type { PageContext } from '../api';
import { boxOf } from '../dom/geometry';
import { ancestry, childrenOf, closest, descendants, elementOf, isText } from '../dom/tree';
import type { Reading, TextTarget } from './reports';

export interface Control extends SnapshotElement {
  element: HTMLElement;
}

/** These hold controls. A click in one is not a click on it. */
const CONTAINER =
  /^(dialog|alertdialog|alert|main|navigation|listbox|menu|tree|scrollable|frame|group|radiogroup|region|form|search|list|table|grid|treegrid|toolbar|tablist|tabpanel|menubar|complementary|application)$/;
const LONGEST_TEXT = 60;

/** The document as some input found it, read before the page could react. */
export class Moment {
  readonly time = performance.now();
  readonly reading: Reading;
  /** The id of the step that it began, once one has been reported. */
  id: number | undefined;
  private readonly controls = new Map<Node, Control>();

  constructor(
    private readonly context: PageContext,
    { url, lines, frames }: Reading = context.reader.read({}),
  ) {
    const { registry } = context;
    this.reading = { url, lines, frames };
    for (const shown of parseElements(lines.join('\n'))) {
      const node = registry.find(shown.uid);
      // A control comes before its own background picture.
      if (node && !this.controls.has(node)) this.controls.set(node, { ...shown, element: elementOf(node) });
    }
  }

  /** For another step, whose own reading would come too late. */
  again(): Moment {
    return new Moment(this.context, this.reading);
  }

  get all(): Control[] {
    return [...this.controls.values()];
  }

  /** The element itself, or the label that stands in for it. */
  control(element: HTMLElement): Control | undefined {
    const { labels } = element as HTMLInputElement;
    return [element, ...(labels ?? [])].map((each) => this.controls.get(each)).find(Boolean);
  }

  /** The control that a node is a part of, or labels. A picture counts only outside any other. */
  controlAround(node: Node): Control | undefined {
    const around = ancestry(node).flatMap((element) => {
      const labelled = element.localName === 'label' ? (element as HTMLLabelElement).control : null;
      const control = this.controls.get(element) ?? (labelled && this.control(labelled));
      return control && (!CONTAINER.test(control.role) || element.localName === 'select') ? control : [];
    });
    return around.find(({ role }) => role !== 'img') ?? around[0];
  }
}

/** The words that an element itself holds, or with `deep` its first words, as a search would find them. */
export function textTarget(element: HTMLElement, deep = false): TextTarget | undefined {
  const isWords = (node: Node): node is Text => isText(node) && /[\p{L}\p{N}]/u.test(node.data);
  const isDrawn = (node: Text): boolean => boxOf(node).width > 0;
  const node = [...(deep ? descendants(element) : childrenOf(element))].filter(isWords).find(isDrawn);
  if (!node || closest(node, 'textarea, [contenteditable]')) return undefined;
  const whole = squeeze(node.data);
  const text = whole.length > LONGEST_TEXT ? whole.slice(0, LONGEST_TEXT).replace(/ \S*$/, '') : whole;
  const alike = [...descendants(element.ownerDocument.documentElement)]
    .filter(isWords)
    .filter((each) => squeeze(each.data).toLowerCase().includes(text.toLowerCase()) && isDrawn(each));
  return { text, nth: alike.indexOf(node), of: alike.length };
}
