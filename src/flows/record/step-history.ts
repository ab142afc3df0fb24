import type { StepEvent } from '../../session/steps';
import type { Tools } from '../../tools/tool';
import { PagehandError } from '../../utils/errors';
import type { Flow } from '../flow';
import type { Recorder } from '../recorder';

export const MOST_STEPS = 500;
/** Events hold whole pages. They are turned into steps when the browser is idle, or once this many have gathered. */
const MOST_WAITING = 40;
const IDLE_MS = 1000;

/** Keeps what some tools do, in case it is to be saved. No call waits for that, and it stops at a limit. */
export class StepHistory {
  private recorder: Recorder | undefined;
  private waiting: StepEvent[] = [];
  private count = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private stop: (() => void) | undefined;
  /** While the recorder itself waits for an outcome. */
  private direct = false;

  constructor(private readonly tools: Tools) {
    this.forget();
  }

  forget(): void {
    this.recorder?.reset();
    this.waiting = [];
    this.count = 0;
    this.stop ??= this.tools.listen?.((event) => this.hear(event));
  }

  /** Throws if there are no steps, too many, or one that a flow cannot hold. */
  async flow(task: string | undefined, signal?: AbortSignal): Promise<Flow> {
    if (this.count > MOST_STEPS)
      throw new PagehandError('limit', `There is no flow to save: over ${MOST_STEPS} steps were taken.`);
    if (!this.count) throw new PagehandError('unsupported', 'There is no flow to save: no step has been taken.');
    const recorder = await this.catchUp();
    this.direct = true;
    await recorder.settle(signal).finally(() => {
      this.direct = false;
    });
    return recorder.flow(task);
  }

  private hear(event: StepEvent): void {
    clearTimeout(this.timer);
    if (this.direct) this.recorder?.hear(event);
    else if (event.type === 'end' && event.worked && ++this.count > MOST_STEPS) {
      this.stop?.();
      [this.stop, this.waiting] = [undefined, []];
      this.recorder?.reset();
    } else {
      const full = this.waiting.push(event) >= MOST_WAITING;
      if (event.type === 'end')
        this.timer = setTimeout(() => this.catchUp().catch(() => undefined), full ? 0 : IDLE_MS);
    }
  }

  private async catchUp(): Promise<Recorder> {
    const { Recorder } = await import('../recorder');
    this.recorder ??= new Recorder(this.tools, { listens: false });
    for (const event of this.waiting.splice(0)) this.recorder.hear(event);
    return this.recorder;
  }
}
