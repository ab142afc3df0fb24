// The rules of a document's style sheets, which tell what a class is for.
import { dom } from '../dom/native';

export interface Rule {
  selector: string;
  source: CSSStyleRule;
}

const bySheet = new WeakMap<CSSStyleSheet, { count: number; rules: Rule[] }>();

/** The rules of each sheet, or undefined for a sheet from another origin. The same list comes back until its sheet grows. */
export function sheetsOf(root: Node): (Rule[] | undefined)[] {
  const { styleSheets = [], adoptedStyleSheets = [] } = dom(root as Document);
  return [...styleSheets, ...adoptedStyleSheets].map((sheet) => {
    try {
      return rulesOf(sheet);
    } catch {
      return undefined;
    }
  });
}

function rulesOf(sheet: CSSStyleSheet): Rule[] {
  const known = bySheet.get(sheet);
  if (known?.count === sheet.cssRules.length) return known.rules;
  const rules: Rule[] = [];
  const scan = (list: CSSRuleList, parent: string): void => {
    for (const source of list as Iterable<CSSStyleRule & CSSImportRule>) {
      const selector = source.selectorText?.replaceAll('&', `:is(${parent})`) ?? parent;
      if (selector !== '*' && 'style' in source) rules.push({ selector, source });
      const inner = source.styleSheet?.cssRules ?? source.cssRules;
      if (inner?.length) scan(inner, selector);
    }
  };
  scan(sheet.cssRules, '*');
  bySheet.set(sheet, { count: sheet.cssRules.length, rules });
  return rules;
}

const byClass = new WeakMap<Rule[], Map<string, Rule[]>>();

/** The rules that name a class. Undefined if none does but some cannot be read. */
export function rulesNaming(element: Element, name: string): Rule[] | undefined {
  const wanted = `.${CSS.escape(name)}`;
  const names = ({ selector }: Rule): boolean =>
    selector.includes(wanted) && selector.split(wanted).some((after, n) => n && !/^[\w-]/.test(after));
  const sheets = sheetsOf(dom(element).getRootNode());
  const found = sheets.flatMap((rules = []) => {
    const known = byClass.get(rules) ?? new Map<string, Rule[]>();
    if (!known.has(name)) byClass.set(rules, known.set(name, rules.filter(names)));
    return known.get(name) ?? [];
  });
  return found.length || !sheets.includes(undefined) ? found : undefined;
}
