// What an element's classes say that it shows or does, apart from a library's prefix and a bundler's hash.
import { dom } from '../dom/native';

const ICON_SET =
  /(?:^|[\s_-])(?:fa|bi|mdi|ti|ri|ph|pi|bx|feather|lucide|[a-z]*icons?|ico)[_-]+([a-z][\w-]+)|([a-z]{3,})[_-]icon\b/gi;
/** A set and one of its icons, as in `icon-[mdi--home]` and `i-carbon:sun`. */
const ICONIFY = /^(?:icon|i)-(?:\[[\w-]+?(?:--|:)([\w-]+)\]|[\w-]+:([\w-]+))$/;
/** Words that say how an icon is drawn or where, and not what it shows. */
const NOT_A_NAME =
  /^(?:(?:default|solid|regular|light|brands|outlined?|rounded|fw|lg|sm|xs|md|xl|only|button|btn|font|wrap\w*|container|root|small|medium|large|size|left|right|start|end|primary|secondary|has|with|svg|ui|icons?|ico|sprites?|sheet|img|image|bg|blank|spacer|pixel|dot|item|link|nav|all)[\d_-]*)+$/i;
/** What a bundler adds to a class. */
const HASH = /[_-]+(?=[a-z]*\d)[a-z\d]{4,}(?![a-z\d]).*/i;
/** The author's own name in a class of a CSS module: `File_name__hash`, `_name_hash_12`. */
const MODULE = /^(?!icons?_)[a-z][a-z\d-]*_([a-z][a-z\d-]*)__[\w-]+$|^_([a-z][a-z\d-]*)_[a-z\d]{5}_\d+$/i;
const PURPOSE =
  /(?<![a-z])(close|search|menu|next|prev(?:ious)?|back|delete|remove|edit|add|clear(?!-(?:both|left|right|none|fix))|play|pause|toggle|expand|more|share)(?![a-z])/g;
/** A class such as `acme-btn-primary` or `acme-medium` gives a component's variant. */
const VARIANT = /^([a-z]+)-(?:(?!icon)[a-z]+-)?(?:primary|secondary|normal|default|small|medium|large)$/;

export function isName(word: string | undefined): boolean {
  // Capitals and digits in turn are a hash.
  return Boolean(word) && !NOT_A_NAME.test(word as string) && !/\d[A-Z]|\d[a-z]+\d/.test(word as string);
}

/** Without utilities such as `hover:add`, and as their author wrote them. */
function plainClasses(classes: string[]): string[] {
  return classes
    .filter((name) => /^[\w-]+$/.test(name))
    .map((name) => {
      const match = name.includes('_') && MODULE.exec(name);
      return match ? hyphenate(match[1] ?? match[2] ?? '') : name;
    });
}

/** Far quicker than going through `classList`. */
function classesOf(element: Element): string[] {
  return dom(element).getAttribute('class')?.match(/\S+/g) ?? [];
}

function hyphenate(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase();
}

/** The icon that a class names. Empty if none does. */
export function iconInClasses(element: Element): string {
  const all = classesOf(element);
  if (!all.length) return '';
  for (const name of all) {
    const [, bracketed, plain] = ICONIFY.exec(name) ?? [];
    if (bracketed ?? plain) return (bracketed ?? plain) as string;
  }
  const classes = plainClasses(all);
  // A family's class is the start of its icon's, and what comes before "icon" in it is the library.
  const family = classes.find((name) => /^[a-z]{3,}-icon$/.test(name));
  const member = classes.find((name) => name.startsWith(`${family}-`))?.slice(family?.length);
  const own = member && /^-[a-z]/.test(member) ? member.slice(1).replace(HASH, '') : '';
  if (isName(own)) return own;
  const names = [...classes.join(' ').matchAll(ICON_SET)]
    .map(([, after, before]) => (after ?? before)?.replace(HASH, ''))
    .filter((name) => isName(name) && !isPrefix(name, classes));
  return names.findLast((name) => name?.startsWith(`${names[0]}-`)) ?? names[0] ?? '';
}

function isPrefix(word: string | undefined, classes: string[]): boolean {
  return classes.some((name) => VARIANT.exec(name)?.[1] === word);
}

/** A whole word in a class or an id that says what a control does. */
export function purposeOf(element: Element): string | undefined {
  const classes = plainClasses(classesOf(element));
  const words = hyphenate([...classes, /^[\w-]*$/.exec(dom(element).id)?.[0]].join(' '));
  return words
    .replace(/(btn|button|icon)/g, '-$1-')
    .match(PURPOSE)
    ?.find((word) => !isPrefix(word, classes));
}
