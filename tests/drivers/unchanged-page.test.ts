// A page runs, and moves through its history, the same with and without Pagehand, on each driver.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Pagehand } from '../../src/apps/library/pagehand';
import { enterCode, newPairing } from '../support/bridge';
import { startChromium } from '../support/chromium';
import { launchExtension, until } from '../support/extension';
import { SCRIPT } from '../support/in-page';
import { serve } from '../support/site';

/** Runs in the page. Starts every sort of worker and worklet, and gives what each answered. */
async function workers() {
  const answer = (port) => new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
  const scope = `/scope-${Math.random()}/`;
  const install = async (version) => {
    const { installing } = await navigator.serviceWorker.register(`/service.js?${version}`, { scope });
    await new Promise((resolve) => (installing.onstatechange = () => installing.state === 'activated' && resolve()));
    installing.postMessage('');
    return answer(navigator.serviceWorker);
  };
  const audio = new OfflineAudioContext(1, 128, 8000);
  const sorts = {
    dedicated: () => answer(new Worker('/worker.js')),
    module: () => answer(new Worker('/module.js', { type: 'module' })),
    nested: () => answer(new Worker('/nested.js')),
    blob: () => answer(new Worker(URL.createObjectURL(new Blob(['postMessage("blob")'])))),
    shared: () => answer(new SharedWorker('/shared.js', scope).port),
    serviceAndItsUpdate: async () => [await install(1), await install(2)],
    audio: () => audio.audioWorklet.addModule('/audio.js').then(() => answer(new AudioWorkletNode(audio, 'echo').port)),
    paint: () => CSS.paintWorklet.addModule('/paint.js').then(() => 'paint'),
    inAnotherSitesFrame() {
      const src = `${location.origin.replace('127.0.0.1', 'localhost')}/frame.html`;
      document.body.append(Object.assign(document.createElement('iframe'), { src }));
      return new Promise((resolve) => addEventListener('message', ({ data }) => data === 'dedicated' && resolve(data)));
    },
  };
  return Object.fromEntries(await Promise.all(Object.entries(sorts).map(async ([sort, run]) => [sort, await run()])));
}

