import { Document, isCollection, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import * as z from 'zod';
import { VERBS } from '../tools/act/verbs';
import { PagehandError } from '../utils/errors';
import { FLOW_VERSION, type Flow, type Step } from './flow';
import { WRITE_PATTERN } from './writes';

const MAX_FLOW_LENGTH = 1_000_000;

/** What each kind of step cannot do without. */
const NEEDS: Record<string, (keyof Step)[]> = {
  ...Object.fromEntries(
    VERBS.map(({ name, takes }) => [
      name,
      [...(takes.uid === 'needed' ? ['on' as const] : []), ...(takes.value === 'needed' ? ['value' as const] : [])],
    ]),
  ),
  open: ['value'],
  new_tab: [],
  select_tab: ['value'],
  close_tab: [],
  extract: [],
};

// Every scalar is read as text, so that 007, 1.10 and No stay what the user typed.
const text = z.string();
const count = z.coerce.number().int().positive();
const point = z.tuple([z.coerce.number(), z.coerce.number()]);
const list = z.union([text.transform((one) => [one]), z.array(text)]);
const target = z
  .strictObject({
    role: text,
    name: text.default(''),
    near: list.optional(),
    nth: count.optional(),
    of: count.optional(),
  })
  .refine(({ nth, of }) => (nth ? of && nth <= of : !of), 'nth and of go together, as in "nth: 2, of: 3"');
const step = z
  .strictObject({
    do: z.enum(Object.keys(NEEDS)),
    on: target.optional(),
    value: text.optional(),
    to: target.optional(),
    at: point.optional(),
    find: text.optional(),
    modifiers: text.optional(),
    hold: z.coerce.number().int().nonnegative().optional(),
    path: z.array(point).optional(),
    with: z.record(text, text.transform(scalar)).optional(),
    next: target.optional(),
    frame: z
      .literal('true')
      .transform((): true => true)
      .optional(),
    tab: z.enum(['opens', 'closes']).optional(),
    expect: z.partialRecord(z.enum(['url', 'text', 'gone', 'changed', 'value', 'state']), text).optional(),
    sends: list
      .refine((all) => all.every((one) => WRITE_PATTERN.test(one)), 'write each as in "POST /contacts 2xx"')
      .optional(),
    ignore: list.optional(),
  })
  .superRefine((step, context) => {
    const missing = NEEDS[step.do]?.find((key) => step[key] === undefined);
    if (missing) context.addIssue(`${step.do} needs "${missing}"`);
  });
const schema = z.strictObject({
  version: z.enum(['1', String(FLOW_VERSION)]).transform((): typeof FLOW_VERSION => FLOW_VERSION),
  task: text.optional(),
  variables: z.record(text, text).optional(),
  passwords: list.optional(),
  steps: z.array(step).min(1),
});

function scalar(value: string): string | number | boolean {
  return /^(true|false|\d+)$/.test(value) ? JSON.parse(value) : value;
}

/** Reads a flow file. A fault is refused with its line; `name` is what the message calls the file. */
export function parseFlow(source: string, name = 'The flow'): Flow {
  if (source.length > MAX_FLOW_LENGTH)
    throw new PagehandError('limit', `${name} is over the limit of 1 MB for a flow.`);
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { schema: 'failsafe', lineCounter, prettyErrors: false });
  const refuse = (offset: number, why: string): PagehandError =>
    new PagehandError('input', `${name}, line ${lineCounter.linePos(offset).line}: ${why}.`);

  const [error] = document.errors;
  if (error) throw refuse(error.pos[0], `not valid YAML: ${error.message}`);
  visit(document, {
    Pair(_, { key }) {
      if (isMap(key)) throw refuse(key.range?.[0] ?? 0, 'text that starts with {{ needs quotes round it');
    },
  });
  const version = document.get('version');
  if (version === undefined) throw refuse(0, `this is not a flow, which starts with "version: ${FLOW_VERSION}"`);
  if (Number(version) > FLOW_VERSION) {
    const why = `${name} has version ${version}, and this release reads version ${FLOW_VERSION}. Update Pagehand.`;
    throw new PagehandError('input', why);
  }

  const { data, error: invalid } = schema.safeParse(document.toJS());
  if (data) return data;
  const { path = [], message } = invalid.issues[0] ?? {};
  const nodes = path.map((_, end) => document.getIn(path.slice(0, end + 1), true)).filter(isNode);
  const place = path[0] === 'steps' && path.length > 1 ? [`step ${Number(path[1]) + 1}`, ...path.slice(2)] : path;
  throw refuse(nodes.at(-1)?.range?.[0] ?? 0, [...place, message].join(': '));
}

/** Puts each target and expectation on one line. */
function compact(document: Document): string {
  visit(document, {
    Pair(_, pair) {
      if (!isScalar(pair.key) || !isCollection(pair.value) || ['steps', 'variables'].includes(String(pair.key))) return;
      pair.value.flow = true;
      if (isSeq(pair.value) && ['near', 'sends'].includes(String(pair.key)) && pair.value.items.length === 1) {
        pair.value = pair.value.items[0];
      }
    },
  });
  return document.toString({ lineWidth: 0 });
}

export function stringifyFlow(flow: Flow): string {
  return compact(new Document(flow, { aliasDuplicateObjects: false }));
}

/** The file with one step replaced, and its comments kept. */
export function replaceStep(source: string, index: number, step: Step): string {
  const document = parseDocument(source, { schema: 'failsafe' });
  const fresh = parseDocument(stringifyFlow({ version: FLOW_VERSION, steps: [step] }), { schema: 'failsafe' });
  for (const key of ['on', 'to', 'next', 'expect'] as const) {
    if (step[key]) document.setIn(['steps', index, key], fresh.getIn(['steps', 0, key]));
    else document.deleteIn(['steps', index, key]);
  }
  return document.toString({ lineWidth: 0 });
}
