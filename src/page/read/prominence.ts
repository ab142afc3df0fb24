// Which of two looks draws the eye. That is the one that is "on", however many share it.
import { colourName, distance, isReddish, parseColour, vividness } from './colours';
import type { Look } from './look';

/** How far its own background is from what it stands on, from 0 to 1. */
export function fillOf({ paper, backdrop }: Look): number {
  return paper ? distance(paper, backdrop()) : 0;
}

/** Whether it has a background with a colour, or one far from its backdrop. A pale grey is neither. */
export function isTinted(look: Look): boolean {
  const fill = fillOf(look);
  return fill > 0.4 || (fill > 0.04 && vividness(look.paper) > 0.055 + fill / 4);
}

function legibilityOf({ ink, paper, backdrop }: Look): number {
  return distance(ink, parseColour(paper || 'none').alpha > 0.5 ? paper : backdrop());
}

export function prominenceOf(look: Look): number {
  const filled = 2 * fillOf(look) + Number(isTinted(look));
  const inked = (Number(look.bold) + legibilityOf(look) + vividness(look.ink)) / 2;
  return (filled + inked + look.edge() / 2) * look.opacity;
}

/** Whether it is paler than the usual look, and no more than that. */
export function isDimmed(look: Look, usual: Look): boolean {
  if (look.opacity < usual.opacity - 0.2) return true;
  if (look.paper !== usual.paper || look.bold !== usual.bold || look.ink === usual.ink) return false;
  const legibility = legibilityOf(look);
  return vividness(look.ink) < 0.15 && legibility < 0.6 && legibility < legibilityOf(usual) - 0.15;
}

export function isRed({ ink, paper }: Look): boolean {
  return colourName(ink) === 'red' || isReddish(paper || 'none', 0.05);
}
