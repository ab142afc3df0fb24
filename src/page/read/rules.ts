// The rules of a document's style sheets, which tell what a class is for.
import { dom } from '../dom/native';

export interface Rule {
  style: CSSStyleDeclaration;
  source: CSSStyleRule;
  /** The rule that it is nested in. */
  outer: Rule | undefined;
  selector: string | undefined;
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
  const scan = (list: CSSRuleList, outer?: Rule): void => {
    for (let index = 0, { length } = list; index < length; index++) {
      const source = list[index] as CSSStyleRule & CSSImportRule;
      const isStyle = source.style && (outer || 'selectorText' in source);
      const rule = isStyle ? { style: source.style, source, outer, selector: undefined } : outer;
      if (rule && isStyle) rules.push(rule);
      const inner = source.cssRules ?? source.styleSheet?.cssRules;
      if (inner?.length) scan(inner, rule);
    }
  };
  scan(sheet.cssRules);
  bySheet.set(sheet, { count: sheet.cssRules.length, rules });
  return rules;
}

/** Writing out every selector of a site takes as long as reading its page. */
export function selectorOf(rule: Rule): string {
  const outer = rule.outer ? selectorOf(rule.outer) : '*';
  rule.selector ??= rule.source.selectorText?.replaceAll('&', `:is(${outer})`) ?? outer;
  return rule.selector;
}

const byClass = new WeakMap<Rule[], Map<string, Rule[]>>();

/** Whether a rule that can be read chooses by this attribute. */
export function isStyledBy(element: Element, attribute: string): boolean {
  const names = (rule: Rule): boolean =>
    selectorOf(rule)
      .split(`[${attribute}`)
      .some((after, n) => n && !/^[\w-]/.test(after));
  return sheetsOf(dom(element).getRootNode()).some((rules) => rules?.some(names));
}

/** The rules that name a class. Undefined if none does but some cannot be read. */
export function rulesNaming(element: Element, name: string): Rule[] | undefined {
  const wanted = `.${CSS.escape(name)}`;
  const names = (rule: Rule): boolean => {
    const selector = selectorOf(rule);
    return selector.includes(wanted) && selector.split(wanted).some((after, n) => n && !/^[\w-]/.test(after));
  };
  const sheets = sheetsOf(dom(element).getRootNode());
  const found = sheets.flatMap((rules = []) => {
    const known = byClass.get(rules) ?? new Map<string, Rule[]>();
    if (!known.has(name)) byClass.set(rules, known.set(name, rules.filter(names)));
    return known.get(name) ?? [];
  });
  return found.length || !sheets.includes(undefined) ? found : undefined;
}
