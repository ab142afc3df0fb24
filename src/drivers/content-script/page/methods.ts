import { toUint8Array } from 'js-base64';
import type { PageApi } from '../../../page/api';
import type { Box, Point } from '../../../page/dom/geometry';
import { elementAt } from '../../../page/dom/tree';
import { PagehandError } from '../../../utils/errors';
import { delay } from '../../../utils/waiting';
import { wouldAskToStay } from '../../dom/limits';
import type { FileData } from '../messages';
import { FOUND, type Handle, REVEAL } from './events';
import type { InputEffects } from './input-effects';

const INTRODUCTION = /^\{"pagehand":"([\w-]+)"\}$/;
const INTRODUCTION_WAIT = 1500;

export type DriverMethods = ReturnType<typeof driverMethods>;

/** What the driver itself asks of a document, beside the methods of the page API. */
export function driverMethods(page: PageApi, effects: InputEffects, signal: AbortSignal) {
  // No API says which frame element holds which of Chrome's frames, so each child tells its parent its name.
  const names = new WeakMap<MessageEventSource, string>();
  const heard = new Set<string>();
  const listen = (event: MessageEvent): void => {
    const name = typeof event.data === 'string' && INTRODUCTION.exec(event.data)?.[1];
    if (!name || !event.source) return;
    names.set(event.source, name);
    heard.add(name);
  };
  addEventListener('message', listen, { capture: true, signal });

  return {
    introduce: (name: string): void => parent.postMessage(JSON.stringify({ pagehand: name }), '*'),

    /** Which of the children that were introduced is in this frame element. */
    async childIn(token: number, introduced: string[]): Promise<string | null> {
      for (const deadline = performance.now() + INTRODUCTION_WAIT; ; await delay(5)) {
        const view = (page.frameElement(token) as HTMLIFrameElement | undefined)?.contentWindow;
        const name = view && names.get(view);
        if (name && introduced.includes(name)) return name;
        if (introduced.every((each) => heard.has(each)) || performance.now() > deadline) return null;
      }
    },

    findListeners(): void {
      const note = (event: Event): void => {
        const { detail } = event as CustomEvent<Handle>;
        if (detail === 'clicks' || detail === 'drops') page.reveal(detail, [], event.composedPath()[0] as Node);
      };
      addEventListener(FOUND, note, true);
      dispatchEvent(new Event(REVEAL));
      removeEventListener(FOUND, note, true);
    },

    wouldAskToStay: (): boolean => wouldAskToStay(window),
    view: (): Box => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight }),

    /** `to` is an address, `back` or `forward`. Chrome's own Back skips the pages that had no real click. */
    go(to: string): void {
      effects.stopActing();
      if (to === 'back' || to === 'forward') history[to]();
      else location.assign(to);
    },

    /** Replacing the step in the history takes any form out of it. */
    dropForm(): true {
      history.replaceState(history.state, '');
      return true;
    },

    forgetChooser(): void {
      effects.chooser = undefined;
    },
    hasChooser: (): boolean => Boolean(effects.chooser),

    /** Without a handle, the files go to the input that was clicked last. */
    chooseFiles(files: FileData[], handle: number | null): void {
      const input = (handle === null ? effects.chooser : page.element(handle)) as HTMLInputElement;
      if (files.length > 1 && !input.multiple) throw new PagehandError('refused', 'it takes one file at a time.');
      input.files = transferOf(files).files;
      for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
    },

    dropFiles(files: FileData[], { x, y }: Point): void {
      const init = { dataTransfer: transferOf(files), clientX: x, clientY: y, bubbles: true, cancelable: true };
      const fire = (type: string): unknown =>
        elementAt(document, x, y)?.dispatchEvent(new DragEvent(type, { ...init, composed: true }));
      fire('dragenter');
      fire('dragover');
      if (fire('drop') !== false) throw new PagehandError('refused', 'it did not take the drop.');
    },
  };
}

function transferOf(files: FileData[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files)
    transfer.items.add(new File([toUint8Array(base64) as BlobPart], name, { type }));
  return transfer;
}
