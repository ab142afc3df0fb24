// On a calendar's grid, only its place says when an event is.
import { wholeText } from '../../snapshot/content';
import type { Part } from '../../snapshot/tree';
import { type Box, boxOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, closest, styleOf } from '../dom/tree';

// The words that locales put beside an hour.
const HOUR = 'h|uhr|uur|ч|时|時|시|点|點';
const AFTERNOON = 'p\\.?m\\.?|下午|午後|오후|م';
const HALF = `${AFTERNOON}|a\\.?m\\.?|上午|午前|오전|ص`;
const TIME = new RegExp(
  `^\\s*(?:(${HALF})|(kl\\.?|klo))?\\s*([01]?\\d|2[0-4])(?:[:.h]([0-5]\\d))?\\s*(?:(${HALF})|(${HOUR}))?\\s*$`,
  'i',
);
const IS_AFTERNOON = new RegExp(AFTERNOON, 'i');
const FEWEST_LABELS = 4;
const MOST_PARTS = 5000;

/** The minute of the day that a text names, if that is all it says. */
export function minuteOf(text: string): number | undefined {
  const match = text.length < 60 && /\d/.test(text) && TIME.exec(text);
  if (!match) return undefined;
  const [, halfBefore, unitBefore, hour, minute, halfAfter, unitAfter] = match;
  const half = halfBefore ?? halfAfter;
  if (!(half ?? minute ?? unitBefore ?? unitAfter)) return undefined;
  return (half ? (Number(hour) % 12) + (IS_AFTERNOON.test(half) ? 12 : 0) : Number(hour)) * 60 + Number(minute ?? 0);
}

interface Label {
  node: Text;
  minute: number;
  box: Box;
}

/** Gives each event beside a scale of times its day and time. `times` are the texts that name a time, in order. */
export function placeEvents(root: Part<Node>, times: Text[]): void {
  if (times.length < FEWEST_LABELS || times.length > MOST_PARTS / 10) return;
  const upright = times.map((node) => ({ node, minute: minuteOf(node.data) as number, box: boxOf(node) }));
  // A timeline is a calendar on its side.
  for (const turn of [(box: Box) => box, transpose]) {
    const scale = scaleIn(upright.map((label) => ({ ...label, box: turn(label.box) })));
    if (scale) place(root, scale, (node) => turn(boxOf(node)));
  }
}

function transpose({ x, y, width, height }: Box): Box {
  return { x: y, y: x, width: height, height: width };
}

/** The longest run of labels, one below the other, whose places are in proportion to their times. */
function scaleIn(labels: Label[]): Label[] | undefined {
  let longest: Label[] = [];
  for (const [index, first] of labels.slice(0, 60).entries()) {
    const run = [first];
    for (const label of labels.slice(index + 1)) {
      const { box, minute } = label;
      const last = run.at(-1) as Label;
      if (minute <= last.minute || box.y <= last.box.y || Math.abs(box.x - first.box.x) > first.box.width) continue;
      if (run.length < 2 || Math.abs(first.box.y + (minute - first.minute) * paceOf(run) - box.y) < 4) run.push(label);
    }
    if (run.length > longest.length) longest = run;
  }
  return longest.length >= FEWEST_LABELS ? longest : undefined;
}

/** Pixels a minute. */
function paceOf(scale: Label[]): number {
  const [first, last] = [scale[0], scale.at(-1)] as [Label, Label];
  return (last.box.y - first.box.y) / (last.minute - first.minute);
}

function place(root: Part<Node>, scale: Label[], measure: (node: Node) => Box): void {
  const [first, second] = scale as [Label, Label];
  const pace = paceOf(scale);
  const step = second.box.y - first.box.y;
  const bottom = (scale.at(-1) as Label).box.y + step;
  const holder = ancestry(first.node).filter((each) => dom(each).contains(second.node))[5];
  const events: { part: Part<Node>; box: Box }[] = [];
  const headers: { text: string; box: Box; element: Element }[] = [];
  let room = MOST_PARTS;
  const visit = (part: Part<Node>, inside: boolean): void => {
    const element = part.source as HTMLTableCellElement;
    if (!part.children.length || (inside && --room < 0)) return;
    const text = inside ? wholeText(part) : '';
    if (text && !scale.some(({ node }) => dom(element).contains(node))) {
      const box = measure(element);
      const beside = box.x >= first.box.x + first.box.width - 2 || box.x + box.width <= first.box.x + 2;
      const within = box.y > first.box.y - step && box.y < bottom && box.height <= bottom - first.box.y;
      if (beside && within && isPlaced(element) && box.y + box.height > first.box.y + first.box.height) {
        events.push({ part, box });
        return;
      }
      if (beside && text.length < 40) headers.push({ text, box, element });
    }
    for (const child of part.children) visit(child, inside || !holder || dom(holder).contains(child.source));
  };
  visit(root, false);

  // A label stands at the top of its slot, or is centred on its line. The events tell which, as most start on a quarter.
  const slot =
    ancestry(first.node)
      .map(measure)
      .findLast(({ height }) => height <= step + 2) ?? first.box;
  const misfit = (top: number): number =>
    events.reduce((sum, { box }) => sum + Math.abs((((((box.y - top) / pace) % 15) + 22.5) % 15) - 7.5), 0);
  const [top = 0] = [slot.y, first.box.y + first.box.height / 2].sort((a, b) => misfit(a) - misfit(b));
  const timeAt = (y: number): string => {
    const exact = first.minute + (y - top) / pace;
    const grain = Math.abs(exact - Math.round(exact / 15) * 15) * pace <= 3 ? 15 : 5;
    const minute = Math.round(exact / grain) * grain;
    return `${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, '0')}`;
  };
  // A column that holds an event is not its heading.
  const above = headers.filter(({ box, element }) =>
    events.every(
      (event) => (box.y + box.height <= event.box.y + 2 || box.y < top) && !dom(element).contains(event.part.source),
    ),
  );
  const inRow = above.filter((header) =>
    above.some(
      ({ box }) =>
        Math.abs(box.y - header.box.y) < 2 && box.x !== header.box.x && Math.abs(box.width - header.box.width) < 3,
    ),
  );
  // Times that can be pressed are choices, and say nothing of what stands beside them.
  const isAxis = !closest(first.node, 'a[href], button, label, [role=button], [role=option], [role=radio]');
  for (const { part, box } of events) {
    const over = inRow.filter((header) => header.box.x <= box.x + 8 && header.box.x + header.box.width > box.x + 8);
    const day = over.findLast(
      (header) => !over.some((outer) => outer.text.length > header.text.length && outer.text.includes(header.text)),
    );
    if (!day && !(isAxis && (events.length > 1 || hasOwnPlace(part.source as Element)))) continue;
    part.note = `${day ? `${day.text}, ` : ''}${timeAt(box.y)}–${timeAt(box.y + box.height)}`;
  }
}

/** An event's place is data, so it is written on the element. A style sheet places what is always there, such as an advert. */
function hasOwnPlace(element: Element): boolean {
  return dom(element).hasAttribute('style') || dom(element).hasAttribute('rowspan');
}

/** Whether it is put in its place by coordinates, or by the rows that it spans. */
function isPlaced(element: HTMLTableCellElement): boolean {
  const { position, gridRowStart, gridColumnStart } = styleOf(element);
  return position === 'absolute' || dom(element).rowSpan > 1 || (gridRowStart !== 'auto' && gridColumnStart !== '');
}
