// Chooses the word for what sets some peers apart from their like.

import { groupBy } from '../../utils/lists';
import { CHOSEN } from '../../utils/state-marks';
import { styleOf } from '../dom/tree';
import { contrastChoices, contrastSwatches } from './choices';
import { hueName } from './colours';
import { drawingOf, familyOf, firstOf, iconName } from './icons';
import { dotOf, isSameLook, type Look, newColour } from './look';
import { controlIn, holderOf, isHeader, lookAt, type Marks, type Peer, type Variant, wordsOf } from './peers';
import { fillOf, isDimmed, isRed, isTinted, prominenceOf } from './prominence';

/** `choice`: controls side by side. `toggle`: one control in each row. `record`: the rows. `text`: a column of them. */
export type Likeness = 'choice' | 'toggle' | 'record' | 'text';

export const MOST_VARIANTS = 4;

/** `variants` are those of the peers, the commonest first. */
export function contrast(peers: Peer[], variants: Variant[], likeness: Likeness): Marks {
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
  if (likeness === 'choice' && !peers.some(wordsOf)) return contrastSwatches(variants);
  if (variants.length > MOST_VARIANTS) return [];
  if (likeness === 'toggle') return contrastToggles(variants, chosen);
  const [common] = variants as [Variant];
  if (likeness === 'record' && !variants.every((variant) => areKin(variant, common))) return [];
  if (likeness !== 'text' && peers.length > 2) {
    const dots: Marks = variants.map((variant) => [variant, dotOf(variant.peers[0]?.source as Element)]);
    const dotted = dots.filter(([, dot]) => dot);
    if (dotted.length && dotted.length < dots.length) return dotted;
    const signs = bulletsOf(variants) ?? redAndGreen(variants);
    if (signs) return signs;
  }
  if (likeness === 'choice') return contrastChoices(peers, variants);
  // With no usual look, nothing stands out.
  return common.peers.length < 2 ? [] : contrastRecords(peers, variants, likeness);
}

/** The names of the icons that the items of a list have for bullets, where a few kinds recur. */
function bulletsOf(variants: Variant[]): Marks | undefined {
  const [common] = variants as [Variant];
  if (common.peers.length < 2 || common.peers.some((peer) => peer.kind !== 'item' || controlIn(peer))) return undefined;
  const marks: Marks = [];
  for (const variant of variants) {
    const item = variant.peers[0]?.source as Element;
    const name = iconName(item) || (/^[a-z]{2}$/.test(variant.key) && drawingOf(item) && variant.key);
    if (!name || marks.some(([, other]) => other === name)) return undefined;
    marks.push([variant, name]);
  }
  return marks;
}

/** Among plain ones, a red and a green one are wrong and right, or gone and new. Neither is just highlighted. */
function redAndGreen(variants: Variant[]): Marks | undefined {
  if (variants.length !== 3 || controlIn(variants[0]?.peers[0] as Peer)?.widget?.role === 'link') return undefined;
  const tints = variants.map(({ peers }) => lookAt(peers)).map((look) => (isTinted(look) ? hueName(look.paper) : ''));
  if (tints.toSorted().join() !== ',green,red') return undefined;
  return variants.flatMap((variant, n): Marks => (tints[n] ? [[variant, tints[n]]] : []));
}

function contrastToggles(variants: Variant[], chosen: Variant[]): Marks {
  const looks = variants.map((variant) => ({ variant, look: lookAt(variant.peers) }));
  const weight = ({ variant, look }: (typeof looks)[number]): number =>
    prominenceOf(look) + 9 * Number(chosen.includes(variant));
  const [off, ...others] = looks.sort((a, b) => weight(a) - weight(b));
  return others.flatMap(({ variant, look }): Marks => {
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

function contrastRecords(peers: Peer[], variants: Variant[], likeness: Likeness): Marks {
  const worded = variants.filter((variant) => variant.peers.every(wordsOf));
  const bold = worded.filter((variant) => variant.peers.slice(0, 3).every(isBold));
  if (bold.length && bold.length < worded.length)
    return bold.filter((variant) => !variant.peers.some(isHeader)).map((variant) => [variant, 'bold']);
  const [common, ...others] = worded;
  // Where rows come in many colours, none is the usual one.
  if (likeness === 'text' || !common?.peers[1] || (others.length > 1 && 2 * common.peers.length <= peers.length))
    return [];
  return others.flatMap((variant): Marks => {
    if (variant.peers.some(isHeader)) return [];
    // Stripes may come from a row's place, so it is compared with the usual rows of odd and of even places.
    const places = groupBy(common.peers, (peer) => peers.indexOf(peer) % 2);
    if (places.length < 2 && peers.length > 3) return [];
    const [look, usual] = [lookAt(variant.peers), places.map(lookAt)];
    const word = rowWord(look, usual, variant.peers.length < common.peers.length);
    if (word) return [[variant, word]];
    const areUsualOn = usual.every((each) => isTinted(each) && fillOf(each) > fillOf(look)) && !isTinted(look);
    return areUsualOn ? [[common, usual.every(isRed) ? 'red' : 'highlighted']] : [];
  });
}

function rowWord(look: Look, usual: Look[], isRare: boolean): string {
  if (usual.every((each) => isDimmed(look, each))) return 'dimmed';
  if (isRed(look) && !usual.some(isRed)) return 'red';
  if (usual.some(({ paper }) => paper === look.paper)) return '';
  // Of two tints, neither is the one that is on.
  if (usual.every(isTinted)) return isTinted(look) ? newColour(look, usual[0] as Look) : '';
  return isTinted(look) || (isRare && usual.every((each) => fillOf(look) > fillOf(each))) ? 'highlighted' : '';
}

/** Whether its first words are bold, and its last too unless it is a whole row. */
function isBold(peer: Peer): boolean {
  const last = peer.kind === 'row' ? undefined : peer.children.findLast(wordsOf);
  return [peer, last ?? peer].every((part) => Number(styleOf(holderOf(part) as Element).fontWeight) >= 600);
}
