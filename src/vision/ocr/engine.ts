// Text recognition with PaddleOCR's PP-OCRv4 models: one finds the lines, the other reads each.
// This entry is built to ocr/engine.js, which Node, pages and the extension all load on first use.
import { env, InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import { withCurrencySigns } from './currency';
import { type Character, confidenceOf, decode, toWords } from './decode';
import { clearGround, raiseContrast, sample } from './sample';
import { findStrips, inReadingOrder } from './strips';
import type { OcrEngine, Pixels, Strip } from './types';

const LINE_HEIGHT = 48;
const LEGIBLE = 0.6;
const CERTAIN = 0.98;
/** The detector sees the picture at about this many points or fewer. Its time grows with them. */
const DETECTOR_AREA = 1_500_000;

export const createReader: OcrEngine['createReader'] = async (readFile) => {
  const [wasm, detectorModel, recogniserModel, keys] = await Promise.all([
    readFile('runtime.wasm'),
    readFile('detect.onnx'),
    readFile('read.onnx'),
    readFile('alphabet.txt'),
  ]);
  // Threads need a cross-origin isolated page.
  Object.assign(env.wasm, { wasmBinary: wasm, numThreads: 1 });
  const detector = await InferenceSession.create(detectorModel, { logSeverityLevel: 3 });
  const recogniser = await InferenceSession.create(recogniserModel, { logSeverityLevel: 3 });
  const alphabet = ['', ...new TextDecoder().decode(keys).split('\n'), ' '];

  async function detect(pixels: Pixels, signal?: AbortSignal): Promise<Strip[]> {
    const area = pixels.width * pixels.height;
    const scale = Math.min(Math.sqrt(DETECTOR_AREA / area), Math.max(1, Math.min(2, Math.sqrt(150_000 / area))));
    // The model takes multiples of 32, and misses print that touches the edge.
    const padded = (side: number) => 32 * Math.ceil((side * scale + 16) / 32);
    const [width, height] = [padded(pixels.width), padded(pixels.height)];
    const [x, y] = [pixels.width / 2, pixels.height / 2];
    const whole = { x, y, width: width / scale, height: height / scale, angle: 0 };
    const planes = raiseContrast(sample(pixels, whole, width, height));
    return findStrips(await run(detector, planes, height, signal), width).map((strip) => ({
      x: x + (strip.x - width / 2) / scale,
      y: y + (strip.y - height / 2) / scale,
      width: strip.width / scale,
      height: strip.height / scale,
      angle: strip.angle,
    }));
  }

  async function read(pixels: Pixels, strip: Strip, signal?: AbortSignal): Promise<Character[]> {
    let best = { characters: [] as Character[], way: strip };
    search: for (const way of waysToRead(strip)) {
      for (const prepare of [clearGround, raiseContrast]) {
        const planes = prepare(sample(pixels, way, widthOf(way), LINE_HEIGHT));
        const characters = decode(await run(recogniser, planes, LINE_HEIGHT, signal), alphabet);
        if (confidenceOf(characters) > confidenceOf(best.characters)) best = { characters, way };
        if (confidenceOf(characters) > CERTAIN) break search;
      }
    }
    const width = widthOf(best.way);
    const print = clearGround(sample(pixels, best.way, width, LINE_HEIGHT)).subarray(0, width * LINE_HEIGHT);
    const signed = withCurrencySigns(best.characters, print, width);
    if (confidenceOf(best.characters) > LEGIBLE || confidenceOf(signed) === 1) return signed;
    // One or two unlikely characters are mostly a pattern or an icon, and more are print.
    return signed.length > 2 ? signed.map((character) => ({ ...character, probability: 0 })) : [];
  }

  return async (pixels, signal) => {
    const lines: ReturnType<typeof toWords>[] = [];
    for (const strips of inReadingOrder(await detect(pixels, signal))) {
      const words = [];
      for (const strip of strips) words.push(...toWords(await read(pixels, strip, signal)));
      if (words.length) lines.push(words);
    }
    const write = (doubt: string): string =>
      lines.map((words) => words.map(({ text, sure }) => (sure ? text : text + doubt)).join(' ')).join('\n');
    const [text, marked] = [write(''), write('(?)')];
    return marked === text ? { text } : { text, marked };
  };
};

function widthOf({ width, height }: Strip): number {
  return Math.max(16, 8 * Math.round((LINE_HEIGHT * width) / height / 8));
}

/** A tall strip is one narrow character, a column of Chinese, or a line on its side such as a chart's axis title. */
function waysToRead(strip: Strip): Strip[] {
  if (strip.height < 1.5 * strip.width) return [strip];
  const turned = (by: number) => ({ ...strip, width: strip.height, height: strip.width, angle: strip.angle + by });
  return [turned(Math.PI / 2), turned(-Math.PI / 2), ...(strip.height < 2.5 * strip.width ? [strip] : [])];
}

async function run(
  model: InferenceSession,
  planes: Float32Array,
  height: number,
  signal?: AbortSignal,
): Promise<Float32Array> {
  // A model holds the thread while it runs, so this is where a page repaints and a cancellation is heard.
  await new Promise((resolve) => setTimeout(resolve));
  signal?.throwIfAborted();
  const outputs = await model.run({ x: new Tensor(planes, [1, 3, height, planes.length / 3 / height]) });
  return Object.values(outputs)[0]?.data as Float32Array;
}
