// Tells listeners, such as a recorder, of each thing that is done to the browser, with the page before and after it.
import type { ElementName } from '../snapshot/format';
import { uidsIn } from '../snapshot/format';
import { mapStrings } from '../utils/strings';
import { Capture } from './capture';
import { findMatches } from './matches';
import { dialogOf } from './observe';
import type { Facts, Outcome } from './reply';
import type { Session } from './session';

/** An action of `act`, or what another tool does in the same terms: `open`, `new_tab`, `extract`. */
export interface StepInput {
  do: string;
  uid?: number | undefined;
  to?: number | undefined;
  /** For `extract`: the control that leads to the next page. */
  next?: number | undefined;
  value?: string | undefined;
  [argument: string]: unknown;
}

/** A whole page, as a reading that no model was shown. */
export interface PageLines {
  url: string;
  lines: readonly string[];
}

/** Plain JSON, so that it can cross the bridge. A step that starts and never ends was cut short. */
export type StepEvent =
  | {
      type: 'start';
      input: StepInput;
      /** The tab's address. */
      url: string;
      /** Missing where there is no page to read. */
      before?: PageLines | undefined;
      /** For each target that is plain text, which no snapshot has a UID for: what a search for it finds. */
      passages: { element: ElementName; matches: string[] }[];
    }
  | ({ type: 'end'; worked: boolean; outcome?: Outcome | undefined; after?: PageLines | undefined } & Pick<
      Facts,
      'evidence' | 'pending' | 'dialog'
    >);

export type StepListener = (event: StepEvent) => void;

export class Steps {
  constructor(
    private readonly session: Session,
    private readonly listeners: Set<StepListener>,
  ) {}

  listen(listener: StepListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  get heard(): boolean {
    return this.listeners.size > 0;
  }

  async start(input: StepInput): Promise<void> {
    if (!this.heard) return;
    const { session } = this;
    const targets = [input.uid, input.to, input.next].filter((uid) => uid !== undefined);
    const missingIn = (page: PageLines | undefined): number[] => {
      const present = new Set(targets.length ? page?.lines.flatMap(uidsIn) : []);
      return targets.filter((uid) => !present.has(uid));
    };
    const latest = session.latest?.top === (await (await session.tab()).top()) ? session.latest : undefined;
    const before = latest && !missingIn(latest).length ? latest : ((await this.read()) ?? latest);
    const passages = [];
    for (const uid of missingIn(before)) {
      const { element } = (await session.resolve(uid).catch(() => undefined)) ?? {};
      const matches = element && (await findMatches(session, element.name.replace(/…$/, '')).catch(() => undefined));
      if (element && matches) passages.push({ element, matches: matches.blocks });
    }
    const url = before?.url ?? (await session.url());
    if (targets.some((uid) => session.uids.find(uid)?.frame.owner)) input = { ...input, frame: true };
    this.tell({ type: 'start', input, url, before: before && { url, lines: before.lines }, passages });
  }

  /** `capture` spares a reading, if the reply has one. */
  async end(step: Omit<StepEvent & { type: 'end' }, 'type' | 'after'>, capture?: Capture): Promise<void> {
    if (!this.heard) return;
    const page = capture ?? (step.worked ? await this.read() : undefined);
    const after = page && { url: page.url, lines: page.lines };
    const dialog = !page && step.worked ? dialogOf(this.session, await this.session.tab()) : undefined;
    this.tell({ type: 'end', ...mapStrings({ ...step, dialog }, this.session.mask), after });
  }

  /** Gives nothing while a dialog, a navigation or a rule keeps the page from being read. */
  private async read(): Promise<Capture | undefined> {
    const tab = await this.session.tab();
    return tab.dialog || tab.isLeaving?.()
      ? undefined
      : Capture.take(this.session, { unseen: true }).catch(() => undefined);
  }

  private tell(event: StepEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