/** Runs in the page. Describes every built-in function, and tries wrong calls on those in `tried` and on any wrapped. */
async function builtIns(tried) {
  const owners = { window, navigator, performance, crypto, console, Reflect, JSON, CSS };
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(window))) {
    if (typeof value === 'function' && value.prototype && !/^(Pagehand|workers|builtIns|report)$/.test(name))
      Object.assign(owners, { [name]: value, [`${name}.prototype`]: value.prototype });
  }
  const outcome = async (call) => {
    let result;
    try {
      result = call();
    } catch (error) {
      return `throws ${error}`;
    }
    if (!(result instanceof Promise)) return `gives ${typeof result}`;
    return Promise.race([result, new Promise((resolve) => setTimeout(resolve, 2000))]).then(
      () => 'promises',
      (error) => `rejects ${error}`,
    );
  };
  const found = {};
  const trying = [];
  for (const [path, owner] of Object.entries(owners)) {
    for (const [key, { value, get, set, ...flags }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      for (const [kind, method] of Object.entries({ value, get, set })) {
        if (typeof method !== 'function' || /^(Pagehand|workers|builtIns|report)$/.test(key)) continue;
        const name = `${path}.${key} ${kind}`;
        const source = Function.prototype.toString.call(method);
        const looks = [method.name, method.length, /\{ \[native code\] \}$/.test(source), flags];
        const isItsConstructor = !method.prototype || method.prototype.constructor === method;
        found[name] = {
          source,
          looks: JSON.stringify([...looks, Object.getOwnPropertyNames(method), isItsConstructor]),
        };
        // A proxy's source has no name, and any other wrapper's is not native.
        const wrapped = method.name && !/^function [^(]+\(\) \{ \[native code\] \}$/.test(source);
        if (!wrapped && !tried.includes(name)) continue;
        const calls = [() => method.call({}), () => method.call({}, 'a', 'b'), () => new method(Symbol())];
        // These take no argument, and would act.
        if (owner === window && key !== 'print') calls.push(() => method(Symbol()));
        const attempts = Promise.all(calls.map(outcome));
        trying.push(() => attempts.then((outcomes) => Object.assign(found[name], { outcomes })));
      }
    }
  }
  await Promise.all(trying.map((each) => each()));
  return found;
}

const SCRIPTS = {
  '/worker.js': 'postMessage("dedicated")',
  '/module.js': 'import "/worker.js"',
  '/nested.js': 'new Worker("/worker.js").onmessage = ({ data }) => postMessage("nested " + data)',
  '/shared.js': 'onconnect = ({ ports }) => ports[0].postMessage("shared")',
  '/service.js': 'oninstall = () => skipWaiting(); onmessage = ({ source }) => source.postMessage(location.search)',
  '/audio.js': `registerProcessor('echo', class extends AudioWorkletProcessor {
    constructor() { super(); this.port.postMessage('audio') } process() {} })`,
  '/paint.js': 'registerPaint("none", class { paint() {} })',
};

let site, plain;
const reports = new Map();
beforeAll(async () => {
  [site, plain] = await Promise.all([serve(), startChromium()]);
  for (const [path, code] of Object.entries(SCRIPTS))
    site.route(path, (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(code));
  site.page(
    `<script>new Worker('/worker.js').onmessage = ({ data }) => parent.postMessage(data, '*')</script>`,
    '/frame.html',
  );
  site.route('/report', async (request, response) => {
    reports.set(request.url.split('?')[1], JSON.parse(Buffer.concat(await request.toArray())));
    response.end();
  });
});
afterAll(async () => {
  await plain?.close();
  site?.close();
});

/** A page whose `report(value)` reaches `result()`. */
function pageWith(html) {
  const id = crypto.randomUUID();
  const url = site.page(`<script>${workers} ${builtIns}
    const report = (value) => fetch('/report?${id}', { method: 'POST', body: JSON.stringify(value) })</script>${html}`);
  return { id, url, result: () => until(() => reports.get(id)) };
}

/** Runs `code` in a page that no debugger is attached to. */
async function withoutPagehand(code) {
  const { url, result } = pageWith(`<body><script>${code}.then(report)</script>`);
  await fetch(`${plain.endpoint}/json/new?${url}`, { method: 'PUT' });
  return result();
}

const uidOf = (text, name) => Number(new RegExp(`\\[(\\d+)\\S* ${name}\\]`).exec(text)[1]);

/** Each gives `call`, `close`, and any markup that its pages need. */
const DRIVERS = {
  async cdp() {
    const chromium = await startChromium();
    const pagehand = new Pagehand({ cdp: chromium.endpoint });
    return { call: (...call) => pagehand.call(...call), close: () => pagehand.close().then(chromium.close) };
  },
  'the extension with its debugger': () => extension('cdp'),
  'content scripts': () => extension('content-script'),
  async 'the script tag'() {
    const chromium = await startChromium();
    const ready = () =>
      until(() => chromium.evaluate(`window.agent && !window.left && document.readyState === 'complete'`));
    const inPage = (name, input) => `agent.call(${JSON.stringify(name)}, ${JSON.stringify(input ?? {})})`;
    return {
      markup: `${SCRIPT}<script>window.agent = new Pagehand({ panel: false }); onpageshow = () => { window.left = false }</script>`,
      async call(name, input) {
        if (name === 'navigate') {
          await chromium.evaluate('window.left = true');
          await (input.url === 'back' ? chromium.evaluate('history.back()') : chromium.send('Page.navigate', input));
        }
        await ready();
        return chromium.evaluate(name === 'navigate' ? inPage('take_snapshot') : inPage(name, input));
      },
      callInPage: (name, input) => chromium.evaluate(inPage(name, input)),
      close: chromium.close,
    };
  },
};

async function extension(driver) {
  const [browser, pairing] = await Promise.all([launchExtension(), newPairing()]);
  await browser.configure({ driver, sites: { '127.0.0.1': 'always', localhost: 'always' } });
  await enterCode(browser, pairing.code);
  const client = await pairing.client();
  return { call: client.call, close: () => client.close().then(browser.close) };
}

describe.each(Object.keys(DRIVERS))('under %s', (name) => {
  let driver;
  beforeAll(async () => {
    driver = await DRIVERS[name]();
  });
  afterAll(() => driver?.close());

  const open = async (url) => (await driver.call('navigate', { url })).text;
  const click = (text, target) => driver.call('act', { actions: [{ do: 'click', uid: uidOf(text, target) }] });

  /** Runs `code` in the middle of an action, when the most is wrapped. */
  async function withPagehand(code) {
    const { url, result } = pageWith(`${driver.markup ?? ''}<button onclick="${code}.then(report)">Run</button>`);
    await click(await open(url), 'Run');
    return result();
  }

  test('workers and worklets of every sort answer', async () => {
    expect(await withPagehand('workers()')).toEqual(await withoutPagehand('workers()'));
  });

  test('a wrapped built-in looks and fails as the real one does', async () => {
    const watched = await withPagehand('builtIns([])');
    const tried = Object.keys(watched).filter((key) => watched[key].outcomes);
    const real = await withoutPagehand(`builtIns(${JSON.stringify(tried)})`);
    const wrapped = Object.keys(real).filter((key) => real[key].source !== watched[key]?.source);
    expect(wrapped).toContain('window.fetch value');
    expect(Object.keys(watched).filter((key) => !real[key])).toEqual([]);
    const traits = (all) => wrapped.map((key) => ({ key, ...all[key], source: undefined }));
    expect(traits(watched)).toEqual(traits(real));
  });

  test('a page comes back from the back/forward cache as it was left, and works', async () => {
    const { url, result } =
      pageWith(`${driver.markup ?? ''}<button onclick="this.after(' Count ' + ++count)">Add</button>
      <script>let count = 0; addEventListener('pageshow', ({ persisted }) => persisted && report({ count }))</script>`);
    await click(await open(url), 'Add');
    await open(site.page(`${driver.markup ?? ''}Elsewhere`));
    const back = await open('back');
    expect(await result()).toEqual({ count: 1 });
    expect((await click(back, 'Add')).text).toContain('Count 2');
  });

  test('what a page sends as it is left arrives', async () => {
    const [kept, beacon] = [pageWith(''), pageWith('')];
    const leaving = `<script>onpagehide = () => {
      fetch('/report?${kept.id}', { method: 'POST', body: '1', keepalive: true }); navigator.sendBeacon('/report?${beacon.id}', '2') }</script>`;
    await open(site.page(`${driver.markup ?? ''}${leaving}Going`));
    await open(site.page(`${driver.markup ?? ''}Gone`).replace(site.origin, site.other));
    expect([await kept.result(), await beacon.result()]).toEqual([1, 2]);
  });

  test('a reload does not send a form again', async () => {
    const methods = [];
    const action = site.route(`/${crypto.randomUUID()}`, ({ method }, response) => {
      methods.push(method);
      response.writeHead(200, { 'content-type': 'text/html' }).end(`${driver.markup ?? ''}Answer to ${method}`);
    });
    const form = await open(
      site.page(`${driver.markup ?? ''}<form method=post action="${action}"><button>Pay</button></form>`),
    );
    // The script tag ends with its page, and gives no reply.
    await click(form, 'Pay').catch(() => undefined);
    const shows = (text) => until(async () => (await driver.call('take_snapshot')).text.includes(text));
    await shows('Answer to POST');
    const reply = await (driver.callInPage ?? driver.call)('navigate', { url: 'reload' }).catch(() => ({}));
    if (reply.isError) {
      expect(reply).toMatchObject({ code: 'refused', text: expect.stringContaining('would send again') });
      await open(action);
    }
    await shows('Answer to GET');
    expect(methods).toEqual(['POST', 'GET']);
  });

  test('back takes back a step that was taken in a frame', async () => {
    const list = site.page(`Two requests <a href="${site.page('Five days in June')}">Request</a>`);
    const page = await open(site.page(`${driver.markup ?? ''}<iframe src="${list}"></iframe>`));
    expect((await click(page, 'Request')).text).toContain('Five days');
    const { text, isError } = await (driver.callInPage ?? driver.call)('navigate', { url: 'back' });
    expect(isError, text).toBeFalsy();
    expect(text).toContain('Two requests');
    expect(text).not.toContain('still loading');
  });

  test('a link to a page that is to be prerendered opens it, and the page works', async () => {
    const next = pageWith(`${driver.markup ?? ''}<button onclick="this.after(' Pressed')">Press</button><script>
      if (document.prerendering) document.onprerenderingchange = () => report('shown'); else report('shown')</script>`);
    const rules = JSON.stringify({ prerender: [{ urls: [next.url] }] });
    const first = site.page(
      `${driver.markup ?? ''}<script type="speculationrules">${rules}</script><a href="${next.url}">Next</a>`,
    );
    // The script tag ends with its page, and gives no reply.
    await click(await open(first), 'Next').catch(() => undefined);
    expect(await next.result()).toBe('shown');
    const page = await until(async () => /.*Press.*/s.exec((await driver.call('take_snapshot')).text)?.[0]);
    expect((await click(page, 'Press')).text).toContain('Pressed');
  });
});
