// Decides whether a row still shows the same record. Lists reuse their elements, so a "Delete" button can stay
// the same node while the order beside it becomes another.

import { Changes } from '../dom/changes';
import { dom } from '../dom/native';
import { ancestry, type Field, isElement, isText, isTextField, parentOf, shadowOf, type Win } from '../dom/tree';
import { isCodeEditor } from '../editors/code-editors';
import { isPictureSized } from '../read/images';
import type { Counters } from './counters';

/** One record as a row shows it. A row that comes to show another gets a new object. */
export interface RowRecord {
  pieces: string[];
  key: string;
  /** The row's place among its siblings, so that a running number is not taken for an id. */
  place: number;
  outer: RowRecord | undefined;
  /** We wrote into the row, so its next change is ours. */
  edited: boolean;
}

const MOST_PIECES = 8;
/** A notebook counts the runs of its cells beside them, as `In [3]:`, or `[*]:` while one runs. */
const PROMPT = /^\p{L}{0,4} ?\[[\d\s*]*\]:$/u;
/** Starts a piece that is an editor's text. */
const EDITED = '\0';
const KEYS = ['data-id', 'data-key', 'data-row-key', 'row-id', 'id'];

export class Records {
  private readonly known = new WeakMap<Element, RowRecord>();
  private checked = new Map<Element, RowRecord | undefined>();
  private places = new Map<Element, number>();

  // Reading every row again would take a third of a snapshot's time, so what no mutation touched is kept.
  private readonly changes: Changes;
  private rows = new WeakMap<Node, boolean>();
  private unchanged = new WeakSet<Node>();

  constructor(
    private readonly win: Win,
    private readonly counters: Counters,
    signal: AbortSignal,
  ) {
    this.changes = new Changes(
      win,
      { childList: true, characterData: true, attributeFilter: ['class', 'role', 'src', ...KEYS] },
      signal,
    );
  }

  /** The page may have changed since the last question. */
  expire(): void {
    this.checked = new Map();
    this.places = new Map();
    const changes = this.changes.take();
    // What was out of the document could change unseen, so anything but a bare element counts as a change to all.
    const unseen = changes?.some(({ addedNodes }) =>
      [...addedNodes].some((node) => dom(node as Element).firstElementChild),
    );
    if (!changes || unseen) {
      this.rows = new WeakMap();
      this.unchanged = new WeakSet();
      return;
    }
    for (const target of new Set(changes.map((change) => change.target))) this.touch(target as Element);
  }

  private touch(target: Element): void {
    const { parentElement, children = [], previousElementSibling, nextElementSibling } = dom(target);
    // Whether something is a row depends on its class and its first child, and on its neighbours'.
    for (const each of [...children, target, previousElementSibling, nextElementSibling]) {
      if (!each) continue;
      this.rows.delete(each);
      this.unchanged.delete(each);
    }
    for (let outer = parentElement; outer; outer = dom(outer).parentElement) this.unchanged.delete(outer);
  }

  private isRow(element: Element): boolean {
    let row = this.rows.get(element);
    if (row === undefined) {
      row = isRow(element);
      if (this.isWatched(element)) this.rows.set(element, row);
    }
    return row;
  }

  private isWatched(element: Element): boolean {
    return dom(this.win.document).contains(element);
  }

  /** The record that an element belongs to now, if it is in a row or a card. */
  of(element: Element | null): RowRecord | undefined {
    if (!element) return undefined;
    if (this.checked.has(element)) return this.checked.get(element);
    const record = this.isRow(element) ? this.read(element) : this.of(dom(element).parentElement ?? parentOf(element));
    this.checked.set(element, record);
    return record;
  }

  /** The row or card that a node is in, if that is near: the first that says more than one thing. */
  rowOf(node: Node): HTMLElement | undefined {
    const rows = ancestry(node)
      .slice(0, 8)
      .filter((each) => dom(each).parentElement && this.of(each) !== this.of(dom(each).parentElement));
    return rows.find((row) => !this.of(row)?.outer) ?? rows[0];
  }

