// From all that a person did to the events that the tools give for the same job, and so to the same flow.

import { MASK } from '../../page/read/privacy';
import type { StepEvent, StepInput } from '../../session/steps';
import { parseElements } from '../../snapshot/format';
import { verbNamed } from '../../tools/act/verbs';
import type { Tools } from '../../tools/tool';
import { mapStrings } from '../../utils/strings';
import type { Flow, Step } from '../flow';
import { Recorder } from '../recorder';
import { holdsElement, linesOnlyIn } from './page-lines';
import type { TakenStep } from './taken-step';

/** A step that counts, and what it comes to. */
interface Kept {
  taken: TakenStep;
  input: StepInput;
  /** The steps that it stands for: itself and its corrections. */
  sources: TakenStep[];
}

export interface Draft {
  flow: Flow;
  /** For each of the flow's steps. */
  sources: TakenStep[][];
  /** Those that did something, and cannot be written down. */
  lost: TakenStep[];
}

/** Whether the step brought up the next one's target. */
function reveals({ before }: TakenStep, next: TakenStep | undefined): boolean {
  const { input, passages } = next?.facts ?? {};
  return input?.uid !== undefined && !passages?.length && !holdsElement(before, input.uid);
}

function counts(taken: TakenStep, next: TakenStep | undefined): boolean {
  const { keepIf, input } = taken.facts;
  if (!keepIf || taken.blocked) return true;
  if (keepIf === 'changed') return taken.wrote || taken.changedPage;
  if (input.do === 'press') return taken.wrote && !next;
  return (taken.wrote && next?.facts.input.uid !== input.uid) || reveals(taken, next);
}

/** A click on nothing leaves a field or closes a menu, which a key does too. */
function keyFor(taken: TakenStep, previous: Kept | undefined): StepInput | 'idle' | undefined {
  const { before, after, facts } = taken;
  if (facts.input.do !== 'click' || !facts.keepIf || !before || !after) return undefined;
  const last = previous?.input;
  if (last?.do === 'fill') return { do: 'press', uid: last.uid, value: 'Tab' };
  if (last?.do === 'select') return 'idle';
  const closes = before.url === after.url && linesOnlyIn(after, before).length < linesOnlyIn(before, after).length;
  return closes && !taken.wrote ? { do: 'press', value: 'Escape' } : undefined;
}

/** The step that set the same control, if only other fields were set since. */
function correctedBy({ facts }: TakenStep, kept: Kept[]): Kept | undefined {
  if (!facts.sets) return undefined;
  const since = kept.slice(kept.findLastIndex(({ input }) => !verbNamed(input.do)?.verified) + 1);
  const earlier = since.find(({ taken, input }) => taken.facts.sets && input.uid === facts.input.uid);
  // Going back to the first of two radio buttons corrects the second.
  const radio =
    earlier && parseElements(earlier.taken.before?.lines.join('\n') ?? '').find(({ uid }) => uid === facts.input.uid);
  return radio?.role.endsWith('radio') ? undefined : earlier;
}

function sift(steps: TakenStep[]): { kept: Kept[]; lost: TakenStep[] } {
  const [kept, lost]: [Kept[], TakenStep[]] = [[], []];
  const real = new Set<TakenStep>();
  let next: TakenStep | undefined;
  for (const taken of steps.toReversed()) {
    if (!counts(taken, next)) continue;
    real.add(taken);
    next = taken;
  }
  for (const taken of steps.filter((each) => real.has(each) && !each.removed)) {
    const input = taken.facts.unnamed ? keyFor(taken, kept.at(-1)) : taken.facts.input;
    if (!input) lost.push(taken);
    if (!input || input === 'idle') continue;
    const earlier = correctedBy(taken, kept);
    if (earlier) Object.assign(earlier, { input, sources: [...earlier.sources, taken] });
    else kept.push({ taken, input, sources: [taken] });
  }
  return { kept, lost };
}

function eventsOf({ taken, input, sources }: Kept, background: Set<string>): StepEvent[] {
  const { before, facts, dialog } = taken;
  const latest = sources.at(-1) as TakenStep;
  const secret = sources.some((each) => each.facts.secret) || undefined;
  const evidence = { requests: latest.sent(background), messages: [], errors: [] };
  const outcome = { verb: input.do, status: 'done' as const, secret, text: '', notices: latest.notices };
  const after = latest.blocked ? undefined : latest.after;
  return [
    { type: 'start', input, url: before?.url ?? '', before, passages: facts.passages ?? [] },
    { type: 'end', worked: true, outcome, evidence, after, ...(dialog && { dialog }) },
  ];
}

/** A password that was corrected or removed has no variable to stand for it, and the page may still echo it. */
function withoutStrayPasswords(events: StepEvent[], steps: TakenStep[], kept: Kept[]): StepEvent[] {
  const named = kept.map(({ input }) => input.value ?? '');
  const stray = steps
    .flatMap(({ facts }) => (facts.secret && facts.input.value) || [])
    .filter((value) => value.length >= 4 && !named.some((each) => each.includes(value)));
  if (!stray.length) return events;
  return mapStrings(events, (text) => stray.reduce((rest, value) => rest.replaceAll(value, MASK), text));
}

export function draftOf(steps: TakenStep[], tools: Tools): Draft {
  const { kept, lost } = sift(steps);
  const background = new Set(steps.flatMap((taken) => taken.background));
  const recorder = new Recorder(tools, { listens: false });
  for (const [source, each] of kept.entries()) {
    // The recorder may drop or merge steps, and keeps what it does not know of an input: here, where it came from.
    const events = eventsOf({ ...each, input: { ...each.input, source } }, background);
    for (const event of withoutStrayPasswords(events, steps, kept)) recorder.hear(event);
    if (recorder.canSave) continue;
    const draft = draftOf(
      steps.filter((taken) => !each.sources.includes(taken)),
      tools,
    );
    return { ...draft, lost: [...draft.lost, each.taken] };
  }
  const flow = recorder.flow();
  const tagged = flow.steps as (Step & { source: number })[];
  return {
    flow: { ...flow, steps: tagged.map(({ source: _, ...step }) => step) },
    sources: tagged.map(({ source }) => kept[source]?.sources ?? []),
    lost,
  };
}
