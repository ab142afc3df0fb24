// Finds the state that only a style shows: the one tab, row or star that differs from its like.
// Styles are slow to read, so classes choose the candidates, and one look is read for each set of classes.
import { groupBy } from '../../utils/lists';
import { dom } from '../dom/native';
import { parentOf } from '../dom/tree';
import { colourName, isColourName } from './colours';
import { contrast, type Likeness, MOST_VARIANTS } from './contrast';
import {
  allClasses,
  controlIn,
  FIELDS,
  holderOf,
  isAtRest,
  isBranch,
  lookAt,
  type Peer,
  pathToControl,
  SPOKEN,
  say,
  statesOf,
  type Variant,
  wordsOf,
} from './peers';
import { markRedBorders } from './red-borders';
import { redRows } from './red-rows';
import { stepColours } from './steps';
import { withoutPassing } from './styling';

const MOST_ROWS = 500;
const MOST_TABS = 12;
const WEIGHTY = /bold|weight|fw-|read|unseen|new/i;

/** What a toggle's classes were found to mean, for when all its like have come to share them. */
const lit = new WeakMap<Node, { key: string; word: string }>();

/** The classes of the groups of controls that showed nothing in this reading. A list repeats them in every row. */
const plain = new Set<string>();

export function markStandouts(root: Peer): void {
  plain.clear();
  const fields: Peer[] = [];
  /** Gives whether anything in the part has a class. Where nothing has, nothing is set apart. */
  const visit = (parent: Peer): boolean => {
    let branches = 0;
    let rows = false;
    let styled = Boolean(parent.innerClasses);
    for (const child of parent.children) {
      if (child.kind === 'text') continue;
      if (child.widget && FIELDS.has(child.widget.role)) fields.push(child);
      if (visit(child) || child.classes) styled = true;
      if (isBranch(child)) branches++;
      if (child.kind === 'row') rows = true;
    }
    if (!styled || branches > MOST_ROWS) return styled;
    if (branches >= 2 && !parent.children.some(isProse))
      for (const peers of groupBy(parent.children.filter(isBranch), shapeOf)) compareSiblings(peers);
    if (rows) for (const row of redRows(parent)) if (!isMarked(row)) say(row, 'red');
    return true;
  };
  visit(root);
  markRedBorders(fields);
}

function isProse({ kind, text }: Peer): boolean {
  return kind === 'text' && text.length > 3 && text.trim().length > 3;
}

function shapeOf({ kind, widget }: Peer): string {
  return kind === 'row' || !widget ? kind : widget.role;
}

function compareSiblings(peers: Peer[]): void {
  const [first] = peers;
  if (!first || peers.length < 2) return;
  if (peers.every(pathToControl)) compareControls(peers, false);
  else if (first.kind !== 'cell') {
    // The blocks of a page's layout differ as a matter of course. Those that are built alike are a list.
    for (const records of groupBy(peers, buildOf)) {
      if (records.length < 2) continue;
      if (!areAlike(records, ownClasses)) mark(records, 'record', ownClasses);
      compareColumns(
        records,
        0,
        records.some(({ note }) => note === 'bold'),
      );
    }
  }
  const steps = stepColours(peers);
  if (!steps.some(([step]) => isMarked(step))) for (const [step, colour] of steps) say(step, colour);
}

function ownClasses({ classes }: Peer): string {
  return classes;
}

/** A block's signature, but for its first class, which may be its state. A row of one cell is a notice or a form. */
function buildOf({ kind, text, children, classes }: Peer): string {
  const count = children.reduce((sum, child) => sum + Number(isBranch(child)), 0);
  if (kind !== 'block') return String(kind === 'row' && count > 1);
  return text ? `${text.replace(/\..* /, ' ')} ${count}` : classes.split(' ', 1).join();
}

/** Compares the parts that have the same place in each row. With `weighed`, whole rows were found to be bold. */
function compareColumns(records: Peer[], depth: number, weighed: boolean): void {
  const rows = records.map(({ children }) => children.filter(isBranch));
  for (const alike of groupBy(rows, (row) => row.length)) {
    for (let column = 0; alike[1]?.[column]; column++) {
      const cousins = alike.map((row) => row[column] as Peer);
      if (cousins[0]?.kind === 'item') return;
      if (cousins.every(pathToControl)) compareControls(cousins, true, weighed);
      else if (depth < 2 && cousins[0]?.children.some(isBranch)) compareColumns(cousins, depth + 1, weighed);
      else if (!weighed) compareWeights(cousins, (peer) => peer.classes + peer.innerClasses);
    }
  }
}