  /** Whether the row that `node` was drawn anew in shows what an earlier one did. */
  isRedrawn(before: RowRecord | undefined, now: RowRecord | undefined, node: Node): boolean {
    if (!before || !now) return before === now;
    if (isSameRecord(before, now)) return true;
    if (before.key !== now.key) return false;
    const same =
      before.pieces.length === now.pieces.length &&
      before.pieces.every((piece, n) => this.counters.same(piece, now.pieces[n] as string, node));
    return (
      (same || (now.key !== '' && before.pieces[0] === now.pieces[0])) && this.isRedrawn(before.outer, now.outer, node)
    );
  }

  private read(row: Element): RowRecord {
    const before = this.known.get(row);
    const kept = before && this.unchanged.has(row) ? before : undefined;
    const { pieces, live } = kept ? { pieces: kept.pieces, live: false } : piecesOf(row);
    // A row with little to say, such as one item of a card's menu, belongs to the record around it.
    const outer = pieces.length < 2 ? this.of(dom(row).parentElement ?? parentOf(row)) : undefined;
    if (kept && kept.outer === outer && !kept.edited) return kept;
    if (!live && this.isWatched(row)) this.unchanged.add(row);
    const now = { pieces, key: keyOf(row), place: this.placeOf(row), outer, edited: false };
    const alike =
      before?.key === now.key && (isSameRecord(before.outer, outer) || (isMute(before) && pieces.length > 1));
    if (alike && (before.edited || isSame(before, now, row, this.counters))) {
      return Object.assign(before, now);
    }
    this.known.set(row, now);
    return now;
  }

  private placeOf(row: Element): number {
    if (!this.places.has(row)) {
      let place = 0;
      for (let next = dom(dom(row).parentNode)?.firstElementChild; next; next = dom(next).nextElementSibling)
        this.places.set(next, ++place);
    }
    return this.places.get(row) ?? 0;
  }
}

/** Whether a box looks like a row comes and goes with its neighbours, so one that says nothing stands for that around it. */
export function isSameRecord(a: RowRecord | undefined, b: RowRecord | undefined): boolean {
  if (a && b && isMute(a) && isMute(b) && !(a.outer && b.outer)) return true;
  return tellingOf(a) === tellingOf(b);
}

/** A list may draw a row anew, and move a control that it keeps into it. */
export function isCopyOf(a: RowRecord, b: RowRecord): boolean {
  return a.key === b.key && a.pieces.join('\n') === b.pieces.join('\n') && isSameRecord(a.outer, b.outer);
}

function tellingOf(record: RowRecord | undefined): RowRecord | undefined {
  return record && isMute(record) ? tellingOf(record.outer) : record;
}

function isMute({ key, pieces }: RowRecord): boolean {
  return !key && pieces.every((piece) => piece.startsWith(EDITED));
}

function isRow(element: Element): boolean {
  const own = dom(element);
  const tag = own.localName;
  // A table's head is no record, though its month or its count changes.
  if (tag === 'tr') return dom(own.parentElement)?.localName !== 'thead';
  if (tag === 'li' || tag === 'article' || tag === 'dialog') return true;
  if (tag === 'td' || tag === 'th' || tag === 'body' || tag === 'tbody') return false;
  const role = own.getAttribute('role');
  if (role) return /^(row|listitem|option|article|treeitem|dialog|alertdialog)$/.test(role);
  const next = own.nextElementSibling;
  const previous = own.previousElementSibling;
  if (!isAlike(element, next) && !isAlike(element, previous)) return false;
  if (own.childElementCount) return own.getElementsByTagName('*').length < 200;
  // A component that says one thing is a button or the like.
  if (shadowOf(element) && piecesOf(element).pieces.length > 1) return true;
  // Two or three plain buttons are a toolbar, and "Play" that turns into "Pause" is the same button.
  return [...(dom(own.parentNode)?.children ?? [])].slice(0, 12).filter((other) => isAlike(element, other)).length >= 4;
}

function isAlike(element: Element, other: Element | null): boolean {
  const [a, b] = [dom(element), dom(other)];
  if (b?.localName !== a.localName) return false;
  return (
    b.classList[0] === a.classList[0] && dom(b.firstElementChild)?.localName === dom(a.firstElementChild)?.localName
  );
}

