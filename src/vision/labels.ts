import { type Box, intersection } from '../page/dom/geometry';

export interface Label {
  text: string;
  box: Box;
}

/** Neighbours get different colours, which ties each number to its outline. All carry white print. */
const COLOURS = ['#c2185b', '#1565c0', '#2e7d32', '#6a1b9a', '#bf360c', '#00695c'];
const HEIGHT = 14;

/** Outlines each box and puts its number at a corner where no other number is. */
export function drawLabels(pen: OffscreenCanvasRenderingContext2D, labels: Label[]): void {
  const { width, height } = pen.canvas;
  const shown = labels.flatMap(({ text, box }, index) => {
    const part = intersection(box, { x: 0, y: 0, width, height });
    return part ? { text, box: part, colour: COLOURS[index % COLOURS.length] as string } : [];
  });
  for (const { box, colour } of shown) {
    pen.strokeStyle = colour;
    pen.strokeRect(Math.round(box.x) + 0.5, Math.round(box.y) + 0.5, Math.round(box.width), Math.round(box.height));
  }
  pen.font = 'bold 12px Arial, "Liberation Sans", "DejaVu Sans", sans-serif';
  const taken: Box[] = [];
  const boxes = shown.map(({ box }) => box);
  for (const { text, box, colour } of shown) {
    const length = Math.ceil(pen.measureText(text).width) + 4;
    const [right, bottom] = [box.x + box.width, box.y + box.height];
    const inside = box.height > 3 * HEIGHT ? [[box.x, box.y]] : [];
    const places = [
      ...inside,
      [box.x, box.y - HEIGHT],
      [box.x - length, box.y],
      [right, box.y],
      [box.x, bottom],
      [right - length, box.y],
    ].map(([x = 0, y = 0]) => ({
      x: Math.round(Math.max(0, Math.min(x, width - length))),
      y: Math.round(Math.max(0, Math.min(y, height - HEIGHT))),
      width: length,
      height: HEIGHT,
    }));
    const free = places.filter((place) => !taken.some((other) => intersection(place, other)));
    const hides = (place: Box) =>
      boxes.some((other) => other.height <= 3 * HEIGHT && (intersection(place, other)?.height ?? 0) > 3);
    const place = (free.find((each) => !hides(each)) ?? free[0] ?? places[0]) as Box;
    taken.push(place);
    pen.fillStyle = colour;
    pen.fillRect(place.x, place.y, length, HEIGHT);
    pen.fillStyle = 'white';
    pen.fillText(text, place.x + 2, place.y + HEIGHT - 3);
  }
}
