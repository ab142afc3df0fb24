import { dom } from '../dom/native';
import { ancestry, type Win } from '../dom/tree';

/** A drag by the HTML drag-and-drop events, which a browser starts only for a real mouse. */
export class NativeDrag {
  private over: Element | undefined;
  private accepted = false;

  private constructor(
    private readonly view: Win,
    private readonly source: Element,
    private readonly dataTransfer: DataTransfer,
  ) {}

  /** Nothing if `pressed` is not draggable, or the page refuses the drag. */
  static start(view: Win, pressed: Element, at: MouseEventInit): NativeDrag | undefined {
    const source = ancestry(pressed).find((element) => dom(element).draggable);
    if (!source) return undefined;
    // A transfer made by script ignores writes to these two, and libraries read them back.
    const dataTransfer = Object.defineProperties(new view.DataTransfer(), {
      effectAllowed: { value: 'uninitialized', writable: true },
      dropEffect: { value: 'none', writable: true },
    });
    const drag = new NativeDrag(view, source, dataTransfer);
    return drag.send(source, 'dragstart', at) ? drag : undefined;
  }

  move(target: Element, at: MouseEventInit): void {
    this.send(this.source, 'drag', at);
    if (target !== this.over) {
      this.send(target, 'dragenter', { ...at, relatedTarget: this.over });
      if (this.over) this.send(this.over, 'dragleave', { ...at, relatedTarget: target });
      this.over = target;
    }
    this.dataTransfer.dropEffect = /move|all|uninitialized/i.test(this.dataTransfer.effectAllowed) ? 'move' : 'copy';
    this.accepted = !this.send(target, 'dragover', at) && (this.dataTransfer.dropEffect as string) !== 'none';
  }

  end(at: MouseEventInit, cancelled: boolean): void {
    const dropped = this.accepted && !cancelled;
    if (!dropped) this.dataTransfer.dropEffect = 'none';
    if (this.over) this.send(this.over, dropped ? 'drop' : 'dragleave', at);
    this.send(this.source, 'dragend', at);
  }

  private send(target: Element, type: string, at: MouseEventInit): boolean {
    return dom(target).dispatchEvent(new this.view.DragEvent(type, { ...at, dataTransfer: this.dataTransfer }));
  }
}
