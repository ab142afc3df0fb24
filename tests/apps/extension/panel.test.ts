import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../../support/extension';
import { act, startModel } from '../../support/model';
import { browser, idle, openPanel, panel, say, site, useModel, useSidePanel } from '../../support/side-panel';
import { ROOT } from '../../support/site';

useSidePanel();

const FORM = `<title>Order</title><form onsubmit="out.value = 'Ordered ' + code.value; return false">
  <label>Code <input id=code></label> <button>Order</button></form><output id=out></output>`;

/** A move that holds the model in the middle of a step. */
function pause(move) {
  let reached, go;
  const held = { reached: new Promise((resolve) => (reached = resolve)), go: () => go() };
  held.move = async (turn) => {
    await new Promise((resolve) => {
      go = resolve;
      reached();
    });
    return move(turn);
  };
  return held;
}

describe('settings', () => {
  test('a newcomer is led to them, told why a key fails, and keeps their message', async () => {
    const { settings } = browser;
    await say('Hello there');
    await panel.shows('No model is set yet');
    expect(await panel.evaluate('document.querySelector("textarea").value')).toBe('Hello there');

    const model = await startModel(({ headers, tools }) =>
      headers.authorization === 'Bearer right' ? { call: [tools[0], {}] } : { status: 401, error: 'Incorrect API key' },
    );
    onTestFinished(() => model.close());
    await settings.send('Page.bringToFront');
    for (const preset of ['OpenAI', 'Anthropic', 'Gemini', 'DeepSeek', 'Qwen', 'OpenRouter', 'Ollama', 'LM Studio'])
      await settings.shows(preset);
    await settings.click('Custom', 'Model');
    await settings.fill('Model name', 'scripted', 'Model');
    await settings.fill('Endpoint', model.baseURL, 'Model');
    await settings.fill('API key (optional)', 'wrong', 'Model');
    await settings.click('Test', 'Model');
    await settings.shows('It does not work yet');
    expect(await settings.text()).toMatch(/refused the (API )?key|401/);
    await settings.fill('API key (optional)', ' right ', 'Model');
    await settings.click('Test', 'Model');
    await settings.shows('It works');
  });

  test('a content script cannot read them', async () => {
    const url = site.page('A page');
    await browser.open(url);
    const read = await browser.settings.evaluate(async (url) => {
      const [{ id: tabId }] = await chrome.tabs.query({ url });
      const func = async () => {
        try {
          return await chrome.storage.local.get();
        } catch (error) {
          return error.message;
        }
      };
      return (await chrome.scripting.executeScript({ target: { tabId }, func }))[0].result;
    }, url);
    expect(read).toMatch(/not allowed/);
  });

  test('language and theme apply at once', async () => {
    await browser.configure({ language: 'zh-CN', theme: 'dark' });
    await Promise.all([panel.shows('新对话'), browser.settings.shows('视觉模型')]);
    expect(await panel.evaluate('getComputedStyle(document.documentElement).colorScheme')).toBe('dark');
  });

  test('every permission is used, and has its reason in the docs', () => {
    const folder = join(ROOT, 'dist/extension');
    const { permissions } = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
    const code = ['worker.js', 'panel.js'].map((name) => readFileSync(join(folder, name), 'utf8')).join();
    const docs = readFileSync(join(ROOT, 'docs/extension.md'), 'utf8');
    for (const permission of permissions) {
      expect(docs).toMatch(new RegExp(`^\\| \`${permission}\` +\\| \\w`, 'm'));
      if (permission !== 'unlimitedStorage') expect(code).toContain(`chrome.${permission}.`);
    }
  });
});

