// The second snapshot source: Chrome's accessibility tree, cut down in two passes.
import type { Protocol } from 'devtools-protocol';
import type { AxPart } from '../../page/read/adopt';
import type { FrameLines, ReadOptions } from '../../snapshot/lines';
import type { PartKind } from '../../snapshot/tree';
import type { CdpFrame } from './frame';

type AxNode = Protocol.Accessibility.AXNode;

const CONTROL =
  /^(link|button|checkbox|radio|switch|tab|option|treeitem|menuitem\w*|combobox|textbox|searchbox|spinbutton|slider|progressbar|meter|gridcell|dialog|alertdialog|alert|main|navigation|listbox|menu|tree|img)$/;
const NAMED_GROUP = /^(group|radiogroup|region|form|search|list|table|grid|toolbar|tablist|tabpanel|complementary)$/;
const ROLES = new Map(
  Object.entries({
    image: 'img',
    Canvas: 'img',
    Video: 'img',
    SvgRoot: 'img',
    DisclosureTriangle: 'button',
    DisclosureTriangleGrouped: 'button',
    ToggleButton: 'button',
    PopUpButton: 'button',
    Date: 'textbox',
    DateTime: 'textbox',
    InputTime: 'textbox',
    ColorWell: 'textbox',
    'doc-noteref': 'link',
    'doc-backlink': 'link',
    'doc-biblioref': 'link',
  }),
);
const KINDS: [RegExp, PartKind][] = [
  [/^StaticText$/, 'text'],
  [/^LineBreak$/, 'break'],
  [/^heading$/, 'heading'],
  [/^(listitem|article)$/, 'item'],
  [/^(row|LayoutTableRow)$/, 'row'],
  [/^(cell|gridcell|columnheader|rowheader|LayoutTableCell)$/, 'cell'],
  [/^Iframe/, 'frame'],
];
const BLOCK = /^(paragraph|heading|list|table)$/;
const STATES = ['checked', 'pressed', 'selected', 'expanded', 'disabled', 'required', 'readonly'];

export async function readAccessibilityTree(frame: CdpFrame, options: ReadOptions): Promise<FrameLines> {
  const { session } = frame;
  let nodes: AxNode[];
  try {
    await session.send('Accessibility.enable');
    ({ nodes } = await session.send('Accessibility.getFullAXTree', { frameId: frame.id }));
  } finally {
    // While the domain is on, Chrome keeps the tree up to date, which slows the page.
    await session.tell('Accessibility.disable');
  }
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const used: number[] = [];
  const children = nodes[0] ? collapse(nodes[0], byId, mark(nodes, byId), used) : [];
  await frame.revealer.send('node', used);
  return frame.call('readTree', { kind: 'block', children }, options);
}

/** The first pass: the nodes that say or do something, and all that they are in. */
function mark(nodes: AxNode[], byId: Map<string, AxNode>): Set<AxNode> {
  const marked = new Set<AxNode>();
  for (const node of nodes) {
    const kind = kindOf(node);
    if (node.ignored || !(widgetOf(node) || kind === 'text' || kind === 'break' || kind === 'cell' || kind === 'frame'))
      continue;
    for (let each: AxNode | undefined = node; each && !marked.has(each); each = byId.get(each.parentId ?? ''))
      marked.add(each);
  }
  return marked;
}

/** The second pass: drops what is not marked, and wrappers that add nothing to their only child. */
function collapse(node: AxNode, byId: Map<string, AxNode>, marked: Set<AxNode>, used: number[]): AxPart[] {
  if (!marked.has(node) || node.role?.value === 'ListMarker') return [];
  const kind = node.ignored ? 'block' : kindOf(node);
  if (kind === 'text' || kind === 'break') return [{ kind, text: String(node.name?.value ?? '') }];
  const inner = (node.childIds ?? []).flatMap((id) => byId.get(id) ?? []);
  const children = inner.flatMap((child) => collapse(child, byId, marked, used));
  const widget = node.ignored ? undefined : widgetOf(node);
  const [only] = inner.filter((child) => marked.has(child));
  const wrapsOne = kind === 'block' && !widget && children.length === 1 && BLOCK.test(only?.role?.value);
  if (wrapsOne || !node.backendDOMNodeId) return children;
  used.push(node.backendDOMNodeId);
  return [
    { kind, node: node.backendDOMNodeId, widget, level: Math.min(6, Number(property(node, 'level') ?? 2)), children },
  ];
}

function kindOf({ role }: AxNode): PartKind {
  return KINDS.find(([roles]) => roles.test(role?.value))?.[1] ?? 'block';
}

function property({ properties }: AxNode, name: string): unknown {
  return properties?.find((each) => each.name === name)?.value.value;
}

function widgetOf(node: AxNode): AxPart['widget'] {
  const given = String(node.role?.value);
  const editable = property(node, 'editable') === 'richtext' && property(node, 'focusable') && given === 'generic';
  const role = editable ? 'textbox' : (ROLES.get(given) ?? given);
  const label = String(node.name?.value ?? '')
    .replace(/\s+/g, ' ')
    .trim();
  if (!CONTROL.test(role) && !(label && NAMED_GROUP.test(role))) return undefined;
  const states = STATES.flatMap((name) => {
    const value = String(property(node, name));
    return value === 'true' ? name : value === 'mixed' ? value : [];
  });
  const value = /^(slider|spinbutton|progressbar|meter)$/.test(role) ? String(node.value?.value ?? '') : undefined;
  return { role, label, states, value };
}
