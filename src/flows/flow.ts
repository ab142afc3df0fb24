import { fillIn, literal, type Values, variablesIn } from './template';

export const FLOW_VERSION = 2;

/** An element as a person would point it out. `name` and `near` are templates. */
export interface Target {
  role: string;
  name: string;
  /** Texts of the same row, card or section. All must be there. */
  near?: string[];
  /** For elements that nothing else tells apart: which one, from 1, of exactly how many. */
  nth?: number;
  of?: number;
}

/** What must be true after a step. Each is a template. */
export interface Expectation {
  /** The path of the page's address. */
  url?: string;
  /** What the page says. */
  text?: string;
  /** Text that the page holds fewer times than before. */
  gone?: string;
  /** Text with a number in it, such as a counter, that reads differently from before. */
  changed?: string;
  /** What the step's own field holds. */
  value?: string;
  /** A state of the step's own element, or `not` and a state. */
  state?: string;
}

export interface Step {
  /** A verb of `act`, or `open`, `new_tab`, `select_tab`, `close_tab` or `extract`. */
  do: string;
  on?: Target;
  value?: string;
  to?: Target;
  at?: [number, number];
  find?: string;
  modifiers?: string;
  hold?: number;
  path?: [number, number][];
  /** For `extract`: its other arguments. */
  with?: Record<string, string | number | boolean>;
  /** For `extract`: the control that leads to the next page. */
  next?: Target;
  /** For an exported test, which must be told what a replay finds out: its target is in a frame. */
  frame?: true;
  /** The same: it opens a tab, or its tab closes. */
  tab?: 'opens' | 'closes';
  expect?: Expectation;
  /** The writes that it must send: a method, a path's template and a class of status, as in `POST /contacts 2xx`. */
  sends?: string[];
  /** Templates of alerts, invalid fields and failed writes that are no sign of failure, as the recording had them too. */
  ignore?: string[];
}

/** A task that worked, as plain JSON. */
export interface Flow {
  /** Version 1 is the same without `sends` and `ignore`. */
  version: 1 | typeof FLOW_VERSION;
  task?: string;
  /** Default values. A variable that has none must be given at each replay. */
  variables?: Values;
  /** Variables whose values are never written down. */
  passwords?: string[];
  steps: Step[];
}

/** A step that the model mended, and that then worked. */
export interface Mend {
  index: number;
  before: Step;
  after: Step;
}

export interface Variable {
  name: string;
  /** Its default. */
  value?: string;
  password: boolean;
}

/** The variables that a flow's steps use, in order: what a form for replaying it would ask. */
export function variablesOf(flow: Flow): Variable[] {
  const texts = flow.steps.flatMap((step) => [
    ...[step.on, step.to, step.next].flatMap((target) => (target ? [target.name, ...(target.near ?? [])] : [])),
    step.value ?? '',
    step.find ?? '',
    ...Object.values(step.expect ?? {}),
    ...(step.sends ?? []),
  ]);
  const defaults = new Map(Object.entries(flow.variables ?? {}));
  return [...new Set(texts.flatMap(variablesIn))].map((name) => ({
    name,
    value: defaults.get(name),
    password: flow.passwords?.includes(name) ?? false,
  }));
}

/** The values that may be printed or stored. */
export function withoutPasswords({ passwords = [] }: Flow, values: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !passwords.includes(name)));
}

export const quote = (template: string, values: Values): string => JSON.stringify(fillIn(template, values));

export function describeTarget({ role, name, near, nth, of }: Target, values: Values = {}): string {
  const words = [role, name && quote(name, values)];
  if (near?.length) words.push(`near ${near.map((text) => quote(text, values)).join(' and ')}`);
  if (nth) words.push(`(${nth} of ${of})`);
  return words.filter(Boolean).join(' ');
}

/** A step in one line. Variables that are not in `values` stay as their names. */
export function describeStep(step: Step, values: Values = {}): string {
  const words = [step.do];
  if (step.on) words.push(describeTarget(step.on, values));
  if (step.to) words.push(`to ${describeTarget(step.to, values)}`);
  if (step.value !== undefined) words.push(`${step.on ? 'with ' : ''}${quote(step.value, values)}`);
  return words.join(' ');
}

/** The flow, starting at another address. Its other addresses on the first one's site move to the new site. */
export function startingAt(flow: Flow, url: string): Flow {
  const [first, ...rest] = flow.steps;
  const start: Step = { do: 'open', value: literal(url) };
  if (first?.do !== 'open') return { ...flow, steps: [start, ...flow.steps] };
  const originOf = (address = ''): string | undefined => /^https?:\/\/[^/?#]+/.exec(address)?.[0];
  const [from, to] = [originOf(first.value), originOf(url)];
  const move = (step: Step): Step =>
    from && to && ['open', 'new_tab'].includes(step.do) && originOf(step.value) === from
      ? { ...step, value: to + step.value?.slice(from.length) }
      : step;
  return { ...flow, steps: [start, ...rest.map(move)] };
}
