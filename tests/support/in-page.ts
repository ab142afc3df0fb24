// A visitor of a page that has the script tag: real clicks and keys, and eyes on the panel.
import { once } from 'node:events';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import WebSocket from 'ws';
import { startChromium } from './chromium';
import { startModel } from './model';
import { serve } from './site';
import { userOf } from './user';

export const SCRIPT = '<script src="/dist/pagehand.js"></script>';
/** A page whose modal dialog is in a shadow root names that `appRoot`, as the panel moves there. */
export const PANEL = `(document.querySelector('pagehand-panel') ?? window.appRoot?.querySelector('pagehand-panel'))?.shadowRoot`;
const KEY_CODES = { Enter: 13, Escape: 27, Tab: 9 };

/** Waits until `look` gives what is expected, through page loads. */
export const eventually = (look) => expect.poll(look, { timeout: 40_000 });

/** One connection for a whole file, as emulation and injected scripts end with theirs. */
async function visitorOf({ endpoint }) {
  const tabs = await (await fetch(`${endpoint}/json`)).json();
  const socket = new WebSocket(tabs.find(({ type }) => type === 'page').webSocketDebuggerUrl);
  await once(socket, 'open');
  const waiting = new Map();
  /** Uncaught exceptions, and what the browser logged about its security policy. */
  const faults = [];
  socket.on('message', (data) => {
    const { id, method, params, ...reply } = JSON.parse(data);
    waiting.get(id)?.(reply);
    if (method === 'Runtime.exceptionThrown') faults.push(params.exceptionDetails.exception?.description);
    if (method === 'Log.entryAdded' && params.entry.source === 'security') faults.push(params.entry.text);
  });
  async function send(method, params) {
    const id = waiting.size + 1;
    socket.send(JSON.stringify({ id, method, params }));
    const { result, error } = await new Promise((resolve) => waiting.set(id, resolve));
    if (error) throw new Error(error.message);
    return result;
  }
  async function evaluate(expression) {
    const options = { awaitPromise: true, returnByValue: true, allowUnsafeEvalBlockedByCSP: false };
    const { result, exceptionDetails } = await send('Runtime.evaluate', { expression, ...options });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }
  for (const domain of ['Page', 'Runtime', 'Log']) await send(`${domain}.enable`);
  await send('Emulation.setFocusEmulationEnabled', { enabled: true });

  async function clickOn(element) {
    const centre = `(() => { const e = ${element}; e.scrollIntoView({ block: 'nearest' });
      const box = e.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
      return e.contains(e.getRootNode().elementFromPoint(x, y)) && { x, y } })()`;
    let at;
    await eventually(async () => (at = await evaluate(centre))).toBeTruthy();
    await send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...at });
    for (const type of ['mousePressed', 'mouseReleased'])
      await send('Input.dispatchMouseEvent', { type, ...at, button: 'left', clickCount: 1 });
  }
  async function press(key) {
    const event = { key, code: key, windowsVirtualKeyCode: KEY_CODES[key] };
    await send('Input.dispatchKeyEvent', {
      type: 'keyDown',
      ...event,
      text: { Enter: '\r' }[key] ?? (KEY_CODES[key] ? undefined : key),
    });
    await send('Input.dispatchKeyEvent', { type: 'keyUp', ...event });
  }
  const type = (text) => send('Input.insertText', { text });
  const inPanel = (selector) => `${PANEL}?.querySelector(${JSON.stringify(selector)})`;
  return {
    send,
    evaluate,
    faults,
    press,
    type,
    inPanel,
    clickOn,
    click: (selector) => clickOn(`document.querySelector(${JSON.stringify(selector)})`),
    /** Clicks the panel's button of this name. */
    button: (name) =>
      clickOn(
        `[...${PANEL}?.querySelectorAll('button') ?? []].find((b) => (b.ariaLabel ?? b.innerText) === ${JSON.stringify(name)})`,
      ),
    /** Types a message in the panel and sends it. */
    async say(text) {
      await clickOn(inPanel('.composer textarea'));
      await type(text);
      await press('Enter');
    },
    /** The panel's text. */
    read: () => evaluate(`${inPanel('.window')}?.innerText ?? ''`),
    /** With `fresh`, nothing is handed over from the page before. */
    async go(url, fresh = true) {
      if (fresh) await evaluate(`addEventListener('pagehide', () => { sessionStorage.clear(); localStorage.clear() })`);
      await evaluate('window.left = true');
      await send('Page.navigate', { url });
      await eventually(() => evaluate(`!window.left && document.readyState`)).toBe('complete');
    },
    close: () => socket.terminate(),
  };
}

/** A site, a Chromium and a visitor for a test file. `tools` uses the page's `agent` as a model would. */
export function useVisitor(browserArgs = []) {
  const stage = {};
  const models = [];
  let chromium: Awaited<ReturnType<typeof startChromium>>;
  beforeAll(async () => {
    [stage.site, chromium] = await Promise.all([serve(), startChromium(browserArgs)]);
    Object.assign(stage, await visitorOf(chromium));
    stage.call = (name, input) => stage.evaluate(`agent.call(${JSON.stringify(name)}, ${JSON.stringify(input)})`);
    stage.tools = userOf(stage);
    const { go } = stage;
    // What was shown of one page says nothing of the next.
    stage.go = (...args) => {
      stage.tools = userOf(stage);
      return go(...args);
    };
    stage.startModel = async (...script) => {
      models.push(await startModel(...script));
      return models.at(-1);
    };
    /** Opens a page with an `agent` made from `options`, which is source text. */
    stage.open = (html, options = '{ panel: false }') =>
      stage.go(stage.site.page(`${html}${SCRIPT}<script>window.agent = new Pagehand(${options})</script>`));
  });
  afterEach(async () => {
    for (const model of models.splice(0)) await model.close();
    stage.faults.length = 0;
  });
  afterAll(async () => {
    stage.close?.();
    await chromium?.close();
    stage.site?.close();
  });
  return stage;
}

/** The script tag for a scripted model, with the panel open. */
export const tagFor = (model, more = '') =>
  `<script src="/dist/pagehand.js" data-model="scripted" data-base-url="${model.baseURL}" data-open ${more}></script>`;
