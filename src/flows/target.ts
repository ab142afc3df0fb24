import type { Page, PageElement, Phrase } from '../snapshot/phrases';
import type { Target } from './flow';
import { matcher, type Values } from './template';

/** How far a card or section is taken to reach, as a snapshot marks only where one starts. */
const REACH = 12;
/** Roles that a rewrite of the markup swaps without changing what the control is. */
const SAME_ROLE: Record<string, string> = { clickable: 'button', searchbox: 'textbox', switch: 'checkbox' };

/** Makes the template for a text on the page. */
export type Generalise = (text: string) => string;

function namesakes(page: Page, { role, name }: Target, values: Values): PageElement[] {
  const matches = matcher(name, values);
  const named = page.elements.filter((element) => matches(element.name));
  const exact = named.filter((element) => element.role === role);
  const family = (role: string): string => SAME_ROLE[role] ?? role;
  return exact.length ? exact : named.filter((element) => family(element.role) === family(role));
}

/** The lines of the row, card or section that holds the element. They never reach the line of one of its `rivals`. */
function extent({ lines }: Page, { line }: PageElement, rivals: Set<number>): [number, number] {
  if (lines[line]?.row) return [line, line];
  const open = (index: number): boolean => index in lines && Math.abs(index - line) <= REACH && !rivals.has(index);
  let first = line;
  while (!lines[first]?.item && open(first - 1)) first--;
  if (lines[first]?.item) {
    let last = line;
    while (open(last + 1) && !lines[last + 1]?.item) last++;
    return [first, last];
  }
  // A line that has words of its own is a one-line item: the lines above it are other items.
  if (lines[line]?.phrases.some(({ element }) => !element)) return [line, line];
  const heading = lines.slice(first, line + 1).findLastIndex((each) => each.heading);
  return [first + Math.max(heading, 0), line];
}

/** For each of several elements alike, the phrases that belong to it, those that best name a record first. */
function surroundings(page: Page, alike: PageElement[]): Map<PageElement, string[]> {
  const rivals = new Set(alike.map(({ line }) => line));
  const members = new Set(alike);
  const isRival = ({ element }: Phrase): boolean => element !== undefined && members.has(element);
  const rank = ({ text, line, element }: Phrase): number => {
    if (!/\p{L}{2}/u.test(text)) return 4;
    if (page.lines[line]?.heading) return 0;
    return !element || element.role === 'link' || element.role === 'img' ? 1 : 3;
  };
  let heading: Phrase[] = [];
  const headings = page.lines.map((line) => (heading = line.heading ? line.phrases : heading));

  return new Map(
    alike.map((element) => {
      const [first, last] = extent(page, element, rivals);
      let own = page.lines.slice(first, last + 1).flatMap((line) => line.phrases);
      if (!page.lines[element.line]?.row && own.filter(isRival).length > 1) {
        own = own.slice(
          0,
          own.findIndex((phrase) => phrase.element === element),
        );
        own = own.slice(own.findLastIndex(isRival) + 1);
      }
      // The heading above a card is the section's only if no earlier card holds it.
      const above = headings[first] ?? [];
      const section = page.lines[first]?.item && inCard(page, above[0]?.line ?? 0) ? [] : above;
      const phrases = [...own.sort((a, b) => rank(a) - rank(b)), ...section].filter((phrase) => !isRival(phrase));
      return [element, phrases.map(({ text }) => text).filter(Boolean)];
    }),
  );
}

function inCard({ lines }: Page, line: number): boolean {
  return lines.slice(Math.max(line - 2, 0), line + 1).some(({ item }) => item);
}

/** Every element that fits the target. One is a match; none or several is not. */
export function locate(page: Page, target: Target, values: Values): PageElement[] {
  let found = namesakes(page, target, values);
  if (target.near) {
    const around = surroundings(page, found);
    const tests = target.near.map((text) => matcher(text, values));
    found = found.filter((element) => tests.every((matches) => around.get(element)?.some(matches)));
  }
  if (!target.nth) return found;
  // With another count, the position says nothing.
  if (found.length !== target.of) return found.length > 1 ? found : [];
  return found.slice(target.nth - 1, target.nth);
}

/** A name with its counter or price left open: "Basket (2)", "Issues 52", "Pay 420 €". */
function withoutCounts(name: string, role: string): string {
  const counted = name.replace(/(?<=[(（])\d+(?=[)）])|\d[\d.,]*(?= ?\p{Sc})|(?<=\p{Sc} ?)\d[\d.,]*/gu, '{{#}}');
  return role === 'link' || role === 'tab' ? counted.replace(/(?<=\p{L}s )\d{1,3}$/u, '{{#}}') : counted;
}

/** The shortest description that fits this element and no other. */
export function describe(page: Page, element: PageElement, generalise: Generalise, values: Values): Target {
  const exact = { role: element.role, name: generalise(element.name) };
  const loose = { ...exact, name: withoutCounts(exact.name, element.role) };
  let alike = namesakes(page, exact, values);
  const target: Target = namesakes(page, loose, values).length === alike.length ? loose : exact;

  const around = surroundings(page, alike);
  const texts = (around.get(element) ?? []).map(generalise);
  const line = page.lines[element.line];
  const inRecord = line?.row || page.lines[extent(page, element, new Set())[0]]?.item;
  const typed = inRecord ? texts.filter((text) => /^\{\{[^}]+\}\}$/.test(text)) : [];
  const near: string[] = [];
  const narrow = (text: string): PageElement[] => {
    const matches = matcher(text, values);
    return alike.filter((other) => around.get(other)?.some(matches));
  };

  // A row's button is tied to its row even when it is the only one: tomorrow the only row may be another.
  const label = typed[0] ?? (line?.row ? texts[0] : undefined);
  if (alike.length === 1 && label && element.role !== 'link' && element.value === undefined) near.push(label);
  while (alike.length > 1) {
    const [best] = [...typed, ...texts]
      .map((text) => ({ text, left: narrow(text) }))
      .sort((a, b) => a.left.length - b.left.length);
    if (!best || best.left.length === alike.length) break;
    near.push(best.text);
    alike = best.left;
  }
  if (near.length) target.near = near;
  return alike.length > 1 ? { ...target, nth: alike.indexOf(element) + 1, of: alike.length } : target;
}