test.each(['cdp', 'content-script'])('a typed task is finished across two tabs (%s)', async (driver) => {
  await browser.configure({ driver, sites: {} });
  const form = await browser.open(site.page(FORM.replace('Order<', `Order ${driver}<`)));
  await browser.open(site.page(`<title>Mail ${driver}</title>Your code is KX7P42.`));
  let code;
  const last = pause((turn) => `DONE: ${/Ordered \w+/.exec(turn.latest)}`);
  await useModel([
    (turn) => {
      [, code] = /code is (\w+)/.exec(turn.latest);
      return { call: ['tabs', { do: 'list' }] };
    },
    (turn) => ({
      call: ['tabs', { do: 'select', id: Number(new RegExp(`(\\d+): Order ${driver}`).exec(turn.latest)[1]) }],
    }),
    (turn) =>
      act({ do: 'fill', uid: turn.uid('textbox Code'), value: code }, { do: 'click', uid: turn.uid('button Order') }),
    last.move,
  ]);
  await say('Order with the code in this mail');
  await panel.shows(`May Pagehand read, click and type on ${site.origin}?`);
  await panel.shows('Fill “Code”');
  expect(await form.evaluate('code.value')).toBe('');
  await panel.click('Always allow');
  await last.reached;
  const held = () =>
    panel.evaluate('[...document.querySelectorAll(".holders .tab")].map((tab) => tab.textContent).sort()');
  expect(await held()).toEqual([`Mail ${driver}`, `Order ${driver}`]);
  expect(await browser.debugged()).toHaveLength(driver === 'cdp' ? 2 : 0);
  last.go();
  await panel.shows('Ordered KX7P42');
  await idle();
  expect(await form.evaluate('out.value')).toBe('Ordered KX7P42');
  expect([await held(), await browser.debugged()]).toEqual([[], []]);
  await browser.settings.shows(site.origin);
});

test('stopping the service worker in the middle of a conversation loses nothing', async () => {
  const form = await browser.open(site.page(FORM));
  const middle = pause((turn) => act({ do: 'click', uid: turn.uid('button Order') }));
  const model = await useModel([
    (turn) => act({ do: 'fill', uid: turn.uid('textbox Code'), value: 'A1' }),
    middle.move,
    'DONE: It is ordered.',
    'DONE: The code was A1.',
  ]);
  await say('Order A1');
  await middle.reached;
  await browser.stopWorker();
  await browser.workerStarted();
  middle.go();
  await panel.shows('It is ordered.');
  await idle();
  await browser.stopWorker();
  await say('Which code was it?');
  await panel.shows('The code was A1.');
  expect(await form.evaluate('out.value')).toBe('Ordered A1');
  expect(model.requests.at(-1).texts.join()).toMatch(/Order A1.*It is ordered.*Which code/s);
});

test('closing the panel lets go of the tab, and the task can be continued', async () => {
  const form = await browser.open(site.page(FORM));
  const cut = pause(() => 'unheard');
  const model = await useModel([
    (turn) => act({ do: 'fill', uid: turn.uid('textbox Code'), value: 'B2' }),
    cut.move,
    (turn) => act({ do: 'click', uid: turn.uid('button Order') }),
    'DONE: Finished after all.',
  ]);
  await say('Order B2');
  await cut.reached;
  await panel.close();
  await until(async () => !(await browser.debugged()).length);
  await openPanel();
  await panel.click('Continue');
  await panel.shows('Finished after all.');
  expect(await form.evaluate('out.value')).toBe('Ordered B2');
  expect(model.requests[2].uid('button Order')).toBeGreaterThan(model.requests[0].uid('button Order'));
});

test('Stop ends a task in the middle of an action', async () => {
  const form = await browser.open(site.page(FORM));
  await useModel([(turn) => act({ do: 'wait', value: 'Go on' }, { do: 'click', uid: turn.uid('button Order') })]);
  await say('Wait, then order');
  await panel.shows('Wait for');
  await panel.click('Stop');
  await panel.shows('Stopped');
  await idle();
  await form.evaluate('document.body.append("Go on"); new Promise((resolve) => setTimeout(resolve, 500))');
  expect([await form.evaluate('out.value'), await browser.debugged()]).toEqual(['', []]);
});

test('it hands over for a login, and goes on in the page that follows', async () => {
  const page = await browser.open(site.page(`<a href="${site.page('Balance: 12 €')}">Log in</a>`));
  await useModel([
    { call: ['ask_user', { question: 'Please log in.' }] },
    { call: ['take_snapshot', {}] },
    (turn) => `DONE: You have ${/\d+ €/.exec(turn.latest)}`,
  ]);
  await say('What is my balance?');
  await until(() => panel.evaluate('Boolean(document.querySelector(".question"))'));
  expect(await browser.debugged()).toEqual([]);
  await page.click('Log in');
  await page.shows('Balance');
  await panel.click('Done, go on');
  await panel.shows('You have 12 €');
});

