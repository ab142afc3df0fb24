// Finds the state that only a style shows: the one tab, row or star that differs from its like.
// Styles are slow to read, so classes choose the candidates, and one look is read for each set of classes.
import type { Part } from '../../snapshot/tree';
import { groupBy } from '../../utils/lists';
import { dom } from '../dom/native';
import { isElement, parentOf, styleOf } from '../dom/tree';
import { colourName } from './colours';
import { familyOf, firstOf, iconName } from './icons';
import { dotOf, emphasisOf, isDimmed, isSameLook, type Look, lookOf, newColour } from './look';
import { markRedBorders } from './red-borders';
import { withoutPassing } from './styling';

type Peer = Part<Node>;

/** `choice`: controls side by side. `toggle`: one control in each row. `record`: the rows. `text`: a column of them. */
type Likeness = 'choice' | 'toggle' | 'record' | 'text';

/** Peers with the same classes. */
interface Variant {
  key: string;
  peers: Peer[];
}

const MOST_VARIANTS = 4;
const MOST_ROWS = 500;
const CHOSEN = /(?<!\b(?:non?|not|un)[_-])(?<![a-z])(?:active|selected|current|cur|checked|on(?!\S))(?![a-z])/;
const WEIGHTY = /bold|weight|fw-|read|unseen|new/i;
const DESIGN = /primary|secondary|danger|success|warning|submit|cta|more/;
const SPOKEN = /selected|current|checked|pressed|mixed/;
const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'listbox', 'spinbutton']);

/** What a toggle's classes were found to mean, for when all its like have come to share them. */
const lit = new WeakMap<Node, { key: string; word: string }>();

export function markStandouts(root: Peer): void {
  const fields: Peer[] = [];
  /** Gives whether anything in the part has a class. Where nothing has, nothing is set apart. */
  const visit = (parent: Peer): boolean => {
    let branches = 0;
    let styled = Boolean(parent.innerClasses);
    for (const child of parent.children) {
      if (child.kind === 'text') continue;
      if (child.widget && FIELDS.has(child.widget.role)) fields.push(child);
      if (visit(child) || child.classes) styled = true;
      if (isBranch(child)) branches++;
    }
    if (styled && branches >= 2 && branches <= MOST_ROWS && !parent.children.some(isProse))
      for (const peers of groupBy(parent.children.filter(isBranch), shapeOf)) compareSiblings(peers);
    return styled;
  };
  visit(root);
  markRedBorders(fields);
}

function isProse({ kind, text }: Peer): boolean {
  return kind === 'text' && text.length > 3 && text.trim().length > 3;
}

