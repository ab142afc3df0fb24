import type { HeardRequest } from '../../drivers/cdp/person';
import type { BrowserEvent, Frame } from '../../drivers/types';
import type { Intent } from '../../page/record/reports';
import type { SentRequest } from '../../session/reply';
import { pathOf } from '../../session/requests';
import type { PageLines, StepInput } from '../../session/steps';
import { isWrite } from '../writes';
import { differ, linesOnlyIn, type PassageTarget } from './page-lines';

/** Where the page cannot tell a request's cause: one this soon after an input, or another of the step's, is its doing. */
const PROMPT_MS = 400;
/** A later one may be an autosave. */
const LATE_MS = 5000;
/** Reports and requests take different ways here, so their times differ a little. */
const SLACK_MS = 150;
const MOST_REQUESTS = 200;

const kindOf = ({ method, url }: HeardRequest): string => `${method} ${url.replace(/[?#].*/, '')}`;

export interface StepFacts extends Pick<Intent, 'secret' | 'sets' | 'keepIf'> {
  input: StepInput;
  passages?: PassageTarget[];
  /** Its target could not be named. */
  unnamed?: boolean;
}

/** Something that a person did, with what has come of it so far. */
export class TakenStep {
  /** The document's own report of it. */
  source: { frame: Frame; id: number } | undefined;
  /** The first reading after it, and the one that shows its outcome. */
  first: PageLines | undefined;
  after: PageLines | undefined;
  /** The message of the alert that it opened. */
  dialog: { type: 'alert'; message: string } | undefined;
  /** A native dialog came between it and any reading. */
  blocked = false;
  /** Its outcome has been seen, or the person has gone on. */
  settled = false;
  removed = false;
  /** The tab that it opened, or its own closing. */
  notices: BrowserEvent[] = [];
  readonly requests: HeardRequest[] = [];
  private inputs = [Date.now()];
  private seenAt = 0;

  constructor(
    public facts: StepFacts,
    readonly tab: number,
    readonly before: PageLines | undefined,
    /** When the input began, in epoch ms. */
    readonly since = Date.now(),
  ) {}

  get lastInput(): number {
    return this.inputs.at(-1) as number;
  }

  get changedPage(): boolean {
    return this.blocked || Boolean(this.before && this.after && differ(this.before, this.after));
  }

  get wrote(): boolean {
    return this.own(new Set()).some(isWrite);
  }

  get waitsForAnswer(): boolean {
    return this.own(new Set()).some(
      (request) => !request.end && (isWrite(request) || request.start > Date.now() - LATE_MS),
    );
  }

  /** What came again and again with no input before it: polling, a heartbeat. */
  get background(): string[] {
    const late = this.requests.filter((request) => !this.followsInput(request)).map(kindOf);
    return late.filter((kind, index) => late.indexOf(kind) < index || this.facts.input.do === 'open');
  }

  /** The same input went on, or turned out to mean something else. */
  revise(facts: StepFacts): void {
    this.facts = facts;
    this.inputs = [...this.inputs.slice(-1000), Date.now()];
    this.settled = false;
    this.first = undefined;
  }

  hear(request: HeardRequest): void {
    if (this.requests.length >= MOST_REQUESTS) this.requests.splice(MOST_REQUESTS / 2, 1);
    this.requests.push(request);
  }

  /**
   * Takes a reading, and says whether that told anything new. Once the page has come to rest, it may go on from
   * "Saving" to "Saved"; but a message that fades, or a tooltip under the wandering pointer, is no outcome.
   */
  see(page: PageLines): boolean {
    const { before, after, seenAt, settled } = this;
    this.first ??= page;
    this.seenAt = Date.now();
    const same = after !== undefined && !differ(after, page);
    const answered = this.own(new Set()).some(({ end }) => !end || end > seenAt - PROMPT_MS);
    if (settled && after && before && !answered && this.changedPage && after.url === page.url) {
      const own = new Set(linesOnlyIn(after, before));
      const replaced = linesOnlyIn(after, page).some((line) => own.has(line)) && linesOnlyIn(page, after).length > 0;
      if (!replaced) return false;
    }
    this.after = page;
    this.settled = (same || settled) && !this.waitsForAnswer;
    return !same || this.settled !== settled;
  }

  /** Its requests, as the tools tell of them. */
  sent(background: Set<string>): SentRequest[] {
    const page = (this.before ?? this.after)?.url ?? '';
    // One that ended with neither was called off by the page.
    return this.own(background).flatMap(({ method, url, end, status, error }) =>
      end && !status && !error ? [] : { method, path: pathOf(url, page), status, error },
    );
  }

  private followsInput({ start }: HeardRequest): boolean {
    return start < (this.inputs[0] as number) || this.inputs.some((time) => start >= time && start - time < PROMPT_MS);
  }

  private own(background: Set<string>): HeardRequest[] {
    const known = new Set([...background, ...(this.facts.input.do === 'open' ? [] : this.background)]);
    const own: HeardRequest[] = [];
    for (const request of this.requests) {
      const { causedAt } = request;
      const caused = causedAt !== undefined && this.inputs.some((time) => Math.abs(causedAt - time) < PROMPT_MS);
      if (causedAt === undefined ? known.has(kindOf(request)) : causedAt < this.since - SLACK_MS) continue;
      const chained = own.some(({ end }) => end && request.start >= end && request.start - end < PROMPT_MS);
      const autosave = isWrite(request) && request.start - this.lastInput < LATE_MS && !own.some(isWrite);
      if (caused || this.followsInput(request) || chained || autosave) own.push(request);
    }
    return own;
  }
}
