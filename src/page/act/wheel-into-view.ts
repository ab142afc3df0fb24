// A pane that moves its content by script has no scroll position to set, and only the wheel brings a part of it back.
import { boxOf, centre, type Point } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, elementAt, isWithin, styleOf, type Win } from '../dom/tree';
import { sendWheel } from '../synthetic/scroll';
import { nextFrame } from './timing';

const MOST_TURNS = 100;
const LONGEST_SEARCH = 4000;
/** How many frames a pane has to answer a turn, and how many it may go on gliding. */
const FRAMES = { ignored: 2, taken: 8, gliding: 40 };

/** Turns the wheel over the box that cuts the node off, until it is inside. Says whether anything moved. */
export async function wheelIntoView(win: Win, node: Node): Promise<boolean> {
  const clips = (each: HTMLElement): boolean =>
    /hidden|clip/.test(styleOf(each).overflow) && dom(each).clientHeight > 20 && !dom(each).matches('html, body');
  const pane = ancestry(node).find((each) => clips(each) && sizeOf(wayOut(node, each)));
  if (!pane) return false;
  const deadline = Date.now() + LONGEST_SEARCH;
  let moved = false;
  /** Pixels of the wheel for each that the pane moves. */
  let ratio = 1;
  for (let turns = 0; turns < MOST_TURNS && Date.now() < deadline && dom(node).isConnected; turns++) {
    const way = wayOut(node, pane);
    if (!sizeOf(way)) break;
    let delta = { x: way.x * ratio, y: way.y * ratio };
    let gone = await turn(win, pane, node, delta);
    if (!gone && way.x) {
      // A strip that runs sideways often follows the upright wheel.
      delta = { x: 0, y: delta.x };
      gone = await turn(win, pane, node, delta);
    }
    if (!gone) break;
    moved = true;
    if (sizeOf(wayOut(node, pane)) >= sizeOf(way)) {
      // The wheel does something else here, as it zooms a map.
      await turn(win, pane, node, { x: -delta.x, y: -delta.y });
      break;
    }
    ratio = Math.min(4, sizeOf(delta) / gone);
  }
  return moved;
}

/** From the middle of the pane to the node, along each axis on which the node lies outside. */
function wayOut(node: Node, pane: HTMLElement): Point {
  const { width, height } = boxOf(pane);
  const { x, y } = offsetIn(pane, node);
  return { x: Math.abs(x) > width / 2 ? x : 0, y: Math.abs(y) > height / 2 ? y : 0 };
}

function offsetIn(pane: HTMLElement, node: Node): Point {
  const [from, to] = [centre(boxOf(pane)), centre(boxOf(node))];
  return { x: to.x - from.x, y: to.y - from.y };
}

function sizeOf({ x, y }: Point): number {
  return Math.round(Math.hypot(x, y));
}

/** Gives how far the node moved. The event is made by script, so it scrolls nothing where no pane listens. */
async function turn(win: Win, pane: HTMLElement, node: Node, delta: Point): Promise<number> {
  const { x, y } = centre(boxOf(pane));
  const hit = elementAt(win.document, x, y);
  const start = offsetIn(pane, node);
  const gone = (): number => sizeOf({ x: offsetIn(pane, node).x - start.x, y: offsetIn(pane, node).y - start.y });
  const ignored = sendWheel(hit && isWithin(hit, pane) ? hit : pane, delta, { clientX: x, clientY: y });
  for (let frames = 0; frames < FRAMES[ignored ? 'ignored' : 'taken'] && !gone(); frames++) await nextFrame(win);
  for (let frames = 0, last = 0; frames < FRAMES.gliding && gone() !== last; frames++) {
    last = gone();
    await nextFrame(win);
  }
  return gone();
}
