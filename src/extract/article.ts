import type { ElementContent } from 'hast';
import { toMdast } from 'hast-util-to-mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown } from 'mdast-util-to-markdown';
import {
  best,
  type Child,
  findAll,
  is,
  isFurniture,
  isPart,
  linkWeightOf,
  type OutlineNode,
  partsOf,
  pathTo,
  rawText,
  textOf,
  weightOf,
} from '../snapshot/outline';
import { proseOf } from './choose';
import type { Rows } from './rows';
import { isTable, readTable, tableRows } from './table';

/** The tags that mean something in Markdown. Any other is a plain block or span. */
const MEANINGFUL = /^(h[1-6]|p|ul|ol|li|dl|dt|dd|blockquote|code|kbd|samp|tt|br|hr)$/;
const CLUTTER =
  /(^|[\s_-])(share|sharing|social|related|newsletter|subscribe|ads?|advert\w*|promo|cookies?|breadcrumbs?|sidebar|toc|navbox|editsection|pagination|pager)($|[\s_-])/i;
const SHORT = 500;
const MIN_IMAGE = 48;

/** The part of the page that holds its running text, with the page's heading if that stands outside. */
export function findArticle(root: OutlineNode): OutlineNode {
  let article = root;
  for (let next: OutlineNode | undefined = root; next && proseOf(next) >= 0.8 * proseOf(root) && proseOf(next); ) {
    if (/^(p|pre|ul|ol|dl|table|blockquote)$/.test(next.tag) && weightOf(next) < 0.9 * weightOf(article)) break;
    article = next;
    if (next.tag === 'article') break;
    next = best(partsOf(next), proseOf);
    // Headings, lists and tables beside the longest stretch belong to the same text.
    if (
      partsOf(article).some((part) => part !== next && /^(h[2-6]|p|pre|table|figure)$/.test(part.tag) && weightOf(part))
    )
      break;
  }
  const hasText = (part: OutlineNode) => part.tag === 'h1' && textOf(part);
  const heading = findAll(article, hasText).length
    ? undefined
    : findAll(root, hasText).findLast(({ id }) => id < article.id);
  // A product's price and details lie between its heading and its few lines of description.
  if (heading && weightOf(article) < SHORT) {
    const around = pathTo(root, heading).findLast((part) => pathTo(part, article).length) as OutlineNode;
    return prune(around, weightOf(around));
  }
  const cleaned = prune(weightOf(article) > 0.9 * weightOf(root) ? unframe(article) : article, weightOf(article));
  return heading ? { ...cleaned, tag: 'div', children: [prune(heading, weightOf(article)), cleaned] } : cleaned;
}

/** On a page that marks no landmarks: without the menus above its heading, and the links below its last text. */
function unframe(page: OutlineNode): OutlineNode {
  const heading = findAll(page, (part) => part.tag === 'h1' && textOf(part))[0];
  if (!heading) return page;
  const path = pathTo(page, heading);
  const trim = (part: OutlineNode, at: number): OutlineNode => {
    const next = path[at + 1];
    if (!next) return part;
    const isMenu = (child: Child): boolean => {
      if (!isPart(child) || child === next || proseOf(child)) return false;
      const linked = linkWeightOf(child) / weightOf(child);
      return child.id < next.id ? linked > 0.25 : linked > 0.5 && proseOf(next) === proseOf(page);
    };
    return {
      ...part,
      children: part.children
        .filter((child) => !isMenu(child))
        .map((child) => (child === next ? trim(next, at + 1) : child)),
    };
  };
  return trim(page, 0);
}

function prune(part: OutlineNode, total: number): OutlineNode {
  const isClutter = (child: OutlineNode): boolean => {
    if (weightOf(child) > total / 2) return false;
    if (isFurniture(child) && !(child.tag === 'aside' && linkWeightOf(child) < weightOf(child) / 4)) return true;
    if (is(child, /^(button|select|input|textarea|dialog)$/) && !/^h[1-6]$/.test(part.tag)) return true;
    return (
      CLUTTER.test(`${child.attributes.class} ${child.attributes.id}`) &&
      proseOf(child) < weightOf(child) / 2 + 1 &&
      !is(child, /^(h[1-6]|section)$/)
    );
  };
  if (part.tag === 'pre') return part;
  const children = part.children.flatMap((child): Child[] =>
    isPart(child) ? (isClutter(child) ? [] : [prune(child, total)]) : [child],
  );
  return { ...part, children };
}

export function toMarkdownText(part: OutlineNode): string {
  return render(toHtml(part));
}

export function rowsToMarkdown({ columns, rows }: Rows): string {
  return render([
    tableOf(
      columns,
      rows.map((row) => row.map((cell) => [text(cell)])),
    ),
  ]);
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
  const head = element(
    'tr',
    columns.map((name) => element('th', [text(name)])),
  );
  return element('table', [
    head,
    ...rows.map((cells) =>
      element(
        'tr',
        cells.map((cell) => element('td', cell)),
      ),
    ),
  ]);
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
    return [
      element('pre', [
        element('code', [text(codeText(child))], { className: language ? [`language-${language}`] : [] }),
      ]),
    ];
  }
  const table = isTable(child) && readTable(child);
  if (table && table.body.length > (table.head.length ? 0 : 2)) {
    const { columns, rows } = tableRows(table, { links: false });
    const caption = partsOf(child).filter((part) => part.tag === 'caption');
    const names = table.head.length ? columns : columns.map(() => '');
    return [
      ...caption.flatMap(toHtml),
      tableOf(
        names,
        rows.map((row) => row.map((cell) => [text(cell)])),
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
