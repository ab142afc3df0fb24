import type { ElementContent } from 'hast';
import { toMdast } from 'hast-util-to-mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown } from 'mdast-util-to-markdown';
import {
  asSeen,
  type Child,
  findAll,
  isPart,
  labelOf,
  linksOf,
  type OutlineNode,
  partsOf,
  rawText,
  textOf,
} from '../snapshot/outline';
import type { Rows } from './rows';
import { isTable, readTable, tableColumns } from './table';

/** The tags that mean something in Markdown. Any other is a plain block or span. */
const MEANINGFUL = /^(h[1-6]|p|ul|ol|li|dl|dt|dd|blockquote|code|kbd|samp|tt|br|hr)$/;
const MIN_IMAGE = 48;

export function toMarkdownText(part: OutlineNode): string {
  return render(toHtml(part));
}

export function rowsToMarkdown({ columns, rows }: Rows): string {
  const cells = rows.map((row) => row.map((cell) => [text(cell)]));
  return render([tableOf(columns, cells)]);
}

function render(children: ElementContent[]): string {
  const tree = toMdast({ type: 'root', children });
  return toMarkdown(tree, { bullet: '-', extensions: [gfmToMarkdown({ tablePipeAlign: false })] }).trim();
}

const text = (value: string): ElementContent => ({ type: 'text', value });

function element(tagName: string, children: ElementContent[], properties = {}): ElementContent {
  return { type: 'element', tagName, properties, children };
}

function tableOf(columns: string[], rows: ElementContent[][][]): ElementContent {
  const head = columns.map((name) => element('th', [text(name)]));
  const body = rows.map((cells) => cells.map((cell) => element('td', cell)));
  const lines = [head, ...body].map((cells) => element('tr', cells));
  return element('table', lines);
}

function toHtml(child: Child): ElementContent[] {
  if (!isPart(child)) return [text(child)];
  const { tag, attributes, box, inline } = child;
  if (tag === 'img') {
    return attributes.src && Math.min(box.width, box.height) >= MIN_IMAGE
      ? [element('img', [], { src: attributes.src, alt: attributes.alt })]
      : [];
  }
  if (tag === 'pre') {
    const classes = [child, ...partsOf(child)].map((part) => part.attributes.class).join(' ');
    const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1];
    const className = language ? [`language-${language}`] : [];
    return [element('pre', [element('code', [text(codeText(child))], { className })])];
  }
  const table = isTable(child) && readTable(child);
  if (table && table.body.length > (table.head.length ? 0 : 2)) {
    const columns = tableColumns(table);
    const caption = partsOf(child).filter((part) => part.tag === 'caption');
    return [
      ...caption.flatMap(toHtml),
      tableOf(
        columns.map(({ name }) => (table.head.length ? name : '')),
        (columns[0]?.cells ?? []).map((_, row) =>
          columns.map(({ cells, parts }) => withLinks(parts[row], cells[row] as string)),
        ),
      ),
    ];
  }
  const children = child.children.flatMap(toHtml);
  // The mark beside a heading that links to it.
  if (tag === 'a' && /^[¶#§🔗]$/u.test(textOf(child))) return [];
  if (tag === 'a' && !attributes.href) return children;
  if (
    !/^(br|hr)$/.test(tag) &&
    !textOf(child) &&
    !findAll(child, (part) => part.tag === 'img' && toHtml(part).length).length
  ) {
    return rawText(child) ? [text(' ')] : [];
  }
  if (!inline && /^[|·•]$/.test(textOf(child))) return [];
  if (attributes.role === 'heading')
    return [element(`h${Math.min(6, Number(attributes['aria-level']) || 2)}`, children)];
  // Markdown has no emphasis that starts or ends with a space.
  if (/^(a|b|strong|i|em|del|s)$/.test(tag)) {
    return [...shed(children, 0), element(tag, children, { href: attributes.href }), ...shed(children, -1)];
  }
  if (MEANINGFUL.test(tag)) return [element(tag, children, { start: attributes.start })];
  return inline ? children : [element('div', children)];
}

/** A table's cell is one line of `words`, with the links that it has. */
function withLinks(cell: OutlineNode | undefined, words: string): ElementContent[] {
  const nodes: ElementContent[] = [];
  let rest = words;
  for (const link of cell ? linksOf(asSeen(cell)) : []) {
    const label = labelOf(link);
    const at = label ? rest.indexOf(label) : -1;
    if (at < 0) continue;
    nodes.push(text(rest.slice(0, at)), element('a', [text(label)], { href: link.attributes.href }));
    rest = rest.slice(at + label.length);
  }
  return [...nodes, text(rest)];
}

/** Takes the white space off the start (0) or the end (-1) of `nodes`, and gives it back. */
function shed(nodes: ElementContent[], end: 0 | -1): ElementContent[] {
  const node = nodes.at(end);
  if (node?.type !== 'text') return [];
  const trimmed = end ? node.value.trimEnd() : node.value.trimStart();
  if (trimmed === node.value) return [];
  node.value = trimmed;
  if (!trimmed) {
    nodes.splice(end, 1);
    shed(nodes, end);
  }
  return [text(' ')];
}

/** The text of a code block, whose lines may be parted by line breaks or by elements. */
function codeText(part: OutlineNode): string {
  const lines = part.children.map((child) => {
    if (!isPart(child) || child.tag === 'br') return rawText(child);
    return child.inline ? codeText(child) : codeText(child).replace(/\n?$/, '\n');
  });
  return lines.join('');
}
