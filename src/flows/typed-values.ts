import { squeeze } from '../snapshot/format';
import { type Page, type PageElement, phrasesOf } from '../snapshot/phrases';
import type { Flow, Target } from './flow';
import { literal, type Values, withVariables } from './template';

interface Typed {
  name: string;
  value: string;
  password: boolean;
  /** Tells its field from others of the same name. */
  field?: string;
  /** What the page said before it was typed, which therefore is no echo of it. */
  earlier: Set<string>;
}

/** Where a value went. */
export interface Field {
  uid?: number | undefined;
  on?: Target | undefined;
  secret?: boolean | undefined;
}

export type StoredValue = Omit<Typed, 'earlier'> & { earlier: string[] };

const valuesOf = (typed: Typed[]): Values => Object.fromEntries(typed.map(({ name, value }) => [name, value]));

/** Typing needs no target. Then the field is the one whose value changed, or a password that cannot show it. */
function fieldOf(uid: number | undefined, before: Page | undefined, after: Page | undefined): PageElement | undefined {
  const elements = [...(after?.elements ?? []), ...(before?.elements ?? [])];
  if (uid !== undefined) return elements.find((element) => element.uid === uid);
  const was = new Map(before?.elements.map((element) => [element.uid, element.value]));
  const changed = after?.elements.find((element) => element.value && was.get(element.uid) !== element.value);
  return changed ?? elements.find((element) => /^•+$/.test(element.value ?? ''));
}

/** The values that were typed during a task, each a variable named after its field. */
export class TypedValues {
  private readonly typed: Typed[];

  constructor(stored: StoredValue[] = []) {
    this.typed = stored.map((each) => ({ ...each, earlier: new Set(each.earlier) }));
  }

  store(): StoredValue[] {
    return this.typed.map((each) => ({ ...each, earlier: [...each.earlier] }));
  }

  get values(): Values {
    return valuesOf(this.typed);
  }

  /** Gives the template that stands for the value. */
  add(value: string, { uid, on, secret }: Field, page?: Page, after?: Page): string {
    if (!value || value.includes('{{secret:')) return literal(value);
    const field = fieldOf(uid, page, after);
    const password =
      secret || /^•+$/.test(field?.value ?? '') || /pass(word|code|phrase)|密码/i.test(field?.name ?? '');
    const words = field?.name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['text'];
    const stem = words.slice(0, 4).join('_');
    const key = JSON.stringify(on ?? field?.uid);
    let known = this.typed.find((each) => each.value === value && each.field === key);
    if (!known) {
      let name = stem;
      for (let n = 2; this.typed.some((each) => each.name === name); n++) name = `${stem}_${n}`;
      known = { name, value, password, field: key, earlier: new Set(page && phrasesOf(page).map(({ text }) => text)) };
      this.typed.push(known);
    }
    return `{{${known.name}}}`;
  }

  /** Gives the first variable the value of the second, which corrected it, and forgets the second. */
  correct(name: string, by: string): void {
    const [wrong, right] = [name, by].map((wanted) => this.typed.find((each) => each.name === wanted));
    if (!wrong || !right || wrong === right) return;
    wrong.value = right.value;
    this.typed.splice(this.typed.indexOf(right), 1);
  }

  /** The template for a target's text, in which echoes of what was typed are variables: of two alike, the later. */
  readonly generalise = (text: string): string => withVariables(text, this.echoesIn(text), (names) => names.at(-1));

  /** The same for a sign. Which of two fields with one value the page echoes cannot be told, so that is left open. */
  readonly generaliseSign = (text: string): string =>
    withVariables(text, this.echoesIn(text), (names) => (names.length > 1 ? '*' : names[0]));

  private echoesIn(text: string): Values {
    // A number in a longer text is more often a coincidence than an echo.
    const echoes = this.typed.filter(({ value, password, earlier }) =>
      /^[\d\W]{0,3}$/.test(value) && !/\p{L}/u.test(value)
        ? password
        : password || squeeze(value) === text || !earlier.has(text),
    );
    return valuesOf(echoes);
  }

  address(url: string): string {
    return withVariables(url, valuesOf(this.typed.filter(({ password }) => password)));
  }

  /** The part of a flow above its steps. */
  heading(task: string | undefined): Pick<Flow, 'task' | 'variables' | 'passwords'> {
    const open = this.typed.filter(({ password }) => !password);
    const hidden = this.typed.filter(({ password }) => password);
    const withoutPasswords = (text: string): string =>
      hidden.reduce((rest, { name, value }) => rest.replaceAll(value, `{{${name}}}`), text);
    return {
      task: task && withoutPasswords(task),
      variables: open.length ? valuesOf(open) : undefined,
      passwords: hidden.length ? hidden.map(({ name }) => name) : undefined,
    };
  }
}