function isBranch({ kind, widget }: Peer): boolean {
  return widget ? widget.role !== 'img' : kind === 'block' || kind === 'item' || kind === 'row' || kind === 'cell';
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
  const classesOf = (peer: Peer): string => {
    let classes = '';
    for (const part of pathToControl(peer) ?? []) classes += ` ${part.classes}${cousins ? part.innerClasses : ''}`;
    return classes;
  };
  if (areAlike(peers, classesOf) && !(cousins && peers.some(({ source }) => lit.has(source)))) return;
  if (cousins && !areToggles(peers)) {
    if (!weighed) compareWeights(peers, classesOf);
    return;
  }
  const statesOf = (peer: Peer): string => String(controlIn(peer)?.widget?.states);
  if (peers.some((peer) => SPOKEN.test(statesOf(peer)))) return;
  const enabled = peers.filter((peer) => !statesOf(peer).includes('disabled'));
  mark(enabled, cousins ? 'toggle' : 'choice', classesOf);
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

function controlIn(part: Peer): Peer | undefined {
  return pathToControl(part)?.at(-1);
}

/** The parts down to a control that is all that `part` holds. */
function pathToControl(part: Peer): Peer[] | undefined {
  const { widget, children } = part;
  if (widget && part.kind !== 'row') {
    const isControl = widget.shape !== 'region' && widget.role !== 'img' && !FIELDS.has(widget.role);
    // A large card is a record that can be clicked.
    return isControl && (widget.shape === 'named' || children.filter(isBranch).length < 3) ? [part] : undefined;
  }
  let only: Peer | undefined;
  for (const child of children) {
    if (child.kind === 'text' && !child.text.trim()) continue;
    if (only) return undefined;
    only = child;
  }
  const rest = only && pathToControl(only);
  return rest && [part, ...rest];
}

function wordsOf(part: Peer): Peer | undefined {
  if (part.kind === 'text') return part.text.trim() ? part : undefined;
  for (const child of part.children) {
    const found = wordsOf(child);
    if (found) return found;
  }
  return undefined;
}

function mark(peers: Peer[], likeness: Likeness, classesOf: (peer: Peer) => string): void {
  const variants = variantsOf(peers, classesOf);
  const found = variants.length > 1 ? contrast(peers, variants, likeness) : [];
  if (likeness === 'toggle' && variants[0] && variants.length === 1) {
    const { key } = variants[0];
    const known = peers.map(({ source }) => lit.get(source)).find((each) => each?.key === key);
    if (known) found.push([variants[0], known.word]);
  }
  for (const [{ key, peers: members }, word] of found) {
    for (const peer of members) {
      if (likeness === 'toggle') lit.set(peer.source, { key, word });
      const states = controlIn(peer)?.widget?.states ?? peer.widget?.states;
      if (states && !SPOKEN.test(String(states)) && !states.includes(word)) states.push(word.replace(' ', '-'));
      else if (!states && wordsOf(peer)) peer.note ??= word;
    }
  }
}

/** The commonest first. */
function variantsOf(peers: Peer[], classesOf: (peer: Peer) => string): Variant[] {
  let variants = groupBy(peers, classesOf).map((members) => ({ key: classesOf(members[0] as Peer), peers: members }));
  const regroup = (plain: (key: string) => string): Variant[] =>
    groupBy(variants, ({ key }) => plain(key)).map((same) => ({
      key: plain(same[0]?.key ?? ''),
      peers: same.flatMap((variant) => variant.peers),
    }));
  if (variants.length > 1 || peers.some(({ source }) => lit.has(source))) variants = regroup(withoutPassing);
  // Rows often carry their record's number in a class.
  if (variants.length > MOST_VARIANTS) variants = regroup((key) => key.replace(/\d+/g, ''));
  return variants.sort((a, b) => b.peers.length - a.peers.length);
}

function contrast(peers: Peer[], variants: Variant[], likeness: Likeness): [Variant, string][] {
  const chosen = variants.filter(({ key }) => CHOSEN.test(key));
  const plain = variants.find((variant) => !chosen.includes(variant));
  if (
    plain &&
    chosen.length &&
    (likeness === 'choice' || (likeness === 'record' && areKin(chosen[0] as Variant, plain)))
  ) {
    const usual = lookAt(plain.peers);
    return chosen
      .filter((variant) => !isSameLook(lookAt(variant.peers), usual))
      .map((variant) => [variant, 'selected']);
  }
  if (variants.length > MOST_VARIANTS) return [];
  if (likeness === 'toggle') return contrastToggles(variants, chosen);
  const [common] = variants as [Variant];
  if (likeness === 'record' && !variants.every((variant) => areKin(variant, common))) return [];
  if (likeness !== 'text' && peers.length > 2) {
    const dots = variants.map((variant): [Variant, string] => [variant, dotOf(variant.peers[0]?.source as Element)]);
    const dotted = dots.filter(([, dot]) => dot);
    if (dotted.length && dotted.length < dots.length) return dotted;
  }
  if (likeness === 'choice' && peers.length === 2) {
    // Of two, either may be the usual one. A bar under one, with a colour of its own, makes it a tab.
    const [one, other] = variants.map((variant) => lookAt(variant.peers)) as [Look, Look];
    const isTab = (a: Look, b: Look): boolean => a.ink !== b.ink && a.lines().startsWith('Bottom') && !b.lines();
    return variants.filter((_, n) => (n ? isTab(other, one) : isTab(one, other))).map((tab) => [tab, 'highlighted']);
  }
  // With no usual look, nothing stands out.
  if (common.peers.length < 2) return [];
  if (likeness === 'choice') {
    const odd = variants[1] as Variant;
    if (variants.length > 2 || odd.peers.length > 1 || DESIGN.test(odd.key) || !odd.peers.every(wordsOf)) return [];
    const [look, usual] = [lookAt(odd.peers), lookAt(common.peers)];
    if (isDimmed(look, usual)) return [[odd, 'dimmed']];
    const stands = look.bold !== usual.bold || look.paper !== usual.paper || look.ink !== usual.ink;
    return stands || (look.lines().length > usual.lines().length && look.pictures() === usual.pictures())
      ? [[odd, 'highlighted']]
      : [];
  }
  return contrastRecords(peers, variants, likeness);
}

function contrastToggles(variants: Variant[], chosen: Variant[]): [Variant, string][] {
  const looks = variants.map((variant) => ({ variant, look: lookAt(variant.peers) }));
  const weight = ({ variant, look }: (typeof looks)[number]): number =>
    emphasisOf(look) + 9 * Number(chosen.includes(variant));
  const [off, ...others] = looks.sort((a, b) => weight(a) - weight(b));
  return others.flatMap(({ variant, look }): [Variant, string][] => {
    if (!off || isSameLook(look, off.look)) return [];
    const control = controlIn(variant.peers[0] as Peer) as Peer;
    // An icon is the name of a control that has no other.
    const isSwapped = look.pictures() !== off.look.pictures();
    if (isSwapped && !control.widget?.label && look.ink === off.look.ink) return [];
    const icon = isSwapped ? firstOf(familyOf(control.source as Element), iconName).replace(/[^\w-]/g, '') : '';
    return [[variant, newColour(look, off.look) || icon || 'highlighted']];
  });
}

/** Blocks are two states of one thing only if they share a class, or are the rows of a long enough list. */
function areKin(a: Variant, b: Variant): boolean {
  const [one, other] = [a.peers[0], b.peers[0]] as [Peer, Peer];
  if (one.kind !== 'block' || (b.peers.length > 2 && one.text)) return true;
  const [name = ''] = other.classes.split(' ');
  return Boolean(name) && one.classes.split(' ').includes(name);
}

function contrastRecords(peers: Peer[], variants: Variant[], likeness: Likeness): [Variant, string][] {
  const worded = variants.filter((variant) => variant.peers.every(wordsOf));
  const bold = worded.filter((variant) => variant.peers.slice(0, 3).every(isBold));
  if (bold.length && bold.length < worded.length)
    return bold.filter((variant) => !variant.peers.some(isHeader)).map((variant) => [variant, 'bold']);
  const [common, ...others] = worded;
  // Where rows come in many colours, none is the usual one.
  if (likeness === 'text' || !common?.peers[1] || (others.length > 1 && 2 * common.peers.length <= peers.length))
    return [];
  return others.flatMap((variant): [Variant, string][] => {
    if (variant.peers.length === common.peers.length || variant.peers.some(isHeader)) return [];
    // Stripes may come from a row's place, so it is compared with the usual rows of odd and of even places.
    const places = groupBy(common.peers, (peer) => peers.indexOf(peer) % 2);
    if (places.length < 2 && peers.length > 3) return [];
    const [look, usual] = [lookAt(variant.peers), places.map(lookAt)];
    if (usual.every((each) => isDimmed(look, each))) return [[variant, 'dimmed']];
    if (isRed(look) && !usual.some(isRed)) return [[variant, 'red']];
    return look.paper && usual.every(({ paper }) => paper !== look.paper) ? [[variant, 'highlighted']] : [];
  });
}

function isRed({ ink }: Look): boolean {
  return colourName(ink) === 'red';
}

function isHeader(peer: Peer): boolean {
  return Boolean(dom(holderOf(peer))?.closest('th, h1, h2, h3, h4, h5, h6, [role$=header]'));
}

/** Whether its first words are bold, and its last too unless it is a whole row. */
function isBold(peer: Peer): boolean {
  const last = peer.kind === 'row' ? undefined : peer.children.findLast(wordsOf);
  return [peer, last ?? peer].every((part) => Number(styleOf(holderOf(part) as Element).fontWeight) >= 600);
}

function holderOf(part: Peer): Element | null {
  const source = wordsOf(part)?.source;
  return !source ? null : isElement(source) ? source : parentOf(source);
}

function lookAt(peers: Peer[]): Look {
  const atRest = ({ source }: Peer): boolean => !dom(source as Element).matches(':hover, :focus-within');
  const peer = peers.find(atRest) ?? (peers[0] as Peer);
  const { source } = peer.kind === 'cell' ? (controlIn(peer) ?? peer) : peer;
  return lookOf(source as Element, holderOf(peer));
}
