import { dom } from '../dom/native';
import { styleOf, type Win } from '../dom/tree';

const LONGEST_SIDE = 4000;
/** Drawings are enlarged to this, so that their small print can be read. */
const VECTOR_SIDE = 1200;
const PAINTED =
  'fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray opacity color display visibility font-family font-size font-weight font-style text-anchor dominant-baseline stop-color background-color';

export function loadImage(win: Win, url: string): HTMLImageElement {
  return Object.assign(new win.Image(), { src: url });
}

function sizeOf(source: CanvasImageSource): [width: number, height: number] {
  if ('videoWidth' in source) return [source.videoWidth, source.videoHeight];
  if (!('naturalWidth' in source)) return [(source as ImageBitmap).width, (source as ImageBitmap).height];
  const isVector = /^data:image\/svg|\.svg($|[?#])/i.test(source.currentSrc);
  // With `srcset`, the natural size is in CSS pixels and the file may have several times as many.
  const density = source.srcset || source.parentElement?.localName === 'picture' ? 2 : 1;
  const scale = isVector ? Math.max(1, VECTOR_SIDE / Math.max(source.naturalWidth, source.naturalHeight)) : density;
  return [source.naturalWidth * scale, source.naturalHeight * scale];
}

/** Undefined for what another origin has tainted, and for what reads back blank, as WebGL does between frames. */
export function drawToDataUrl(win: Win, source: CanvasImageSource, sizedAs = source): string | undefined {
  const [width, height] = sizeOf(sizedAs);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const canvas = Object.assign(dom(win.document).createElement('canvas'), {
    width: width * scale,
    height: height * scale,
  });
  const pen = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  try {
    pen.drawImage(source, 0, 0, canvas.width, canvas.height);
    const pixels = new Uint32Array(pen.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    if ('getContext' in source && pixels.every((pixel) => pixel === pixels[0])) return undefined;
    return canvas.toDataURL(pixels.length > 4e6 ? 'image/webp' : 'image/png', 0.9);
  } catch {
    return undefined;
  }
}

/** An inline drawing as an image of its own. Undefined if it needs anything outside itself. */
export async function svgToImage(win: Win, svg: Element): Promise<HTMLImageElement | undefined> {
  const ids = new Set([...svg.querySelectorAll('[id]')].map(({ id }) => `#${id}`));
  const borrows = [...svg.querySelectorAll<SVGUseElement>('use, image')].some(
    ({ href }) => !ids.has(href.baseVal) && !href.baseVal.startsWith('data:'),
  );
  if (borrows) return undefined;

  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll<SVGElement>('*')];
  // The page's style sheets do not reach into an image.
  [svg, ...svg.querySelectorAll('*')].forEach((original, at) => {
    const style = styleOf(original);
    for (const property of PAINTED.split(' '))
      copies[at]?.style?.setProperty(property, style.getPropertyValue(property));
  });
  const { width, height } = svg.getBoundingClientRect();
  if (!copy.hasAttribute('viewBox')) copy.setAttribute('viewBox', `0 0 ${width} ${height}`);
  for (const [side, length] of Object.entries({ width, height })) {
    copy.setAttribute(side, String(length));
    copy.style.removeProperty(side);
  }
  const image = loadImage(
    win,
    `data:image/svg+xml,${encodeURIComponent(new win.XMLSerializer().serializeToString(copy))}`,
  );
  return image.decode().then(
    () => image,
    () => undefined,
  );
}
