// What a page draws on a canvas is not in its document.
import { findAll, is, type OutlineNode, pathTo, weightOf } from '../snapshot/outline';
import type { Place } from './collections';
import { barsBeside } from './panes';
import { areaOf } from './parts';
import { proseOf } from './prose';

const isLarge = (part: OutlineNode) =>
  part.tag === 'canvas' && part.box.width >= 250 && part.box.height >= 150 && !weightOf(part) && !part.concealed;

/**
 * `content` if a canvas seems to hold what was to be extracted, as a grid's does. `beside` if there is a large one that
 * may as well be a chart.
 * @param scope The part that was asked for.
 */
export function canvasIn(
  root: OutlineNode,
  scope: OutlineNode,
  { holder, records }: Place,
): 'content' | 'beside' | undefined {
  const canvases = findAll(scope, isLarge).concat(isLarge(scope) ? [scope] : []);
  const isContent = (canvas: OutlineNode): boolean => {
    const path = pathTo(root, canvas);
    // It scrolls through more than it shows, or says that it is a grid. A chart in a cell does neither of itself.
    const around = path.slice(path.findLastIndex((part) => is(part, /^(td|cell|gridcell)$/)) + 1);
    const isGrid =
      around.some((part) => is(part, /^(grid|treegrid)$/) || part.attributes.role === 'table') ||
      barsBeside(root, canvas, 'y').some(({ pane }) => (pane.scroll?.height ?? 0) > 1.2 * canvas.box.height);
    if (isGrid) return path.includes(holder) || areaOf(canvas) > areaOf(holder) / 2 || !records.length;
    // There is little else: a heading, a toolbar, or the titles of the columns.
    return !records.length && proseOf(holder) < 200 && weightOf(holder) < 400;
  };
  // Rows that are a canvas's fallback content are what it draws.
  if (pathTo(root, holder).some(({ tag }) => tag === 'canvas')) return undefined;
  if (canvases.some(isContent)) return 'content';
  return canvases.some((canvas) => areaOf(canvas) > areaOf(holder)) ? 'beside' : undefined;
}
