// The ways into a page, and the interface that a page-agent user knows.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { STILL } from '../../support/chromium';
import { eventually, SCRIPT, useVisitor } from '../../support/in-page';
import { act } from '../../support/model';

const page = useVisitor(STILL);
const click = (name) => (turn) => act({ do: 'click', uid: turn.uid(name) });
const BELL = '<button onclick="hits++">Ring</button><script>hits = 0</script>';
const settings = (model, more = '') => `{ model: 'scripted', baseURL: '${model.baseURL}', ${more} }`;

/** Starts Node, and gives the first line that it prints. */
async function startNode(args, env) {
  const home = mkdtempSync(join(tmpdir(), 'pagehand-test-'));
  const child = spawn(process.execPath, args, { env: { PAGEHAND_HOME: home, ...env } });
  onTestFinished(() => void child.kill());
  return String((await once(child.stdout, 'data'))[0]);
}

test("takes page-agent's options, hooks and events", async () => {
  const model = await page.startModel([
    { call: ['add', { a: 2 }] },
    { call: ['ask_user', { question: 'Sure?' }] },
    click('Ring'),
    'DONE: Rung.',
  ]);
  await page.go(
    page.site.page(`${BELL}<p>Call 555-0100</p><p data-page-agent-ignore>Salary</p><a href=# data-page-agent-not-interactive>Wipe</a>${SCRIPT}<script type=module>
      import * as z from '/vendor/zod/index.js';
      window.log = [];
      const note = (name) => (first) => void log.push(first === agent ? name : 'a stranger');
      window.agent = new Pagehand(${settings(
        model,
        `apiKey: 'k-1', temperature: 0.2, language: 'zh-CN', customSystemPrompt: 'Be brief.',
        instructions: { system: 'Shop rules.', getPageInstructions: (url) => 'On ' + new URL(url).hostname },
        customFetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, 'x-own': '1' } }),
        transformRequestBody: (body) => ({ ...body, user: 'u7' }),
        transformPageContent: async (text) => text.replace(/555-\\d+/, 'PHONE'),
        customTools: { navigate: null, add: Pagehand.tool({ description: 'Adds', inputSchema: z.object({ a: z.number() }),
          execute({ a }, { signal }) { return [a + 1, this === agent, signal.aborted].join() } }) },
        onAskUser: async (question) => 'Yes to ' + question,
        ...Object.fromEntries(['BeforeTask', 'AfterTask', 'BeforeStep', 'AfterStep', 'Dispose'].map((name) => ['on' + name, note(name)]))`,
      )});
      window.seen = { statuschange: [], historychange: [], activity: [] };
      for (const type in seen) agent.addEventListener(type, (e) => seen[type].push(e.detail?.type ?? agent.status));
    </script>`),
  );
  const result = await page.evaluate(`agent.execute('Ring the bell')`);
  expect(result).toMatchObject({ success: true, data: 'Rung.' });
  const steps = result.history.filter(({ type }) => type === 'step');
  expect(steps.map(({ action }) => action.output)).toEqual([
    '3,true,false',
    'Yes to Sure?',
    expect.stringContaining('Clicked'),
  ]);
  const [first] = model.requests;
  expect(first).toMatchObject({
    body: { temperature: 0.2, user: 'u7' },
    headers: { authorization: 'Bearer k-1', 'x-own': '1' },
  });
  expect(first.system).toMatch(/^Be brief.*zh-CN.*Shop rules/s);
  expect(first.texts.join()).toMatch(/Call PHONE\nWipe\n.*On 127/s);
  expect(first.tools).not.toContain('navigate');
  await eventually(page.read).toContain('已完成');

  await page.evaluate('agent.panel.hide()');
  expect(await page.read()).toBe('');
  await page.evaluate('agent.dispose()');
  const { log, seen, ...rest } = await page.evaluate(
    `({ log, seen, hits, panel: document.querySelector('pagehand-panel') })`,
  );
  expect(rest).toEqual({ hits: 1, panel: null });
  expect(log).toEqual(['BeforeTask', ...Array(4).fill(['BeforeStep', 'AfterStep']).flat(), 'AfterTask', 'Dispose']);
  expect(seen.statuschange).toEqual(['running', 'completed']);
  expect(seen.historychange).toHaveLength(result.history.length);
  expect(seen.activity).toEqual([...Array(3).fill(['thinking', 'executing', 'executed']).flat(), 'thinking']);
  await expect(page.evaluate(`agent.execute('Again')`)).rejects.toThrow('disposed');
});

