// What one option of a dropdown says, and how it looks.
import { squeeze } from '../../snapshot/format';
import { dom } from '../dom/native';
import { ancestry, closest, descendants, isDisabled, isElement, isTag, isText, styleOf, windowOf } from '../dom/tree';
import { richText } from '../editors/editors';
import { iconName } from '../read/icons';
import { ariaName, textOf } from '../read/names';

export interface Choice {
  element: HTMLElement;
  label: string;
  /** The heading that it stands under. */
  group: string;
  /** Other texts that it goes by: its first line, its accessible name. */
  aliases: string[];
  disabled: boolean;
  selected: boolean;
  /** Its list takes several. */
  several: boolean;
  /** It is a menu's command, which leaves no value behind. */
  command: boolean;
  /** It has an option's role, or the pointer's hand. */
  inviting: boolean;
  /** It looks as if more options open from it. */
  branches: boolean;
  /** Where it leads, if it is a link. */
  address: string | undefined;
  /** Changes when it is ticked, also where only a class or a box in it says so. */
  look: string;
  /** How many icons, drawn marks and checked boxes it shows. */
  ticks: number;
}

export const OPTION = '[role=option], [role^=menuitem], [role=treeitem], [role=radio]';

/** No part of a label, as it comes and goes. */
const TICK = /^[✓✔☑☒☐•●○]\s*|\s*[✓✔]$/g;
const ARROW = /\s*[›»▸▶►]$/;
const MOST_IN_GROUP = 100;

/** The name of its group, or else the nearest row before it that is no option. */
function groupOf(option: HTMLElement): string {
  const group = closest(option, '[role=group]');
  const named = group && ariaName(group);
  if (named) return named;
  const { cursor } = styleOf(option);
  const isHeading = (row: Element): boolean =>
    dom(option).matches(OPTION)
      ? !dom(row).matches(OPTION) && !dom(row).querySelector(OPTION)
      : styleOf(row).cursor !== cursor;
  for (const start of ancestry(option).slice(0, 3)) {
    for (
      let row = dom(start).previousElementSibling, n = 0;
      row && n < MOST_IN_GROUP;
      row = dom(row).previousElementSibling, n++
    )
      if (isHeading(row) && dom(row).textContent?.trim()) return squeeze(dom(row).textContent).slice(0, 60);
    if (dom(start).parentElement?.matches('[role=listbox], [role=menu]')) break;
  }
  return '';
}

function isTick(part: Element): boolean {
  if (dom(part).matches(':checked')) return true;
  const isDrawn = (pseudo: string): boolean =>
    !/^(none|normal)$/.test(windowOf(part).getComputedStyle(part, pseudo).content);
  const isIcon = dom(part).matches('svg, img') || isDrawn('::before') || isDrawn('::after');
  return isIcon && dom(part).checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** It says so, holds a menu, or is a cascader's step: an item that is not ticked, and ends in an arrow. */
function branches(option: HTMLElement): boolean {
  if (dom(option).matches('[aria-haspopup=true], [aria-haspopup=menu], :has([role=menu])')) return true;
  if (!dom(option).matches('[role=menuitemcheckbox][aria-checked=false]')) return false;
  const isIcon = (node: Node): boolean => isElement(node) && dom(node).matches('svg') && isTick(node);
  const last = [...descendants(option)].findLast((node) => (isText(node) ? node.data.trim() : isIcon(node)));
  return Boolean(last && isIcon(last) && /right|left|chevron|caret/i.test(iconName(last as Element)));
}

/** A link to `#` or to a script leads nowhere. */
export function destinationOf(link: Element | null | undefined): string | undefined {
  return link && isTag(link, 'a') && !/^\s*(#!?$|$|javascript:)/i.test(link.getAttribute('href') ?? '')
    ? link.href
    : undefined;
}

export function toChoice(element: HTMLElement): Choice {
  const lines = [...descendants(element)].filter((node) => isElement(node) && !dom(node).childElementCount).slice(0, 4);
  const aliases = [
    dom(element).getAttribute('aria-label') ?? '',
    ...lines.map((line) => squeeze(dom(line).textContent ?? '')),
  ];
  const text = dom(element).querySelector('br') ? squeeze(richText(element)) : textOf(element, false);
  const parts = [element, ...dom(element).querySelectorAll('*')].slice(0, 12);
  const marked = closest(element, '[aria-selected], [aria-checked]');
  return {
    element,
    label: text.replace(TICK, '') || text || (aliases[0] as string),
    group: groupOf(element),
    aliases: [...aliases, text, text.replace(ARROW, '')].filter(Boolean),
    disabled: isDisabled(element) || styleOf(element).cursor === 'not-allowed',
    several: Boolean(closest(element, '[aria-multiselectable=true], [role=menuitemcheckbox]')),
    command: dom(element).matches('[role=menuitem], a, button') || dom(element).querySelector('a, button') !== null,
    inviting: dom(element).matches(OPTION) || styleOf(element).cursor === 'pointer',
    branches: branches(element),
    address: destinationOf(closest(element, 'a[href]') ?? dom(element).querySelector('a[href]')),
    ticks: parts.filter(isTick).length + Number(/[✓✔☑☒]/.test(text)),
    look: parts.map((each) => `${dom(each).getAttribute('class')} ${dom(each).matches(':checked')}`).join(),
    selected: dom(marked)?.matches('[aria-selected=true], [aria-checked=true]') ?? false,
  };
}
