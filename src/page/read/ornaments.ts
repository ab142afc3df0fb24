// A dot or an icon beside words only decorates them, unless it differs from row to row.
import { wholeText } from '../../snapshot/content';
import { leaf } from '../../snapshot/tree';
import { groupBy } from '../../utils/lists';
import { dom } from '../dom/native';
import { styleOf } from '../dom/tree';
import { colourName } from './colours';
import { familyOf, firstOf, iconName, inkOf } from './icons';
import { dotIn } from './look';
import { isBranch, type Peer, say, wordsOf } from './peers';

interface Ornament {
  part: Peer;
  /** The nearest part around it that has words, or the control that it is in. */
  owner?: Peer;
}

interface Row {
  part: Peer;
  ornaments: Ornament[];
}

const FEWEST_ROWS = 3;
const MOST_IN_A_ROW = 12;
const MOST_DOT_STYLES = 8;
const MOST_ICONS = 3;

/** An empty text that keeps the place of an element which may draw a dot or an icon. Only such a text has classes. */
export function ornamentOf(element: Element, tag: string, styling: string): Peer | undefined {
  const mayDraw = tag === 'svg' || tag === 'img' || (styling && /^(span|i|div|em|sup)$/.test(tag) && isEmpty(element));
  if (!mayDraw) return undefined;
  const part = leaf<Node>('text', element, '');
  part.classes = styling || tag;
  return part;
}

/** A framework leaves a comment where it has drawn nothing. */
function isEmpty({ firstChild }: Element): boolean {
  return !firstChild || (dom(firstChild).nodeType === 8 && !dom(firstChild).nextSibling);
}

/** Ornaments that look different differ in this, and no style is read for it. */
export function drawingKey({ source, classes }: Peer): string {
  const own = dom(source as Element);
  const shape = own.querySelector('use, path') as SVGUseElement | null;
  return `${classes} ${own.getAttribute('src') ?? shape?.getAttribute('d') ?? shape?.href?.baseVal ?? ''}`;
}

/** Gives the ornaments in `parent` that may yet set it apart from its like. */
export function markOrnaments(parent: Peer): Ornament[] | undefined {
  let held: Map<Peer, Ornament[]> | undefined;
  for (const child of parent.children) {
    const inner = child.kind === 'text' ? child.classes && [{ part: child }] : markOrnaments(child);
    if (!inner) continue;
    held ??= new Map();
    held.set(child, inner);
  }
  if (!held) return undefined;
  if (parent.children.length >= FEWEST_ROWS) compareRows(parent, held);
  const all = [...held.values()].flat();
  if (!all.length || all.length > MOST_IN_A_ROW) return undefined;
  const isControl = parent.widget && parent.widget.shape !== 'region';
  // A control or a cell with no words is named by its icon.
  if (!wordsOf(parent)) return isControl || parent.kind === 'cell' ? undefined : all;
  for (const ornament of all) if (!ornament.owner || parent.widget?.shape === 'named') ornament.owner = parent;
  return all;
}

function compareRows(parent: Peer, held: Map<Peer, Ornament[]>): void {
  const records = parent.children.filter((part) => isBranch(part) && part.kind !== 'cell' && wordsOf(part));
  if (records.length < FEWEST_ROWS) return;
  for (const alike of groupBy(records, ({ kind, text }) => kind + text.split(' ', 1).join())) {
    if (alike.length < FEWEST_ROWS || !alike.some((part) => held.has(part))) continue;
    const rows = alike.map((part) => ({ part, ornaments: held.get(part) ?? [] }));
    const marks = dotsOf(rows) ?? iconsOf(rows);
    if (!marks) continue;
    for (const part of alike) held.delete(part);
    if (marks.length === rows.length && areCaptioned(marks)) continue;
    for (const [owner, word] of marks) say(owner, word);
  }
}

type Said = [owner: Peer, word: string];

/** Whether the same words go with the same sign, as "Active" does with a green dot. */
function areCaptioned(marks: Said[]): boolean {
  const byText = groupBy(marks, ([owner]) => wholeText(owner));
  return byText.length < marks.length && byText.length === new Set(marks.map(([, word]) => word)).size;
}

function dotsOf(rows: Row[]): Said[] | undefined {
  // Rows often carry their record's number in a class.
  const styles = groupBy(
    rows,
    ({ part, ornaments }) => part.classes.replace(/\d+/g, '') + ornaments.map((each) => each.part.classes).join(),
  );
  if (styles.length < 2 || styles.length > MOST_DOT_STYLES) return undefined;
  // A dot may take its colour from any box around it, so each row's is read.
  const marks = rows.flatMap(({ ornaments }): Said[] => {
    const dots = ornaments.map(({ part }) => roundDot(styleOf(part.source as Element)));
    const [dot, another] = dots.filter(Boolean);
    return dot && !another ? [[ornaments[dots.indexOf(dot)]?.owner as Peer, dot]] : [];
  });
  const differ = marks.length < rows.length || marks.some(([, dot]) => dot !== marks[0]?.[1]);
  return marks.length && differ ? marks : undefined;
}

function roundDot(style: CSSStyleDeclaration): string {
  return style.borderTopLeftRadius === '0px' ? '' : dotIn(style);
}

/** A few icons that recur are states, as a tick and a cross are. Where each row has its own, they illustrate. */
function iconsOf(rows: Row[]): Said[] | undefined {
  if (!rows.every(({ ornaments: [first] }) => first && !first.owner?.widget)) return undefined;
  const icons = rows.map(({ ornaments }) => ornaments[0] as Required<Ornament>);
  const recur = ({ length }: unknown[]): boolean => length > 1 && length <= MOST_ICONS && length < rows.length;
  if (!recur(groupBy(icons, ({ part }) => drawingKey(part)))) return undefined;
  const kinds = groupBy(icons, ({ part }) => drawingKey(part) + inkOf(part.source as Element));
  const isSeen = ({ part }: Ornament): boolean =>
    dom(part.source as Element).checkVisibility({ opacityProperty: true });
  if (!recur(kinds) || !icons.every(isSeen)) return undefined;
  const samples = kinds.map(([first]) => first?.part.source as Element);
  const names = samples.map((icon) => firstOf(familyOf(icon), iconName));
  const colours = samples.map((icon) => colourName(inkOf(icon)));
  const areDistinct = (words: string[]): boolean => words.every(Boolean) && new Set(words).size === words.length;
  // In one colour, the icons of tiles illustrate, and those beside links tell a kind that the links tell too.
  const isPlainList = rows.every(({ part }, n) => part.kind !== 'block' && !holdsControl(icons[n]?.owner as Peer));
  if (!areDistinct(colours) && !(areDistinct(names) && isPlainList)) return undefined;
  if (!names.some(Boolean) && !samples.every((icon) => dom(icon).localName === 'svg')) return undefined;
  const words = areDistinct(names) ? names : names.map((name, n) => `${colours[n]} ${name || 'icon'}`);
  return kinds.flatMap((same, n) => same.map(({ owner }): Said => [owner, words[n] as string]));
}

function holdsControl({ widget, children }: Peer): boolean {
  return Boolean(widget) || children.some(holdsControl);
}
