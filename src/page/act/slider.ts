import { boxOf, centre } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, findAll, styleOf } from '../dom/tree';

const LARGEST_THUMB = 50;

function track(thumb: HTMLElement): HTMLElement | undefined {
  return ancestry(thumb)
    .slice(0, 5)
    .find((each) => {
      const { width, height } = boxOf(each);
      return Math.max(width, height) > Math.max(LARGEST_THUMB, 2 * Math.min(width, height));
    });
}

/** The handles in an element: small things that a script places along a thin track. */
export function thumbsIn(element: HTMLElement): HTMLElement[] {
  return [element, ...findAll(element, '[style]').slice(0, 50)].filter((each) => {
    const { width, height } = boxOf(each);
    const { left, right, top, bottom, transform } = dom(each).style;
    const placed = (left || right || top || bottom || transform) && styleOf(each).position !== 'static';
    const thumbLike = width > 3 && Math.max(width, height) < Math.min(LARGEST_THUMB, 3 * Math.min(width, height));
    // The filled part of a track is placed too, and has its length set.
    const along = placed && thumbLike && !/%/.test(dom(each).style.width + dom(each).style.height) && track(each);
    return along && Math.min(boxOf(along).width, boxOf(along).height) < LARGEST_THUMB;
  });
}

/** The values of the other handles on its track. */
export function neighboursOf(thumb: HTMLElement): number[] {
  const along = styleOf(thumb).position === 'absolute' ? track(thumb) : undefined;
  return (along && along !== thumb ? findAll(along, '[role=slider][aria-valuenow]') : [])
    .filter((each) => each !== thumb && dom(each).offsetParent === dom(thumb).offsetParent)
    .map((each) => Number(each.ariaValueNow));
}

/** `ahead` is the way, 1 or -1, in which the thumb has more room. */
export function trackOf(thumb: HTMLElement): { vertical: boolean; ahead: number } {
  const box = boxOf(track(thumb) ?? thumb);
  const vertical = box.height > box.width;
  const axis = vertical ? 'y' : 'x';
  return { vertical, ahead: centre(boxOf(thumb))[axis] > centre(box)[axis] ? -1 : 1 };
}
