import { squeeze } from '../../snapshot/format';
import type { Widget } from '../../snapshot/tree';
import { dom } from '../dom/native';
import { isTag } from '../dom/tree';
import { withPlayback } from './media';
import { ariaName } from './names';

const SMALLEST = 47;
const LAZY = ['data-src', 'data-original', 'data-lazy-src', 'data-lazy'];

/** The address that a page's script keeps for an image until it is scrolled to. */
export function lazyAddressOf(image: Element): string | undefined {
  const lazy = LAZY.map((name) => image.getAttribute(name)).find(Boolean);
  return lazy && URL.canParse(lazy, image.baseURI) ? new URL(lazy, image.baseURI).href : undefined;
}

export function addressIn(background: string): string | undefined {
  return /url\("((?:\\.|[^"\\])*)"\)/.exec(background)?.[1]?.replace(/\\(.)/g, '$1');
}

/** An image's address, or the one that it will load when it is scrolled to. */
export function addressOf(element: Element, background = ''): string {
  let address = addressIn(background) ?? '';
  if (isTag(element, 'video')) address = element.poster || element.currentSrc;
  if (isTag(element, 'object')) address = element.data;
  if (isTag(element, 'embed')) address = element.src;
  if (isTag(element, 'img')) {
    address = element.currentSrc || element.src;
    if (!address || address.startsWith('data:')) address = lazyAddressOf(element) ?? address;
  }
  return /^(data|blob|about):/.test(address) ? '' : address;
}

/** Long runs of random characters cost many tokens and tell nothing, so only their ends are kept. */
export function fileName(address: string): string {
  const path = address.split(/[?#]/)[0] as string;
  let name = path.slice(path.replace(/\/$/, '').lastIndexOf('/') + 1);
  try {
    name = decodeURIComponent(name);
  } catch {
    // A stray "%" is part of the name.
  }
  const opaque = /[\da-f]{8}-[\da-f-]{27}|(?=[a-z]*\d)[a-z\d]{17,}/gi;
  name = squeeze(name).replace(opaque, (run) => `${run.slice(0, 4)}…`);
  return name.length > 48 ? `${name.slice(0, 32)}…${name.slice(-8)}` : name;
}

/** An icon's title may be anywhere in it; in a larger drawing only the first level names the whole. */
export function altOf(element: Element, titles = 'title'): string {
  const own = dom(element);
  const title = own.localName === 'svg' ? own.querySelector(titles)?.textContent : own.getAttribute('title');
  const [name, alt] = [ariaName(element), squeeze(dom(element).getAttribute('alt') ?? '')];
  // A description that was written back follows the author's name in `alt`.
  return (alt.startsWith(name) ? alt : name) || squeeze(title ?? '');
}

/** Whether it is large enough to be content. An image that has not loaded may have only the size that it declares. */
export function isPictureSized(element: Element): boolean {
  const { width, height } = dom(element).getBoundingClientRect();
  if (Math.min(width, height) >= SMALLEST) return true;
  if (!isTag(element, 'img') || element.naturalWidth > 1) return false;
  const declared = (name: string): number => Number(element.getAttribute(name));
  if (Math.min(declared('width'), declared('height')) >= SMALLEST) return true;
  const pending = !element.complete || (!element.getAttribute('src') && Boolean(addressOf(element)));
  return pending && !width !== !height ? Math.max(width, height) >= SMALLEST : pending && !width && !declared('width');
}

export function imageWidget(element: Element, address: string): Widget {
  const value = address
    ? fileName(address)
    : isTag(element, 'img')
      ? ''
      : dom(element).localName.replace(/^(?!canvas|svg|video).*/, '');
  const widget: Widget = {
    role: 'img',
    states: [],
    label: altOf(element, ':scope > title'),
    shape: 'leaf',
    value,
    address,
  };
  return isTag(element, 'video') ? withPlayback(widget, element) : widget;
}
