// Controls side by side: tabs, chips, pages, swatches, and buttons that only have a colour of their own.
import { groupBy } from '../../utils/lists';
import { type Box, boxOf } from '../dom/geometry';
import { colourName, distance, parseColour, vividness } from './colours';
import type { Look } from './look';
import { alternates, controlIn, lookAt, type Marks, type Peer, type Variant, wordsOf } from './peers';
import { fillOf, isDimmed, isTinted, prominenceOf } from './prominence';

interface Seen extends Variant {
  look: Look;
}

const DESIGN = /primary|secondary|danger|success|warning|submit|cta|more/;
const MOST_SWATCHES = 24;
/** The least by which one edge is plainer than another. */
const PLAINER = 0.25;

export function contrastChoices(peers: Peer[], variants: Variant[]): Marks {
  const [common, ...others] = byLook(variants.filter((variant) => variant.peers.every(wordsOf)));
  if (!common || !others[0]) return [];
  if (peers.length === 2) {
    const [one, other] = [common, others[0]];
    const tab = isTab(one.look, other.look) ? one : isTab(other.look, one.look) && other;
    if (tab && !DESIGN.test(tab.key)) return [[tab, 'highlighted']];
    const solid = solidHalf(one, other);
    return solid ? [[solid, colourName(solid.look.paper)]] : [];
  }
  // With no usual look, nothing stands out.
  if (common.peers.length < 2 || (others.length > 1 && 2 * common.peers.length <= peers.length)) return [];
  return others.flatMap((odd) => (DESIGN.test(odd.key) ? [] : compare(odd, common, peers)));
}

/** Joins the variants that look the same, as the ends of a bar do with its middle. The commonest first. */
function byLook(variants: Variant[]): Seen[] {
  const seen = variants.map((variant) => ({ ...variant, look: lookAt(variant.peers) }));
  const groups = groupBy(seen, ({ look }) => [look.bold, look.ink, look.paper, look.opacity].join());
  // Edges are slow to read, and alone they only set one apart from several.
  const hasOdd = groups.length === 1 && (seen[0] as Seen).peers.length > 1 && seen.at(-1)?.peers.length === 1;
  return (hasOdd ? groupBy(seen, ({ look }) => look.edge()) : groups)
    .map((same) => ({ ...(same[0] as Seen), peers: same.flatMap(({ peers }) => peers) }))
    .sort((a, b) => b.peers.length - a.peers.length);
}

/** Of two, either may be the usual one. A tab has a bar and its own ink, or lies as a lighter thumb on a track. */
function isTab(look: Look, other: Look): boolean {
  if (look.paper === other.paper)
    return (look.ink !== other.ink || look.bold) && look.edge() > other.edge() + PLAINER && !/Top/.test(look.lines());
  const lift = parseColour(look.paper).lightness - parseColour(look.backdrop()).lightness;
  return !fillOf(other) && other.edge() < 0.05 && lift > 0.01 && !isTinted(look);
}

/** Two buttons that touch may be the halves of a switch. A main button and its Cancel have a gap between them. */
function solidHalf(one: Seen, other: Seen): Seen | undefined {
  const [solid, plain] = fillOf(one.look) > fillOf(other.look) ? [one, other] : [other, one];
  if (fillOf(solid.look) <= 0.4 || fillOf(plain.look) > 0.1 || plain.look.edge() < PLAINER) return undefined;
  const [a, b] = [one, other].map(({ peers }) => boxOf((peers[0] as Peer).source)) as [Box, Box];
  const gap = Math.max(a.x - b.x - b.width, b.x - a.x - a.width);
  return Math.abs(gap) <= 1.5 && Math.abs(a.y - b.y) < 2 ? solid : undefined;
}

function compare(odd: Seen, common: Seen, peers: Peer[]): Marks {
  const [{ look }, { look: usual }] = [odd, common];
  const alone = odd.peers.length === 1;
  if (isDimmed(look, usual)) return alone || odd.peers.length < common.peers.length ? [[odd, 'dimmed']] : [];
  if (look.paper !== usual.paper) return compareFills(odd, common, peers);
  const edge = look.edge() - usual.edge();
  if (edge > PLAINER && (alone || look.ink !== usual.ink)) return [[odd, 'highlighted']];
  if (edge < -PLAINER && vividness(usual.ink) > vividness(look.ink) + 0.3 && /Top/.test(look.lines()))
    return [[common, 'highlighted']];
  if (look.bold && !usual.bold && alone) return [[odd, look.ink === usual.ink ? 'bold' : 'highlighted']];
  // Several bold rows are unread, but several bold links are typography.
  if (look.bold !== usual.bold)
    return controlIn(peers[0] as Peer)?.widget?.role === 'link' ? [] : [[look.bold ? odd : common, 'bold']];
  if (!alone) return [];
  // A colour alone may be a state, a warning or a brand.
  return isDimmed(usual, look) && vividness(look.ink) < 0.3 ? [[odd, 'highlighted']] : colourOf(odd, common, 'ink');
}

function compareFills(odd: Seen, common: Seen, peers: Peer[]): Marks {
  const alone = odd.peers.length === 1;
  const [tinted, usuallyTinted] = [isTinted(odd.look), isTinted(common.look)];
  if (Math.max(fillOf(odd.look), fillOf(common.look)) < 0.4 && alternates(odd, peers)) return [];
  if (usuallyTinted && !tinted) return [[common, 'highlighted']];
  const gain = prominenceOf(odd.look) - prominenceOf(common.look);
  if (!alone) return tinted && !usuallyTinted ? [[odd, 'highlighted']] : [];
  const stands = gain > (usuallyTinted ? 0.6 : 0) && !mayBeMainButton(odd, common, peers);
  return stands ? [[odd, 'highlighted']] : colourOf(odd, common, 'paper');
}

/** A solid one that ends its row, leads other boxes or is stacked with them may be chosen, or only the main one. */
function mayBeMainButton({ look, peers: [peer] }: Seen, { look: usual }: Seen, peers: Peer[]): boolean {
  if (fillOf(look) <= 0.4) return false;
  const [first, second] = peers.slice(0, 2).map(({ source }) => boxOf(source).x);
  const amongBoxes = fillOf(usual) > 0 || usual.edge() > 0;
  return peer === peers.at(-1) || (amongBoxes && (peer === peers[0] || first === second));
}

function colourOf(odd: Seen, common: Seen, layer: 'ink' | 'paper'): Marks {
  const [own, usual] = [odd.look[layer], common.look[layer]];
  const name = colourName(own);
  const differs = name !== colourName(usual) && (layer === 'paper' || distance(own, usual) > 0.25);
  return name && differs ? [[odd, name]] : [];
}

/** Controls with no words each have a colour or an icon of their own, so only a ring round one of them says anything. */
export function contrastSwatches(variants: Variant[]): Marks {
  if (variants.length > MOST_SWATCHES || variants.flatMap(({ peers }) => peers).length < 3) return [];
  const edges = variants.map((variant) => ({ variant, edge: lookAt(variant.peers).edge() }));
  const [first, second] = edges.sort((a, b) => b.edge - a.edge);
  const isRinged = first && second && first.variant.peers.length === 1 && first.edge > second.edge + 2 * PLAINER;
  return isRinged ? [[first.variant, 'highlighted']] : [];
}
