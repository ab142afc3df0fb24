import { COPIED, INPUT, INPUT_EFFECT } from '../dom/input-events';
import type { Win } from '../dom/tree';
import { wrapMethod } from './wrap-method';

/** Tells the engine what the page copies, and answers the page's reading during a paste. It never reads the system's. */
export function hookClipboard(win: Win): void {
  if (!win.navigator.clipboard) return;
  let pasted = { text: '', until: 0 };
  win.addEventListener(INPUT, (event) => {
    const { detail } = event as CustomEvent<string | null>;
    pasted = { text: detail ?? '', until: Date.now() + INPUT_EFFECT };
  });
  const tell = (detail?: string): unknown => win.dispatchEvent(new win.CustomEvent(COPIED, { detail }));
  const retract = (error: unknown): never => {
    tell();
    throw error;
  };
  const current = (): string => (Date.now() < pasted.until ? pasted.text : '');

  const { prototype } = win.Clipboard;
  wrapMethod(prototype, 'writeText', (call, _, [text]) => {
    tell(String(text));
    return (call() as Promise<void>).catch(retract);
  });
  wrapMethod(prototype, 'write', (call, _, [items]) =>
    (call() as Promise<void>).then(async () => {
      const [item] = items as ClipboardItem[];
      tell(item?.types.includes('text/plain') ? await (await item.getType('text/plain')).text() : `(${item?.types})`);
    }),
  );
  wrapMethod(prototype, 'readText', (call) => (current() ? win.Promise.resolve(current()) : call()));
  wrapMethod(prototype, 'read', (call) =>
    current() ? win.Promise.resolve([new win.ClipboardItem({ 'text/plain': current() })]) : call(),
  );
}
