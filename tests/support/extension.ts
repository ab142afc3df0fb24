// Chromium with the built extension in it, and the means to use the extension's pages as a person does.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { browserPath } from '../../src/drivers/cdp/find-browser';
import { flagsFor } from './chromium';
import { ROOT } from './site';

export async function until(attempt, timeout = 30_000) {
  for (const deadline = Date.now() + timeout; ; await new Promise((resolve) => setTimeout(resolve, 50))) {
    try {
      const value = await attempt();
      if (value) return value;
      throw new Error(`never held: ${attempt}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Over a pipe, so that the browser ends when the tests do, however they end. */
function connect({ stdio: [, , , commands, messages] }) {
  const replies = new EventEmitter();
  let lastId = 0;
  let rest = '';
  commands.on('error', () => {});
  messages.setEncoding('utf8').on('data', (chunk) => {
    const texts = (rest + chunk).split('\0');
    rest = texts.pop();
    for (const message of texts.map((text) => JSON.parse(text))) replies.emit(String(message.id), message);
  });
  return async (method, params = {}, sessionId = undefined) => {
    const id = ++lastId;
    commands.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(replies, String(id), { signal: AbortSignal.timeout(40_000) });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
}

/** The middle of the first visible control with this label or text, in the section with that heading if given. */
function findControl(name, heading) {
  const scope = [...document.querySelectorAll('section')].find(
    (each) => each.querySelector('h2')?.textContent === heading,
  );
  const control = [...(scope ?? document).querySelectorAll('button, label, textarea, select, summary, a')].find(
    (each) =>
      each.checkVisibility() &&
      !each.disabled &&
      [each.ariaLabel, each.textContent, each.querySelector('span, strong')?.textContent].includes(name),
  );
  if (!control) throw new Error(`no control "${name}" in: ${document.body.textContent}`);
  control.scrollIntoView({ block: 'nearest' });
  const { x, y, width, height } = control.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** A tab, a side panel or a popup. */
class View {
  constructor(
    readonly targetId,
    readonly send,
    readonly close,
    readonly detach,
  ) {}

  /** Runs an expression, or a function with JSON arguments. */
  evaluate(code, ...args) {
    return this.evaluateQuietly(typeof code === 'string' ? code : `(${code})(...${JSON.stringify(args)})`, true);
  }

  /** Without the user's gesture, unless told. */
  async evaluateQuietly(expression, userGesture = false) {
    const options = { awaitPromise: true, returnByValue: true, userGesture };
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', { expression, ...options });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  text() {
    return this.evaluate('document.body.innerText');
  }

  async shows(wanted, timeout = undefined) {
    await until(async () => {
      const text = await this.text();
      if (!text.includes(wanted)) throw new Error(`no "${wanted}" in: ${text}`);
      return true;
    }, timeout);
  }

  async click(name, heading = undefined) {
    await this.clickAt(await until(() => this.evaluate(findControl, name, heading)));
  }

  async clickAt(point) {
    await this.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });
    await this.send('Input.dispatchMouseEvent', { type: 'mousePressed', button: 'left', clickCount: 1, ...point });
    // A button may close its own window before the answer is sent.
    const released = this.send('Input.dispatchMouseEvent', {
      type: 'mouseReleased',
      button: 'left',
      clickCount: 1,
      ...point,
    });
    await Promise.race([released.catch(() => {}), new Promise((resolve) => setTimeout(resolve, 2000))]);
  }

  async fill(name, text, heading = undefined) {
    // A page that has just loaded drops input until it is first drawn.
    await until(async () => {
      await this.evaluate('document.activeElement.blur()');
      await this.click(name, heading);
      return this.evaluate('document.activeElement.select(), true');
    });
    await this.send('Input.insertText', { text });
  }

  async screenshot(params = {}) {
    return Buffer.from((await this.send('Page.captureScreenshot', params)).data, 'base64');
  }
}

/** `profile` is that of an earlier browser, to restart it. `others` are the folders of more extensions. */
export async function launchExtension({ profile = undefined, others = [], args = [] } = {}) {
  const restarted = Boolean(profile);
  profile ??= await mkdtemp(join(tmpdir(), 'pagehand-extension-'));
  const child = spawn(
    await browserPath(),
    [...flagsFor(profile), ...args, '--remote-debugging-pipe', '--enable-unsafe-extension-debugging', 'about:blank'],
    { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] },
  );
  const exited = once(child, 'exit');
  const send = connect(child);
  // Branded Chrome ignores --load-extension.
  for (const path of [join(ROOT, 'dist/extension'), ...others]) await send('Extensions.loadUnpacked', { path });

  const targets = async () => (await send('Target.getTargets')).targetInfos;
  const worker = async () => (await targets()).find(({ url }) => /^chrome-extension:.*\/worker\.js$/.test(url));
  const origin = (await until(worker)).url.replace('/worker.js', '');

  async function attach(targetId) {
    const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
    const close = () => send('Target.closeTarget', { targetId });
    const detach = () => send('Target.detachFromTarget', { sessionId });
    return new View(targetId, (method, params) => send(method, params, sessionId), close, detach);
  }
  async function find(part) {
    const { targetId } = await until(async () =>
      (await targets()).find(({ type, url }) => type === 'page' && url.includes(part)),
    );
    return attach(targetId);
  }
  async function open(url) {
    const view = await attach((await send('Target.createTarget', { url })).targetId);
    await until(() => view.evaluate('location.href !== "about:blank" && document.readyState === "complete"'));
    return view;
  }
  // A new installation opens its settings.
  const settings = restarted ? await open(`${origin}/settings.html`) : await find('/settings.html');
  await until(() => settings.evaluate('Boolean(document.querySelector("section"))'));
  async function quit() {
    send('Browser.close').catch(() => {});
    await exited;
  }

  return {
    origin,
    profile,
    send,
    targets,
    attach,
    find,
    open,
    settings,
    quit,
    async close() {
      await quit();
      await rm(profile, { recursive: true, force: true, maxRetries: 5 });
    },
    configure: (change) =>
      settings.evaluate(async (change) => {
        const { settings } = await chrome.storage.local.get('settings');
        await chrome.storage.local.set({ settings: { version: 1, ...settings, ...change } });
      }, change),
    /** Sets the switch in the extension's details. */
    async allowUserScripts(userScriptsAccess) {
      const details = await open('chrome://extensions/');
      const change = { extensionId: new URL(origin).host, userScriptsAccess };
      await details.evaluate((change) => chrome.developerPrivate.updateExtensionConfiguration(change), change);
      await details.close();
    },
    async openPanel() {
      const { id } = await settings.evaluate('chrome.windows.getCurrent()');
      await settings.evaluate((windowId) => chrome.sidePanel.open({ windowId }), id);
      const panel = await find('/panel.html');
      await until(() => panel.evaluate('innerWidth > 300 && Boolean(document.querySelector("textarea"))'));
      return panel;
    },
    /** The addresses of the tabs that the extension's own debugger is attached to. */
    debugged: () =>
      settings.evaluate(async () => {
        const answers = ({ id: tabId, url }) =>
          chrome.debugger.sendCommand({ tabId }, 'Target.getTargetInfo').then(
            () => url,
            () => [],
          );
        return (await Promise.all((await chrome.tabs.query({})).map(answers))).flat();
      }),
    worker: async () => attach((await until(worker)).targetId),
    workerStarted: () => until(worker),
    async stopWorker() {
      const { targetId } = await until(worker);
      await send('Target.closeTarget', { targetId });
      // A stopping worker stays listed for a moment, and would pass for the next one.
      await until(async () => (await worker())?.targetId !== targetId);
    },
  };
}
