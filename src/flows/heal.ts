import type { Tools } from '../tools/tool';
import { messageOf } from '../utils/errors';
import { mapStrings } from '../utils/strings';
import { observe } from './expectation';
import { describeStep, describeTarget, type Expectation, type Flow, type Mend, type Step, type Target } from './flow';
import type { PageChange } from './news';
import { readPage } from './page';
import { describe } from './target';
import { type Values, withVariables } from './template';

/** Puts a question about the current page to a model, and gives its answer. */
export type Ask = (question: string, context: { tools: Tools; signal?: AbortSignal }) => Promise<string>;

export interface Healing {
  ask: Ask;
  tools: Tools;
  flow: Flow;
  index: number;
  problem: string;
  /** Without the passwords. */
  values: Values;
  /** Takes the passwords out of what the page says. */
  hide(text: string): string;
  signal?: AbortSignal;
}

const READING = ['take_snapshot', 'search_page'];

/** The model only points; the replay does the acting, so that a mend can do nothing that the step would not. */
function readOnly({ tools, hide }: Healing): Tools {
  return {
    list: () => tools.list().filter(({ name }) => READING.includes(name)),
    call: async (name, input, options) =>
      READING.includes(name)
        ? mapStrings(await tools.call(name, input, options), hide)
        : { text: 'You may only read the page.', isError: true },
  };
}

/** Gives the model's answer, or the error that stood in its way. */
async function consult(healing: Healing, request: string): Promise<string | Error> {
  const { ask, flow, index, problem, values, signal } = healing;
  const steps = flow.steps.map((step, at) => `${at + 1}. ${describeStep(step, values)}`);
  const question = `A saved browser task stopped because the page has changed.
${flow.task ? `It was saved from this request: ${flow.task}\n` : ''}Its steps:
${steps.join('\n')}

At step ${index + 1}, ${healing.hide(problem)}
Read the page, and do not act. ${request}`;
  return ask(question, { tools: readOnly(healing), signal }).catch((error) => new Error(messageOf(error)));
}

/** Asks the model which element is meant. Gives its UID and a new description of it, or why there is none. */
export async function healTarget(healing: Healing, target: Target): Promise<[number, Target] | string> {
  const { tools, values, signal } = healing;
  const answer = await consult(
    healing,
    `Find the element that now stands for ${describeTarget(target, values)}.
Answer with its UID alone. Answer NONE if it is not there, or if the only candidates belong to another item or record.`,
  );
  if (answer instanceof Error) return `The model could not mend it: ${answer.message}`;
  const uid = Number(/^\W*(?:UID\W*)?(\d+)/i.exec(answer)?.[1]);
  const page = await readPage(tools, signal);
  const element = typeof page === 'string' ? undefined : page.elements.find((each) => each.uid === uid);
  if (typeof page === 'string' || !element) return 'The model found nothing that stands for it.';
  return [uid, describe(page, element, (text) => withVariables(text, echoes(values, text)), values)];
}

/** Asks the model whether a step worked though its sign is missing. Gives a new sign if so, or else why not. */
export async function healExpectation(
  healing: Healing,
  outcome: PageChange,
  all: Values,
): Promise<Expectation | string> {
  const answer = await consult(
    healing,
    'Answer YES if the page shows, in other words, that this step worked. Answer NO if it shows an error or nothing.',
  );
  if (answer instanceof Error) return `The model could not mend it: ${answer.message}`;
  const expect = /^\W*yes\b/i.test(answer)
    ? observe(outcome, (text) => withVariables(text, echoes(all, text)), all)
    : {};
  return Object.keys(expect).length ? expect : 'The model found no sign that it worked.';
}

/** A short value inside a longer text is more often a coincidence than an echo. */
function echoes(values: Values, text: string): Values {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value.length > 3 || value === text));
}

/** A mend as the two lines of a diff, under the step's number. */
export function describeMend({ index, before, after }: Mend): string {
  const signs = [before, after].map(({ expect }) => JSON.stringify(expect));
  const line = (step: Step, at: number): string =>
    describeStep(step) + (signs[0] === signs[1] ? '' : `, expect ${signs[at]}`);
  return `Mended step ${index + 1}:\n- ${line(before, 0)}\n+ ${line(after, 1)}`;
}
