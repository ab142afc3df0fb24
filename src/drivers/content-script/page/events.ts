// The content script and the script in the page's own world share only the DOM, so they talk by events.
import type { PageEvent } from '../messages';

/** From the main world, with a PageEvent as JSON. The content script cancels it when it takes the matter over. */
export const TELL = 'pagehand:tell';
/** From the main world, with the file input as `relatedTarget`, since it may be in no document. Cancelled likewise. */
export const CHOOSER = 'pagehand:chooser';
/** Asks the main world to fire `FOUND` at each element that has a listener. */
export const REVEAL = 'pagehand:reveal';
export const FOUND = 'pagehand:found';

export type Handle = 'clicks' | 'drops';

/** True if a content script has taken the matter over. */
export function tell(event: PageEvent): boolean {
  return !dispatchEvent(new CustomEvent(TELL, { detail: JSON.stringify(event), cancelable: true }));
}
