import { COPIED, INPUT, INPUT_EFFECT } from '../dom/input-events';
import type { Win } from '../dom/tree';

type Method = (...args: unknown[]) => Promise<unknown>;

/** Tells the engine what the page copies, and answers the page's reading during a paste. It never reads the system's. */
export function hookClipboard(win: Win): void {
  const { clipboard } = win.navigator;
  if (!clipboard) return;
  let pasted = { text: '', until: 0 };
  win.addEventListener(INPUT, (event) => {
    const { detail } = event as CustomEvent<string | null>;
    pasted = { text: detail ?? '', until: Date.now() + INPUT_EFFECT };
  });
  const tell = (detail?: string): unknown => win.dispatchEvent(new win.CustomEvent(COPIED, { detail }));
  const methods = win.Clipboard.prototype as unknown as Record<string, Method | undefined>;
  const wrap = (name: string, around: (call: () => Promise<unknown>, first: unknown) => unknown): void => {
    const original = methods[name];
    if (!original) return;
    methods[name] = new win.Proxy(original, {
      apply(_, self, args) {
        const call = (): Promise<unknown> => win.Reflect.apply(original, self, args);
        return self === clipboard ? around(call, args[0]) : call();
      },
    });
  };
  const retract = (error: unknown): never => {
    tell();
    throw error;
  };
  const current = (): string => (Date.now() < pasted.until ? pasted.text : '');

  wrap('writeText', (call, text) => {
    if (typeof text !== 'symbol') tell(String(text));
    return call().catch(retract);
  });
  wrap('write', (call, items) =>
    call().then(async () => {
      const [item] = items as ClipboardItem[];
      tell(item?.types.includes('text/plain') ? await (await item.getType('text/plain')).text() : `(${item?.types})`);
    }),
  );
  wrap('readText', (call) => (current() ? win.Promise.resolve(current()) : call()));
  wrap('read', (call) =>
    current() ? win.Promise.resolve([new win.ClipboardItem({ 'text/plain': current() })]) : call(),
  );
}