test('conversations are listed, reopened, exported and deleted; a newer format is left alone', async () => {
  await browser.open(site.page('A page'));
  await useModel(['DONE: First answer.']);
  await say('A question to keep');
  await panel.shows('First answer.');
  await panel.click('New conversation');
  await panel.click('Conversations');
  await panel.click('Export A question to keep');
  const name = await until(() => readdirSync(browser.profile).find((each) => /^pagehand-.*\.json$/.test(each)));
  const exported = await until(() => JSON.parse(readFileSync(join(browser.profile, name), 'utf8')));
  expect(exported).toMatchObject({ version: 1, conversation: { history: [{ text: 'A question to keep' }, {}] } });
  await panel.click('A question to keep');
  await panel.shows('First answer.');

  await panel.evaluate(() =>
    chrome.storage.local.set({
      'conversation:x': { version: 2 },
      'summary:x': { id: 'x', title: 'From the future', updated: 0 },
    }),
  );
  await panel.click('Conversations');
  await panel.click('From the future');
  await panel.click('Details');
  await panel.shows('saved by a newer Pagehand');
  await panel.click('Conversations');
  await panel.click('Delete A question to keep');
  await panel.click('Delete');
  await until(async () => !JSON.stringify(await panel.evaluate('chrome.storage.local.get()')).includes('to keep'));
});

test('a secret and a skill from the settings are used, and the model never sees the secret', async () => {
  const { settings } = browser;
  await settings.send('Page.bringToFront');
  await settings.fill('Name', 'VOUCHER', 'Secrets');
  await settings.fill('Value', 'tr0ub4dor-horse', 'Secrets');
  await settings.fill('Sites', '127.0.0.1', 'Secrets');
  await settings.click('Add', 'Secrets');
  const folder = join(browser.profile, 'ordering');
  mkdirSync(folder);
  writeFileSync(join(folder, 'SKILL.md'), '---\nname: ordering\ndescription: How to order\n---\nUse the voucher.');
  const { result } = await settings.send('Runtime.evaluate', { expression: 'document.querySelector("[type=file]")' });
  await settings.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [folder] });
  await settings.shows('How to order');

  const form = await browser.open(site.page(FORM));
  const model = await useModel([
    { call: ['load_skill', { name: 'ordering' }] },
    (turn) =>
      act(
        { do: 'fill', uid: turn.uid('textbox Code'), value: '{{secret:VOUCHER}}' },
        { do: 'click', uid: turn.uid('button Order') },
      ),
    'DONE: Used it.',
  ]);
  await say('Order with my voucher');
  await panel.shows('Used it.');
  expect(await form.evaluate('out.value')).toBe('Ordered tr0ub4dor-horse');
  expect(model.requests[1].latest).toContain('Use the voucher.');
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('tr0ub4dor');
});

test('a task is saved as a flow and replayed with another value and no model', async () => {
  const orders = [];
  const order = site.route('/order', (request, response) => response.end(`Thank you ${orders.push(request.url)}`));
  await browser.open(
    site.page(`<form action="${order}"><label>Code <input name=code></label><button>Order</button></form>`),
  );
  const model = await useModel([
    (turn) =>
      act(
        { do: 'fill', uid: turn.uid('textbox Code'), value: 'C3-one' },
        { do: 'click', uid: turn.uid('button Order') },
      ),
    'DONE: Ordered.',
  ]);
  await say('Order C3-one');
  await panel.click('Save');
  await panel.click('Saved flows');
  await panel.fill('code', 'D4-two');
  await panel.click('Replay');
  await panel.shows('Replayed 3 steps');
  await idle();
  expect(orders).toEqual(['/order?code=C3-one', '/order?code=D4-two']);
  expect([model.requests.length, await browser.debugged()]).toEqual([2, []]);

  await panel.click('New conversation');
  await panel.click('Conversations');
  await panel.clickAt(
    await until(() => panel.evaluate('document.querySelector(".reopen").getBoundingClientRect().toJSON()')).then(
      ({ x, y }) => ({ x: x + 20, y: y + 10 }),
    ),
  );
  await panel.shows('Replayed 3 steps');
  expect(await panel.text()).toContain('Fill “Code” with “D4-two”');
});
