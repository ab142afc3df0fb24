import { best, findAll, is, labelOf, type OutlineNode, pathTo, textOf } from '../snapshot/outline';
import type { Place } from './collections';
import { membersOf } from './parts';

const NEXT =
  /^(go to )?(the )?(next( page| \d+| results?)?|older( posts| entries)?|weiter|nächste( seite)?|(page )?suivante?|siguiente|próxim[ao]|seguinte|successiv[ao]|avanti|volgende|nästa|neste|næste|następna|далее|дальше|вперёд|вперед|следующая( страница)?|nākamā|下一?[页頁]|后一?页|次へ|次のページ|다음|التالي|التالية)$/i;
const MORE =
  /^((load|show|see|view) (\d+ )?more( \p{L}+)?|more( results)?|mehr (laden|anzeigen)|(voir|afficher) plus|(ver|cargar|mostrar) más|показать ещ[её]|(加载|查看|显示)更多|もっと見る|더 ?보기)$/iu;
const ARROW = /^[›>→❯]$/;
const LAST_RESORT = /^(»|>>)$/;

/** In CSS pixels. */
const BESIDE = 80;

const isControl = (part: OutlineNode) => is(part, /^(a|button|link)$/) || part.clickable;
const namesOf = ({ attributes }: OutlineNode) => `${attributes.class ?? ''} ${attributes.id ?? ''}`;

/** What a control is called, without the arrows beside the words. */
function wordsOf(part: OutlineNode): string[] {
  const { title = '', 'aria-label': label = '' } = part.attributes;
  return [labelOf(part), label, title].map((text) => text.replace(/^[^\p{L}\d]+|[^\p{L}\d]+$/gu, ''));
}

/**
 * The control that brings the next page of a collection or an article. It is undefined if there is none.
 * `label` names it where its words are none of those known here.
 */
export function findNext(
  root: OutlineNode,
  { holder, records }: Place,
  label?: string,
): OutlineNode | 'disabled' | undefined {
  const inRecord = new Set(records.flatMap(membersOf));
  const isApart = (part: OutlineNode) =>
    inRecord.has(part) || /carousel|slick|swiper|slider|picker|calendar/i.test(namesOf(part));
  const around = new Set(pathTo(root, holder));
  const skips = (part: OutlineNode) => isApart(part) && !around.has(part);
  const controls = findAll(root, (part) => isControl(part) && !skips(part) && part.box.width, skips);
  const following = followingPage(root, controls);

  const certainty = (part: OutlineNode): number => {
    if (label) return (labelOf(part) || part.attributes.class) === label ? 1 : 0;
    if (/\bnext\b/.test(part.attributes.rel ?? '') || wordsOf(part).some((words) => NEXT.test(words))) return 4;
    if (/(^|[\s_-])next($|[\s_-])/i.test(namesOf(part)) && !/jump/.test(namesOf(part)) && textOf(part).length < 20)
      return 3;
    const isBelow = part.id > (records.at(-1) ?? holder).id;
    if (ARROW.test(textOf(part)) || part === following) return 2;
    if (isBelow && wordsOf(part).some((words) => MORE.test(words))) return 2;
    return LAST_RESORT.test(textOf(part)) ? 1 : 0;
  };
  // An arrow in a sidebar turns the sidebar's own pages.
  const isBeside = ({ box }: OutlineNode) =>
    !label &&
    (box.x > holder.box.x + holder.box.width + BESIDE || box.x + box.width < holder.box.x - BESIDE) &&
    box.y > holder.box.y &&
    box.y < holder.box.y + holder.box.height;
  const candidates = controls
    .filter((part) => certainty(part) && !isBeside(part))
    .map((part) => ({ part, path: pathTo(root, part) }));
  // Of several pagers, a list's own is the one that shares the most ancestors with it.
  const chosen = best(
    candidates,
    ({ part, path }) => path.filter((step) => around.has(step)).length + 2 * certainty(part),
  );
  return chosen?.path.slice(-3).some(isDisabled) ? 'disabled' : chosen?.part;
}

function isDisabled(part: OutlineNode): boolean {
  const { disabled, 'aria-disabled': stated } = part.attributes;
  return disabled !== undefined || stated === 'true' || /(^|[\s_-])disabled($|\s)/.test(namesOf(part));
}

/** Whether a control adds to what is shown, where Next takes its place. */
export const loadsMore = (control: OutlineNode) => wordsOf(control).some((words) => MORE.test(words));

/** A link near a collection to the page's own address with a number one higher, whatever its words. */
export function likelyNext(root: OutlineNode, { holder, records }: Place, url: string): OutlineNode | undefined {
  const here = url.replace(/#(?![!/]).*/, '');
  const numbersIn = (address: string) => address.match(/\d+/g)?.map(Number) ?? [];
  const isOneOn = (address: string): boolean => {
    // The first page often has no number.
    const added = address.startsWith(here) && /^\D*(\d+)\/?$/.exec(address.slice(here.length))?.[1];
    if (added) return Number(added) === 2 && /^[/?&]/.test(address.slice(here.length - Number(here.endsWith('/'))));
    if (address.replace(/\d+/g, '') !== here.replace(/\d+/g, '')) return false;
    const steps = numbersIn(address).map((number, at) => number - (numbersIn(here)[at] ?? 0));
    return steps.filter(Boolean).length === 1 && steps.some((step) => step === 1 || step === records.length);
  };
  const end = holder.box.y + holder.box.height;
  const own = new Set(records);
  const isBelow = ({ id, box }: OutlineNode) => id > (records.at(-1) ?? holder).id && box.y < end + 2 * BESIDE;
  const links = findAll(
    root,
    (part) => part.attributes.href && isBelow(part),
    (part) => own.has(part),
  );
  return records.length ? links.find(({ attributes }) => isOneOn(attributes.href as string)) : undefined;
}

const isMarked = (part: OutlineNode) =>
  (part.attributes['aria-current'] ?? 'false') !== 'false' || /active|current|selected/.test(namesOf(part));

/** The number that a pager marks as that of this page. */
export function currentPage(root: OutlineNode): string | undefined {
  const marked = findAll(
    root,
    (part) => isMarked(part) && /^\d{1,5}$/.test(textOf(part)),
    (part) => is(part, /^(tr|row)$/),
  );
  return marked[0] && textOf(marked[0]);
}

/** In a pager that has only numbers, the one after the current page. */
function followingPage(root: OutlineNode, controls: OutlineNode[]): OutlineNode | undefined {
  const numbered = controls.filter((part) => /^\d{1,4}$/.test(textOf(part))).slice(-60);
  return numbered.find((control) => {
    const isCurrent = (part: OutlineNode) => textOf(part) === String(Number(textOf(control)) - 1);
    const pager = pathTo(root, control).findLast((part) => textOf(part) !== textOf(control)) as OutlineNode;
    const current = textOf(pager).length < 100 ? findAll(pager, isCurrent) : [];
    return current.some(isMarked) || (current.length && !current.some(isControl) && /pag/i.test(namesOf(pager)));
  });
}