test('stops at once, refuses a second task, and keeps to maxSteps', async () => {
  const model = await page.startModel(click('Ring'));
  await page.open(BELL, settings(model, 'maxSteps: 2, panel: false'));
  const early = `(async () => { const first = agent.execute('One'), running = agent.status;
    const second = await agent.execute('Two').catch((error) => error.message);
    await agent.stop(); return [running, second, (await first).success, agent.status] })()`;
  expect(await page.evaluate(early)).toEqual(['running', expect.stringContaining('already running'), false, 'stopped']);
  expect(await page.evaluate(`agent.execute('Three')`)).toMatchObject({ success: false, ending: 'step_limit' });
  expect(await page.evaluate('hits')).toBe(2);
});

test('a page that starts its task at each load joins the one under way', async () => {
  const model = await page.startModel([click('Next'), 'DONE: Arrived.']);
  const start = `${SCRIPT}<script>new Pagehand().dispose();
    new Pagehand(${settings(model, 'panel: false')}).execute('Go').then(({ data }) => { window.answer = data })</script>`;
  await page.go(page.site.page(`<a href="${page.site.page(start)}">Next</a>${start}`));
  await eventually(() => page.evaluate('window.answer')).toBe('Arrived.');
  expect(model.requests).toHaveLength(2);
});

test('does a task in a page that has replaced its built-ins', async () => {
  const model = await page.startModel([click('Ring'), 'DONE: Rung.']);
  const legacy = `<script>window.Map = function () {}; Array.prototype.toJSON = () => 'x'; Object.prototype.extend = () => {}</script>`;
  await page.open(BELL + legacy, settings(model, 'panel: { open: true }'));
  await page.say('Ring');
  await eventually(page.read).toMatch(/Click “Ring”.*Rung/s);
  expect([await page.evaluate('hits'), page.faults]).toEqual([1, []]);
});

test('the module imports on a server, and takes an AI SDK model', async () => {
  const server = `const { Pagehand } = await import('pagehand/embed'); try { new Pagehand() } catch (e) { console.log(e.message) }`;
  expect(String(execFileSync(process.execPath, ['--input-type=module', '-e', server]))).toContain('needs a page');
  await page.go(
    page.site.page(`<script type=module>
      import { Pagehand } from '/dist/embed/index.js';
      const usage = { inputTokens: { total: 5 }, outputTokens: { total: 2 } };
      const parts = [{ type: 'text-start', id: 't' }, { type: 'text-delta', id: 't', delta: 'DONE: Mine.' }, { type: 'text-end', id: 't' },
        { type: 'finish', finishReason: { unified: 'stop' }, usage }];
      const stream = new ReadableStream({ start(out) { for (const part of parts) out.enqueue(part); out.close() } });
      const model = { specificationVersion: 'v3', provider: 'own', modelId: 'm', supportedUrls: {}, doStream: async () => ({ stream }) };
      window.result = new Pagehand({ model }).execute('Whose?');
    </script>`),
  );
  expect(await page.evaluate('result')).toMatchObject({ success: true, data: 'Mine.', usage: { totalTokens: 7 } });
});

test('the userscript is one file, and goes on across a page load', async () => {
  const model = await page.startModel([click('Next'), 'DONE: Arrived.']);
  const edited = readFileSync('dist/pagehand.user.js', 'utf8')
    .replace("model: ''", "model: 'm'")
    .replace("baseURL: ''", `baseURL: '${model.baseURL}'`);
  const { identifier } = await page.send('Page.addScriptToEvaluateOnNewDocument', { source: `(() => {${edited}})()` });
  onTestFinished(() => page.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }));
  await page.go(page.site.page(`<a href="${page.site.page('Second')}">Next</a>`));
  await page.button('Pagehand');
  await page.say('Go');
  await eventually(page.read).toMatch(/Click “Next”.*Arrived/s);
  expect(
    await page.evaluate(`performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js'))`),
  ).toEqual([]);
});

