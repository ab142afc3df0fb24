import { dom } from './native';
import { ancestry, isTag, isText, styleOf, windowOf } from './tree';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export function centre({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function intersection(a: Box, b: Box): Box | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function coversCentre(box: Box, of: Box): boolean {
  return Boolean(intersection({ ...centre(of), width: 1, height: 1 }, box));
}

export function viewportOf(node: Node): Box {
  const { innerWidth, innerHeight } = windowOf(node);
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

export function rangeOf(node: Node): Range {
  const range = dom(dom(node).ownerDocument as Document).createRange();
  range.selectNodeContents(node);
  return range;
}

/** In viewport pixels. An element with no box of its own has its content's. */
export function boxOf(node: Node): Box {
  if (isTag(node, 'area')) return areaBox(node);
  const own = isText(node) ? undefined : dom(node as Element).getBoundingClientRect();
  const { x, y, width, height } = own && (own.width || own.height) ? own : rangeOf(node).getBoundingClientRect();
  return { x, y, width, height };
}

/** The picture that an image map's area lies on. */
export function imageOf(area: HTMLAreaElement): HTMLImageElement | undefined {
  const map = area.closest('map');
  const images = dom(area.getRootNode() as Document).querySelectorAll<HTMLImageElement>('img[usemap]');
  return [...images].find((image) => map && isMapOf(image, map) && image.checkVisibility());
}

export function isMapOf({ useMap }: HTMLImageElement, { name, id }: HTMLMapElement): boolean {
  return useMap === `#${name || id}`;
}

/** An area has no box, only coordinates in its picture. */
function areaBox(area: HTMLAreaElement): Box {
  const image = imageOf(area);
  if (!image) return { x: 0, y: 0, width: 0, height: 0 };
  const whole = boxOf(image);
  let numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (numbers.length < 3 || /^default$/i.test(area.shape)) return whole;
  const [a = 0, b = 0, radius = 0] = numbers;
  if (/^circ/i.test(area.shape)) numbers = [a - radius, b - radius, a + radius, b + radius];
  const scale = whole.width / image.offsetWidth;
  const [xs = [], ys = []] = [0, 1].map((axis) => numbers.filter((_, n) => n % 2 === axis).map((each) => each * scale));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x: whole.x + x, y: whole.y + y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** Maps a point in a frame's viewport to the viewport that holds the frame element, through borders and transforms. */
export function fromFrame(frame: HTMLElement, point: Point): Point {
  const { DOMMatrix } = windowOf(frame);
  let matrix = new DOMMatrix();
  for (const element of ancestry(frame)) {
    const { transform, rotate } = styleOf(element);
    matrix = new DOMMatrix()
      .rotate(Number.parseFloat(rotate) || 0)
      .multiply(new DOMMatrix(transform))
      .multiply(matrix);
  }
  const { a, b, c, d } = matrix;
  const { offsetWidth, offsetHeight } = frame;
  const box = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = styleOf(frame);
  const x = point.x + frame.clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2;
  const y = point.y + frame.clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2;
  // `zoom` and `scale` show in the size of the box, and not in the matrix.
  const zoomX = box.width / (Math.abs(a) * offsetWidth + Math.abs(c) * offsetHeight) || 1;
  const zoomY = box.height / (Math.abs(b) * offsetWidth + Math.abs(d) * offsetHeight) || 1;
  const middle = centre(box);
  return { x: middle.x + (a * x + c * y) * zoomX, y: middle.y + (b * x + d * y) * zoomY };
}