function isEditor(element: HTMLElement): boolean {
  return element.hasAttributes() && (element.contentEditable === 'true' || isCodeEditor(element));
}

/** Content goes by its file, as it may gain a description. */
function nameOfPicture(picture: HTMLImageElement): string {
  return !picture.src.startsWith('data:') && isPictureSized(picture) ? picture.src : picture.alt;
}

/** The count on a tab. */
function isBadge({ parentElement }: Text, text: string): boolean {
  return /^\d{1,3}$/.test(text) && Boolean(dom(parentElement)?.closest('[role=tab]'));
}

function keyOf(row: Element): string {
  const own = dom(row);
  if (own.hasAttributes()) for (const name of KEYS) if (own.hasAttribute(name)) return own.getAttribute(name) as string;
  return '';
}

/** A row's first texts, its pictures, then the values of its fields. `live` ones can change with no mutation of the document. */
function piecesOf(row: Element): { pieces: string[]; live: boolean } {
  const pieces: string[] = [];
  const values: string[] = [];
  let live = false;
  const pictures: HTMLImageElement[] = [];
  const visit = (parent: Node): void => {
    const root = isElement(parent) && shadowOf(parent);
    if (root) {
      live = true;
      visit(root);
    }
    for (let node = dom(parent).firstChild; node && pieces.length < MOST_PIECES; node = dom(node).nextSibling) {
      if (isText(node)) {
        const text = node.data.slice(0, 2000).trim();
        if (text && !PROMPT.test(text) && !isBadge(node, text)) pieces.push(text);
      } else if (isElement(node)) {
        const tag = dom(node).localName;
        if (tag === 'img') pictures.push(node as HTMLImageElement);
        else if (tag === 'div' && isEditor(node)) pieces.push(EDITED + dom(node).textContent.slice(0, 2000));
        else if (tag === 'textarea' && (node as Field).value) {
          live = true;
          pieces.push((node as Field).value);
        } else if ((tag === 'input' || tag === 'textarea') && isTextField(node)) values.push(node.value);
        else if (tag !== 'select' && tag !== 'style') visit(node);
      }
    }
  };
  visit(row);
  // A card with no words but its button's is told from the next by its picture.
  if (pieces.length < 3) pieces.push(...pictures.map(nameOfPicture).filter(Boolean));
  return values.length ? { pieces: [...pieces, ...values.filter(Boolean)], live: true } : { pieces, live };
}

/** The first piece that told the row from its neighbours decides: the record is the same if that is still there. */
function isSame(before: RowRecord, now: RowRecord, row: Element, counters: Counters): boolean {
  if (before.pieces.length === now.pieces.length && before.pieces.every((piece, n) => piece === now.pieces[n]))
    return true;
  const present = now.pieces;
  // What counts, ticks or is being edited tells no record from another.
  const moves = (piece: string): boolean =>
    piece.startsWith(EDITED) ||
    counters.isAge(piece) ||
    present.some((other) => other !== piece && counters.same(piece, other, row));
  const old = before.pieces.filter((piece) => (present.includes(piece) ? !counters.isAge(piece) : !moves(piece)));
  if (present.length && present.every((piece) => before.pieces.some((was) => counters.same(was, piece, row))))
    return true;
  const neighbours = neighboursOf(row).map((other) => piecesOf(other).pieces);
  let lost = false;
  for (const piece of old) {
    const isRunningNumber = Number(/^#?(\d+)\.?$/.exec(piece)?.[1]) === before.place;
    const holders = neighbours.filter((pieces) => pieces.includes(piece)).length;
    if (present.includes(piece)) {
      if (!holders && !isRunningNumber && piece.length > 1) return true;
    } else if (holders < 2 && !isRunningNumber) return false;
    else lost = true;
  }
  return !lost;
}

function neighboursOf(row: Element): Element[] {
  const neighbours: Element[] = [];
  for (const way of ['previousElementSibling', 'nextElementSibling'] as const) {
    for (let other = dom(row)[way], n = 0; other && n < 6; other = dom(other)[way], n++) neighbours.push(other);
  }
  return neighbours;
}
