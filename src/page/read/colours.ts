/** Hue in degrees; the rest from 0 to 1. */
export interface Colour {
  hue: number;
  chroma: number;
  lightness: number;
  alpha: number;
}

const HUES: [below: number, name: string][] = [
  [15, 'red'],
  [40, 'orange'],
  [68, 'yellow'],
  [165, 'green'],
  [195, 'teal'],
  [255, 'blue'],
  [300, 'purple'],
  [340, 'pink'],
];
const GREY = 0.15;

/** Takes a computed colour. Anything else, such as `none`, is transparent. */
export function parseColour(css: string): Colour {
  const [red = 0, green = 0, blue = 0, alpha = 1] = channelsOf(css);
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  const hue = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
  return { hue: (hue + 360) % 360, chroma: (most - least) / 255, lightness: (most + least) / 510, alpha };
}

function channelsOf(css: string): number[] {
  if (css.startsWith('rgb')) return css.match(/[\d.]+/g)?.map(Number) ?? [];
  // A canvas converts from oklch() and the other colour spaces.
  const pen = css.includes('(') && new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!pen) return [0, 0, 0, 0];
  pen.fillStyle = 'transparent';
  pen.fillStyle = css;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data].map((value, n) => (n === 3 ? value / 255 : value));
}

/** How far it is from any grey, as it is drawn. */
export function vividness(css: string): number {
  const { chroma, alpha } = parseColour(css);
  return chroma * alpha;
}

/** In a word or two. Empty for what is transparent. */
export function colourName(css: string): string {
  const { hue, chroma, lightness, alpha } = parseColour(css);
  if (!alpha) return '';
  if (chroma < GREY) return lightness < 0.2 ? 'black' : lightness > 0.9 ? 'white' : 'grey';
  const name = HUES.find(([below]) => hue < below)?.[1] ?? 'red';
  if (name === 'orange' && lightness < 0.42) return 'brown';
  return lightness > 0.75 ? (name === 'red' ? 'pink' : `light ${name}`) : lightness < 0.23 ? `dark ${name}` : name;
}
