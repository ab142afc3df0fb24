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

const converted = new Map<string, number[]>();

function channelsOf(css: string): number[] {
  if (css.startsWith('rgb')) return css.match(/[\d.]+/g)?.map(Number) ?? [];
  if (!css.includes('(')) return [0, 0, 0, 0];
  if (converted.size > 1000) converted.clear();
  if (!converted.has(css)) converted.set(css, convert(css));
  return converted.get(css) as number[];
}

/** A canvas converts from oklch() and the other colour spaces. */
function convert(css: string): number[] {
  const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!pen) return [0, 0, 0, 0];
  pen.fillStyle = 'transparent';
  pen.fillStyle = css;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data].map((value, n) => (n === 3 ? value / 255 : value));
}

export function isPainted(css: string): boolean {
  return css !== 'rgba(0, 0, 0, 0)' && parseColour(css).alpha > 0;
}

/** How far it is from the colour that it is drawn on, from 0 to 1. */
export function distance(css: string, ground: string): number {
  const [over, under] = [channelsOf(css), channelsOf(ground)];
  const gaps = [0, 1, 2].map((n) => Math.abs((over[n] ?? 0) - (under[n] ?? 0)));
  return (Math.max(...gaps) / 255) * (over[3] ?? 1);
}

export function isReddish(css: string, leastChroma: number): boolean {
  const { hue } = parseColour(css);
  return vividness(css) > leastChroma && (hue < 14 || hue > 335);
}

/** How far it is from any grey, as it is drawn. */
export function vividness(css: string): number {
  const { chroma, alpha } = parseColour(css);
  return chroma * alpha;
}

/** However pale it is. */
export function hueName(css: string): string {
  const { hue } = parseColour(css);
  return HUES.find(([below]) => hue < below)?.[1] ?? 'red';
}

export function isColourName(word: string): boolean {
  const name = word.replace(/^(light|dark) /, '');
  return /^(black|white|grey|brown|pink)$/.test(name) || HUES.some(([, hue]) => hue === name);
}

/** In a word or two. Empty for what is transparent. */
export function colourName(css: string): string {
  const { chroma, lightness, alpha } = parseColour(css);
  if (!alpha) return '';
  if (chroma < GREY) return lightness < 0.2 ? 'black' : lightness > 0.9 ? 'white' : 'grey';
  const name = hueName(css);
  if (name === 'orange' && lightness < 0.42) return 'brown';
  return lightness > 0.75 ? (name === 'red' ? 'pink' : `light ${name}`) : lightness < 0.23 ? `dark ${name}` : name;
}
