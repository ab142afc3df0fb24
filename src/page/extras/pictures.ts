import { shorten, squeeze } from '../../snapshot/format';
import { sleep } from '../act/timing';
import type { PageContext } from '../api';
import { dom } from '../dom/native';
import { ancestry, elementOf, findAll, isIgnored, isTag, styleOf } from '../dom/tree';
import { addressIn, altOf, isPictureSized, lazyAddressOf } from '../read/images';
import { drawToDataUrl, loadImage, svgToImage } from './drawing';

export interface Opened {
  /** The address of the file that is shown, if it is a file. */
  url?: string;
  broken?: boolean;
  /** Of the file, in pixels. */
  size?: { width: number; height: number };
}

const LOAD_MS = 10_000;
/** How long a page's own script gets to swap in a lazy image. */
const LAZY_MS = 1000;
const LONGEST_ALT = 400;
const OURS = /(^| — )(Shows|Reads|Showed|Read): .*$/s;

const isDrawn = (element: Element) => /^(img|canvas|svg|video)$/.test(element.localName);

const backgroundOf = (element: Element) => addressIn(styleOf(element).backgroundImage);

/** Every address by which an element's picture is known, resolved. */
function addressesOf(element: Element): string[] {
  const written = [backgroundOf(element)];
  if (isTag(element, 'video')) written.push(element.poster);
  if (isTag(element, 'img')) {
    const sets = [element, ...(element.closest('picture')?.querySelectorAll('source') ?? [])].map(
      ({ srcset }) => srcset,
    );
    written.push(
      element.currentSrc,
      element.src,
      lazyAddressOf(element),
      ...sets.flatMap((set) => set.split(/\s[\d.]+[wx]\s*,?|,\s/)),
    );
  }
  return written.map((text) => resolved(text, element)).filter(Boolean);
}

function resolved(address: string | undefined, { baseURI }: Node): string {
  return address?.trim() && URL.canParse(address, baseURI) ? new URL(address, baseURI).href : '';
}

/** Finds, loads, draws and describes pictures. The methods after `pickPicture` speak of the one that it picked. */
export function pictureMethods({ win, node, registry }: PageContext) {
  let picked: HTMLElement[] = [];
  let source: CanvasImageSource | undefined;

  async function until(condition: () => unknown, ms: number): Promise<void> {
    for (const deadline = Date.now() + ms; !condition() && Date.now() < deadline; ) await sleep(win, 25);
  }

  async function openFile(url: string): Promise<Opened> {
    const image = loadImage(win, url);
    await until(() => image.complete, LOAD_MS);
    return opened(image);
  }

  function opened(image: HTMLImageElement): Opened {
    source = image;
    const size = { width: image.naturalWidth, height: image.naturalHeight };
    return { url: resolved(image.currentSrc || image.src, image), broken: !image.complete || !size.width, size };
  }

  async function openImage(image: HTMLImageElement): Promise<Opened> {
    const waiting = () => {
      const address = lazyAddressOf(image);
      const isPlaceholder = image.naturalWidth <= 32 || image.src.startsWith('data:');
      return isPlaceholder && address !== image.src ? address : undefined;
    };
    if (waiting() || !image.complete || !image.currentSrc) {
      image.scrollIntoView({ block: 'center', behavior: 'instant' });
      await until(() => !waiting() && (image.src || image.srcset), LAZY_MS);
      const address = waiting();
      if (address) return openFile(address);
      await until(() => image.complete, LOAD_MS);
    }
    return opened(image);
  }

  async function openVideo(video: HTMLVideoElement): Promise<Opened> {
    if (video.poster && !video.currentTime && !video.played.length) return openFile(video.poster);
    if (video.readyState < video.HAVE_CURRENT_DATA) {
      video.preload = 'auto';
      await until(
        () =>
          video.readyState >= video.HAVE_CURRENT_DATA || video.networkState === video.NETWORK_NO_SOURCE || video.error,
        LOAD_MS,
      );
    }
    source = video;
    return { broken: !video.videoWidth };
  }

  return {
    /** Picks the picture that a UID is or holds, or those with an address. Gives a held number for it. */
    pickPicture(target: number | string): number | null {
      const root = typeof target === 'string' ? dom(win.document).documentElement : elementOf(node(target));
      const all = [root, ...findAll(root, '*')].filter((element) => isDrawn(element) || backgroundOf(element));
      if (typeof target === 'string') {
        const wanted = resolved(target, root);
        picked = all.filter((element) => addressesOf(element).includes(wanted) && !ancestry(element).some(isIgnored));
        picked.sort((a, b) => Number(b.checkVisibility()) - Number(a.checkVisibility()));
      } else {
        const shown = all.filter((element) => element.checkVisibility());
        picked = [...shown.filter((element) => element === root || isPictureSized(element)), ...shown].slice(0, 1);
      }
      return picked[0] ? registry.hold(picked[0]) : null;
    },

    /** Loads it, if it has not loaded yet. */
    async openPicture(): Promise<Opened> {
      const element = picked[0] as HTMLElement;
      source = undefined;
      if (isTag(element, 'img')) return openImage(element);
      if (isTag(element, 'video')) return openVideo(element);
      if (isTag(element, 'canvas')) source = element;
      else if (element.localName === 'svg') source = await svgToImage(win, element);
      else return openFile(backgroundOf(element) as string);
      return {};
    },

    /** Its pixels as a `data:` address, unless the browser keeps them from us or they are blank. */
    drawPicture: (): string | null => (source && drawToDataUrl(win, source)) ?? null,

    /** Whether someone with no login gets the same picture from `url`. Null if this page may not find out. */
    async isPicturePublic(url: string): Promise<boolean | null> {
      const init: RequestInit = {
        credentials: 'omit',
        cache: 'no-store',
        redirect: 'manual',
        signal: win.AbortSignal.timeout(LOAD_MS),
      };
      const response = await win.fetch(url, init).catch(() => undefined);
      if (!response || !source) return null;
      const anonymous = await response
        .blob()
        .then((blob) => win.createImageBitmap(blob))
        .catch(() => undefined);
      if (!anonymous) return false;
      const shown = drawToDataUrl(win, source, anonymous);
      return shown ? shown === drawToDataUrl(win, anonymous) : null;
    },

    /** Adds a description to the author's alt text, for as long as the element shows the same file. */
    describePicture(text: string, isPrint: boolean): void {
      for (const element of picked) {
        // An editor would save it with the user's text.
        if (ancestry(element).some((each) => dom(each).isContentEditable)) continue;
        // What a canvas or a video shows can change unseen, so it is told in the past tense.
        const moves = /^(canvas|video|svg)$/.test(element.localName);
        const verb = isPrint ? (moves ? 'Read' : 'Reads') : moves ? 'Showed' : 'Shows';
        const own = element.getAttribute('alt')?.replace(OURS, '') ?? '';
        const alt = [altOf(element).replace(OURS, ''), `${verb}: ${shorten(squeeze(text), LONGEST_ALT)}`]
          .filter(Boolean)
          .join(' — ');
        element.setAttribute('alt', alt);

        const addresses = addressesOf(element);
        const observer = new win.MutationObserver(() => {
          if (addressesOf(element).every((address) => addresses.includes(address))) return;
          observer.disconnect();
          if (element.getAttribute('alt') === alt) element.setAttribute('alt', own);
        });
        observer.observe(element, { attributeFilter: ['src', 'srcset', 'poster', 'style', 'class'] });
      }
    },
  };
}