test('the bookmarklet opens one panel, however often it is clicked', async () => {
  const model = await page.startModel([click('Ring'), 'DONE: Rung.']);
  await page.go(`${page.site.origin}/dist/bookmarklet.html`);
  for (const [name, text] of Object.entries({ model: 'm', baseUrl: model.baseURL, apiKey: `k'"%41` })) {
    await page.click(`[name=${name}]`);
    await page.type(text);
  }
  const bookmark = await page.evaluate(`document.querySelector('a').href`);
  await page.go(page.site.page(BELL));
  for (const _ of [1, 2]) {
    await page.evaluate(`location = ${JSON.stringify(bookmark)}`);
    await eventually(page.read).toContain('What can I do');
    await page.button('Minimise');
  }
  await page.button('Open Pagehand');
  await page.say('Ring');
  await eventually(page.read).toContain('Rung.');
  expect(await page.evaluate(`[hits, document.querySelectorAll('pagehand-panel').length]`)).toEqual([1, 1]);
  expect(model.requests[0].headers.authorization).toBe(`Bearer k'"%41`);
});

test('the proxy in the docs refuses all until it has a check, then adds the key and passes Retry-After', async () => {
  const model = await page.startModel(['Hello', { status: 429, headers: { 'retry-after': '7' } }]);
  const [, code] = /```js\n(import \{ createServer.*?)```/s.exec(readFileSync('docs/script-tag.md', 'utf8'));
  const env = { OPENAI_API_KEY: 'k-server', UPSTREAM: model.baseURL, PORT: '0' };
  const start = async (source) => /\d+/.exec(await startNode(['--input-type=module', '-e', source], env))[0];
  const body = JSON.stringify({ model: 'dear', messages: [{ role: 'user', content: 'Hi' }] });
  const post = (port, headers) =>
    fetch(`http://127.0.0.1:${port}/llm/chat/completions`, { method: 'POST', headers, body });
  const member = { cookie: 'session=1' };

  expect([(await post(await start(code), member)).status, model.requests.length]).toEqual([403, 0]);
  const port = await start(code.replace('return false', "return request.headers.cookie === 'session=1'"));
  expect((await post(port)).status).toBe(403);
  expect(await (await post(port, member)).text()).toContain('Hello');
  expect(model.requests[0]).toMatchObject({
    headers: { authorization: 'Bearer k-server' },
    body: { model: 'gpt-5-mini' },
  });
  const busy = await post(port, member);
  expect([busy.status, busy.headers.get('retry-after')]).toEqual([429, '7']);
});

const startDemo = async (args, env) =>
  /http:\S+\d/.exec(await startNode(['dist/node/try.js', '--no-open', ...args], env))[0];

test('the demo buys one bicycle with no model, also after a Stop half way, and says what it cannot do', async () => {
  await page.go(await startDemo([]));
  await page.clickOn(page.inPanel('.suggestion'));
  await eventually(page.read).toContain('Click “Go to checkout”');
  await eventually(() => page.evaluate('location.pathname')).toBe('/checkout');
  await page.button('Stop');
  await eventually(page.read).toContain('Stopped');
  await page.say(await page.evaluate(`${page.inPanel('.user')}.lastChild.data`));
  await eventually(page.read).toMatch(/Order 1001 is on its way.*Done/s);
  expect((await page.evaluate(`document.querySelector('tbody').innerText`)).match(/bicycle\tMedium\t\d+/g)).toEqual([
    'bicycle\tMedium\t1',
  ]);
  await page.say('Now a bell');
  await eventually(page.read).toContain('No model is set');
});

test.each(['openai', 'anthropic', 'gemini'])("the demo keeps the user's %s key out of the page", async (provider) => {
  const model = await page.startModel(['DONE: The bell.']);
  const url = await startDemo(['--model', `${provider}/m`, '--base-url', model.baseURL], {
    PAGEHAND_API_KEY: 'k-mine',
  });
  await page.go(url);
  await page.say('What is cheapest?');
  await eventually(page.read).toContain('The bell.');
  expect(JSON.stringify(model.requests[0].headers)).toContain('k-mine');
  expect(await (await fetch(url)).text()).not.toContain('k-mine');
  expect((await fetch(`${url}/llm/v1/chat/completions`, { method: 'POST' })).status).toBe(403);
});
