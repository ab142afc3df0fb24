import { nextFrame } from '../act/timing';
import { isReadAsText } from '../adapters/xterm';
import { boxOf, intersection, viewportOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { closest, IGNORED, type Win } from '../dom/tree';
import { codeEditorOf } from '../editors/code-editors';

const MOST_WATCHED = 8;
const SIDE = 96;

/** Notes the canvases on screen that an action drew anew, which changes no line of a snapshot. */
export class Redraws {
  private before = new Map<HTMLCanvasElement, number>();

  constructor(private readonly win: Win) {}

  start(roots: ShadowRoot[]): void {
    const all = [this.win.document, ...roots].flatMap((root) => [...dom(root).querySelectorAll('canvas')]);
    const shown = all.filter(
      (canvas) =>
        intersection(boxOf(canvas), viewportOf(canvas)) && !closest(canvas, IGNORED) && !onlyRepeatsText(canvas),
    );
    this.before = new Map(shown.slice(0, MOST_WATCHED).map((canvas) => [canvas, this.hashOf(canvas)]));
  }

  /** One that is still changing moves by itself. */
  async take(): Promise<HTMLCanvasElement[]> {
    const changed = [...this.before].flatMap(([canvas, before]) => {
      const now = canvas.isConnected ? this.hashOf(canvas) : before;
      return now === before ? [] : { canvas, now };
    });
    this.before.clear();
    if (changed.length) await nextFrame(this.win).then(() => nextFrame(this.win));
    return changed.flatMap(({ canvas, now }) => (this.hashOf(canvas) === now ? canvas : []));
  }

  private hashOf(canvas: HTMLCanvasElement): number {
    try {
      const pen = new this.win.OffscreenCanvas(SIDE, SIDE).getContext('2d') as OffscreenCanvasRenderingContext2D;
      pen.imageSmoothingQuality = 'high';
      pen.drawImage(canvas, 0, 0, SIDE, SIDE);
      return pen.getImageData(0, 0, SIDE, SIDE).data.reduce((hash, byte) => (hash * 31 + byte) | 0, 0);
    } catch {
      // It is empty, or holds another site's picture.
      return 0;
    }
  }
}

/** A terminal's screen or an editor's minimap. */
function onlyRepeatsText(canvas: Element): boolean {
  return Boolean(codeEditorOf(canvas)) || isReadAsText(canvas);
}