/** `cousins` have the same place in rows that are alike. */
function compareControls(peers: Peer[], cousins: boolean, weighed = false): void {
  const outerClasses = (peer: Peer): string => {
    let classes = '';
    for (const part of pathToControl(peer) ?? []) classes += ` ${part.classes}`;
    return classes;
  };
  let classesOf = cousins ? allClasses : outerClasses;
  if (areAlike(peers, classesOf) && !(cousins && peers.some(({ source }) => lit.has(source)))) {
    if (cousins || peers.length > MOST_TABS || areAlike(peers, allClasses)) return;
    classesOf = innerBuild;
  }
  if (cousins && !areToggles(peers)) {
    if (!weighed) compareWeights(peers, classesOf);
    return;
  }
  if (peers.some((peer) => SPOKEN.test(String(statesOf(peer))))) return;
  const enabled = peers.filter((peer) => !statesOf(peer)?.includes('disabled'));
  if (cousins) mark(enabled, 'toggle', classesOf);
  else {
    const classes = enabled.map((peer) => classesOf(peer) + outerClasses(peer)).join();
    if (!plain.has(classes) && !mark(enabled, 'choice', classesOf)) plain.add(classes);
  }
}

/** The classes around a control's words, and how many elements it has. Those of its icon differ as a matter of course. */
function innerBuild(peer: Peer): string {
  let build = String(dom(peer.source as Element).getElementsByTagName('*').length);
  for (let each = holderOf(peer); each && each !== peer.source; each = parentOf(each))
    build += ` ${dom(each).getAttribute('class') ?? ''}`;
  return build;
}

function areAlike(peers: Peer[], textOf: (peer: Peer) => string): boolean {
  const first = textOf(peers[0] as Peer);
  return peers.every((peer) => textOf(peer) === first);
}

/** Whether they all read the same. Links with words lead somewhere, and are not switched. */
function areToggles(peers: Peer[]): boolean {
  const nameOf = (peer: Peer): string => controlIn(peer)?.widget?.label || (wordsOf(peer)?.text ?? '');
  const [first] = peers as [Peer];
  const leads = controlIn(first)?.widget?.role === 'link' && /[\p{L}\d^]/u.test(wordsOf(first)?.text ?? '');
  return !leads && areAlike(peers, nameOf);
}

/** The texts of a column have all sorts of classes, so only those that hint at a weight are looked at. */
function compareWeights(peers: Peer[], classesOf: (peer: Peer) => string): void {
  if (peers.length > 2 && peers.some((peer) => WEIGHTY.test(classesOf(peer)))) mark(peers, 'text', classesOf);
}

/** Gives whether any stood out. */
function mark(peers: Peer[], likeness: Likeness, classesOf: (peer: Peer) => string): boolean {
  const variants = variantsOf(peers, classesOf);
  const found = variants.length > 1 ? contrast(peers, variants, likeness) : [];
  if (likeness === 'toggle' && variants[0] && variants.length === 1) {
    const { key } = variants[0];
    const known = peers.map(({ source }) => lit.get(source)).find((each) => each?.key === key);
    if (known) found.push([variants[0], known.word]);
  }
  for (const [{ key, peers: members }, word] of found) {
    for (const peer of likeness === 'toggle' ? members.filter((each) => shows(each, word)) : members) {
      if (likeness === 'toggle') lit.set(peer.source, { key, word });
      say(peer, word);
    }
  }
  return found.length > 0;
}

/** One member stands for a variant, but a class on another's row may give that one another colour. */
function shows(peer: Peer, word: string): boolean {
  if (!isColourName(word) || !isAtRest(peer)) return true;
  const { ink, paper } = lookAt([peer]);
  return [ink, paper].map(colourName).includes(word);
}

function isMarked(peer: Peer): boolean {
  return Boolean(peer.note || statesOf(peer)?.length);
}

/** The commonest first. */
function variantsOf(peers: Peer[], classesOf: (peer: Peer) => string): Variant[] {
  let variants = groupBy(peers, classesOf).map((members) => ({ key: classesOf(members[0] as Peer), peers: members }));
  const regroup = (simplify: (key: string) => string): Variant[] =>
    groupBy(variants, ({ key }) => simplify(key)).map((same) => ({
      key: simplify(same[0]?.key ?? ''),
      peers: same.flatMap((variant) => variant.peers),
    }));
  if (variants.length > 1 || peers.some(({ source }) => lit.has(source))) variants = regroup(withoutPassing);
  // Rows often carry their record's number in a class.
  if (variants.length > MOST_VARIANTS) variants = regroup((key) => key.replace(/\d+/g, ''));
  return variants.sort((a, b) => b.peers.length - a.peers.length);
}
