// Parts that are alike, and what is asked of them to compare their looks.
import type { Part } from '../../snapshot/tree';
import { dom } from '../dom/native';
import { isElement, parentOf } from '../dom/tree';
import { type Look, lookOf } from './look';

export type Peer = Part<Node>;

/** Peers with the same classes. */
export interface Variant {
  key: string;
  peers: Peer[];
}

/** The word that each of these variants is given. */
export type Marks = [Variant, string][];

export const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'listbox', 'spinbutton']);
/** The states that a page's own markup tells. */
export const SPOKEN = /selected|current|checked|pressed|mixed/;

export function isBranch({ kind, widget }: Peer): boolean {
  return widget ? widget.role !== 'img' : kind === 'block' || kind === 'item' || kind === 'row' || kind === 'cell';
}

/** The classes of a part and of everything in it. */
export function allClasses({ classes, innerClasses, children }: Peer): string {
  let all = ` ${classes}${innerClasses}`;
  for (const child of children) if (child.kind !== 'text') all += allClasses(child);
  return all;
}

export function controlIn(part: Peer): Peer | undefined {
  return pathToControl(part)?.at(-1);
}

/** The parts down to a control that is all that `part` holds. */
export function pathToControl(part: Peer): Peer[] | undefined {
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

export function wordsOf(part: Peer): Peer | undefined {
  if (part.kind === 'text') return part.text.trim() ? part : undefined;
  for (const child of part.children) {
    const found = wordsOf(child);
    if (found) return found;
  }
  return undefined;
}

function textsOf(part: Peer): Peer[] {
  return part.kind === 'text' ? [part] : part.children.flatMap(textsOf);
}

/** The text that is most of what a part says, if one is. */
function mainWords(part: Peer): Peer | undefined {
  const texts = textsOf(part);
  const total = texts.reduce((sum, { text }) => sum + text.trim().length, 0);
  return texts.find(({ text }) => 2 * text.trim().length > total);
}

/** Its first words, past a separator or a bullet. */
function firstWords(part: Peer): Peer | undefined {
  const isWorded = (each: Peer | undefined): boolean => /[\p{L}\d]/u.test(each?.text ?? '');
  const first = wordsOf(part);
  return (first && !isWorded(first) && textsOf(part).find(isWorded)) || first;
}

/** The element that holds a part's first words, or a control's main ones, as its first may be a badge. */
export function holderOf(part: Peer): Element | null {
  const source = ((controlIn(part)?.widget?.shape === 'named' && mainWords(part)) || firstWords(part))?.source;
  return !source ? null : isElement(source) ? source : parentOf(source);
}

export function isHeader(peer: Peer): boolean {
  return Boolean(dom(holderOf(peer))?.closest('th, h1, h2, h3, h4, h5, h6, [role$=header]'));
}

export function isAtRest({ source }: Peer): boolean {
  return !dom(source as Element).matches(':hover, :focus-within');
}

export function lookAt(peers: Peer[]): Look {
  const peer = peers.find(isAtRest) ?? (peers[0] as Peer);
  const { source } = peer.kind === 'cell' ? (controlIn(peer) ?? peer) : peer;
  return lookOf(source as Element, holderOf(peer));
}

/** Whether every other one of the peers is in this variant, as stripes are. */
export function alternates({ peers: members }: Variant, peers: Peer[]): boolean {
  const start = peers.indexOf(members[0] as Peer);
  return start < 2 && members.length > 1 && peers.every((peer, n) => members.includes(peer) === (n % 2 === start));
}

/** A control gets the word as a state, and anything else as a note. */
export function say(peer: Peer, word: string): void {
  const states = statesOf(peer);
  const state = word.replace(' ', '-');
  if (states && !SPOKEN.test(String(states)) && !states.includes(state)) states.push(state);
  else if (!states && wordsOf(peer) && !(word === 'selected' && startsChosen(peer))) peer.note ??= word;
}

function startsChosen({ widget, children }: Peer): boolean {
  const first = children.find(wordsOf);
  return widget ? /selected|current/.test(String(widget.states)) : Boolean(first && startsChosen(first));
}

export function statesOf(peer: Peer): string[] | undefined {
  return (controlIn(peer) ?? peer).widget?.states;
}
