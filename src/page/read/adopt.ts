// The accessibility tree says what is on the page. This ties its parts to their elements, and adds what the
// tree leaves out or must not show: file names, options, an editor's whole text, a masked card number.
import { branch, LONGEST_LABEL, leaf, type Part, type PartKind, type Widget } from '../../snapshot/tree';
import { dom } from '../dom/native';
import { ancestry, closest, elementOf, isField, isIgnored, isTag, isWithin, styleOf } from '../dom/tree';
import { codeEditorOf } from '../editors/code-editors';
import { isEditingHost } from '../editors/editors';
import { GLYPHS } from './generated';
import { addressOf, imageWidget, isPictureSized } from './images';
import { signature } from './layout';
import { mathText } from './math';
import { frameWidget, type WalkContext } from './walk';
import { explicitRole, SHAPES, widgetOf } from './widgets';

/** A part as the driver sends it. `node` is a key to a DOM node; a part without one belongs to its parent's. */
export interface AxPart {
  kind: PartKind;
  node?: number | undefined;
  text?: string | undefined;
  level?: number | undefined;
  widget?: Pick<Widget, 'role' | 'label' | 'states' | 'value'> | undefined;
  children?: AxPart[] | undefined;
}

export function adoptTree(tree: AxPart, nodes: ReadonlyMap<number, WeakRef<Node>>, context: WalkContext): Part<Node> {
  const editors = new Set<Element>();
  const focus = context.focus && elementOf(context.focus);
  let focused: Part<Node> | undefined;

  const adopt = ({ kind, node, text = '', level, widget, children = [] }: AxPart, outer: HTMLElement): Part<Node>[] => {
    const own = node === undefined ? undefined : nodes.get(node)?.deref();
    const element = dom(own)?.isConnected && dom(own)?.nodeType === 1 ? (own as HTMLElement) : outer;
    if (kind === 'text' || kind === 'break') {
      const keeps = /\n|\t| {2}/.test(text) && /^(pre|break)/.test(styleOf(element).whiteSpace);
      return [
        leaf(
          keeps || closest(element, 'pre') ? 'verbatim' : kind,
          element,
          context.privacy.screen(text.replace(GLYPHS, '')),
        ),
      ];
    }
    // What has no element of its own is drawn by CSS, within the line.
    const part = branch<Node>(kind === 'block' && element === outer ? 'inline' : kind, element);
    part.level = level;
    if (element !== outer) {
      if (ancestry(element).some(isIgnored)) return [];
      if (dom(element).localName === 'math') return [leaf('text', element, mathText(element))];
      const editor = codeEditorOf(element);
      if (editor)
        return editors.has(editor) || !editors.add(editor)
          ? []
          : [branch('block', editor, context.editors.codeWidget(editor))];
      if (focus && isWithin(focus, element)) focused = part;
      if (widget?.role === 'img' && !isPictureSized(element))
        return widget.label ? [leaf('hint', element, widget.label)] : [];
      part.widget = kind === 'frame' ? frameWidget(element) : widget && complete(widget, element, context);
      const inline = /^(inline|contents)/.test(styleOf(element).display);
      if (kind === 'block' || kind === 'inline') part.kind = inline ? 'inline' : 'block';
      if (part.kind === 'block' && dom(element).childElementCount)
        part.text = signature(element, dom(element).localName);
    }
    const isLeaf = part.widget?.shape === 'leaf';
    const inner = isLeaf && dom(element).localName !== 'svg' ? [] : children.flatMap((child) => adopt(child, element));
    if (isLeaf) return [part, ...inner];
    const isName = isTag(element, 'label') && context.labels.isName(element);
    part.children = isName ? inner.filter((child) => child.kind !== 'text') : inner;
    return [part];
  };

  const { documentElement } = dom(context.win.document);
  const top = branch<Node>('block', documentElement);
  top.children = adopt(tree, documentElement);
  if (focused) focused.focus = true;
  return top;
}

function complete(given: NonNullable<AxPart['widget']>, element: HTMLElement, context: WalkContext): Widget {
  const tag = dom(element).localName;
  if (given.role === 'img') {
    const image = imageWidget(element, addressOf(element));
    return image.label.startsWith(given.label) ? image : { ...image, label: given.label };
  }
  if (isEditingHost(element, tag))
    return context.editors.richWidget(element, given.role, context.privacy.isConcealed(element));
  const own = widgetOf(element, tag, explicitRole(element), context);
  const label = given.label.replace(GLYPHS, '').trim();
  if (own && (isField(element) || isTag(element, 'select'))) {
    // The tree leaves out the text of a checkbox's label, so a long one follows its field.
    const note = own.captioned && label.length > LONGEST_LABEL && /checkbox|radio/.test(own.role) ? label : own.note;
    return { ...own, label: label || own.label, note };
  }
  return { ...given, label, shape: SHAPES.get(given.role) ?? 'region', address: own?.address };
}
