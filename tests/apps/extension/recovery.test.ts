// The side panel when the user does the unexpected, and with what release 0.1 stored.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseCode } from '../../../src/bridge/pairing';
import stored from '../../fixtures/panels-1/extension.json';
import { newPairing } from '../../support/bridge';
import { until } from '../../support/extension';
import { act } from '../../support/model';
import { browser, idle, openPanel, panel, say, site, useModel, useSidePanel } from '../../support/side-panel';

useSidePanel();

const FORM = `<title>Order</title><form onsubmit="out.value = 'Ordered ' + code.value; return false">
  <label>Code <input id=code></label> <button>Order</button></form><output id=out></output>`;
const draft = () => panel.evaluate('document.querySelector("textarea").value');

async function doubleClick(selector) {
  const { x, y } = await panel.evaluate((it) => document.querySelector(it).getBoundingClientRect().toJSON(), selector);
  for (const clickCount of [1, 2]) {
    for (const type of ['mousePressed', 'mouseReleased'])
      await panel.send('Input.dispatchMouseEvent', { type, x: x + 16, y: y + 16, button: 'left', clickCount });
  }
}

async function reopen(meanwhile = () => {}) {
  await panel.close();
  await until(async () => !(await browser.targets()).some(({ url }) => url.endsWith('/panel.html')));
  await meanwhile();
  await openPanel();
}

test('the settings, conversations and flows of release 0.1 open, and a double click deletes no flow', async () => {
  await reopen(() =>
    browser.settings.evaluate(({ storage, localStorage: flows }) => {
      Object.assign(localStorage, flows);
      return chrome.storage.local.set(storage);
    }, stored),
  );
  for (const setting of ['bank.example', 'VOUCHER']) await browser.settings.shows(setting);
  await panel.click('Conversations');
  await panel.click('Order A1-one');
  await panel.shows('Ordered the second.');
  expect(await panel.text()).toMatch(/Fill “Code” with “A1-one”\s+Click “Order”\s+Ordered the first/);

  await browser.open(site.page(FORM));
  const model = await useModel(['DONE: Picked up.']);
  await browser.configure({ sites: {} });
  await panel.click('Conversations');
  await panel.click('Order C3');
  await panel.click('Continue');
  await panel.shows('Picked up.');
  expect(model.requests[0].system).toContain('Be brief.');
  await idle();

  await panel.click('Saved flows');
  const titles = () =>
    panel.evaluate('[...document.querySelectorAll(".flow summary")].map((each) => each.textContent)');
  await until(async () => (await titles()).length === 2);
  expect((await titles())[0]).toContain('Now order');
  await doubleClick('.flow[open] [aria-label=Delete]');
  expect(await titles()).toHaveLength(2);
  await doubleClick('.flow .danger');
  expect(await titles()).toEqual([expect.stringMatching(/^Order/)]);
  await reopen();
  await panel.click('Saved flows');
  await until(async () => (await titles()).length === 1);
});

test('half a message outlasts another view and the panel itself', async () => {
  await panel.fill('Describe a task or ask a question', 'Half a mess');
  await panel.click('Conversations');
  await panel.click('Conversations');
  expect(await draft()).toBe('Half a mess');
  await reopen();
  expect(await draft()).toBe('Half a mess');
});

test('a task on a tab that another holds says who, and opens nothing', async () => {
  const url = site.page(FORM);
  await browser.open(url);
  const model = await useModel(['DONE: Free now.']);
  const pairing = await newPairing();
  await browser.configure({ pairing: parseCode(pairing.code) });
  onTestFinished(() => browser.configure({ pairing: null }));
  const client = await pairing.client();
  const id = await browser.settings.evaluate(async (url) => (await chrome.tabs.query({ url }))[0].id, url);
  await client.ok('tabs', { do: 'select', id });
  const count = () => browser.settings.evaluate('chrome.tabs.query({}).then((all) => all.length)');
  const [before, holder] = [
    await count(),
    await panel.evaluate('document.querySelector(".holders strong").textContent'),
  ];
  await say('Order');
  await panel.shows(`${holder} is using this tab.`);
  expect([await count(), await draft(), model.requests]).toEqual([before, 'Order', []]);
  await client.close();
  await panel.shows('No client is running');
  await panel.click('Send');
  await panel.shows('Free now.');
});

test('a task with the settings in front starts in a new tab', async () => {
  const url = site.page('<h1>Open all day</h1>');
  const model = await useModel([
    { call: ['navigate', { url }] },
    (turn) => `DONE: ${/Open \w+ day/.exec(turn.latest)}`,
  ]);
  await browser.settings.send('Page.bringToFront');
  await say('When is it open?');
  await panel.shows('Open all day');
  expect(await panel.text()).toContain('starts in a new tab');
  expect(model.requests[0].latest).toContain('The tab is blank.');
  expect(await browser.settings.evaluate('location.pathname')).toBe('/settings.html');
});

test('a site rule with a port holds for that port only', async () => {
  const { settings } = browser;
  await settings.send('Page.bringToFront');
  for (const typed of ['http://127.0.0.1:1/login', 'secure.example:443', `localhost:${new URL(site.origin).port}`]) {
    await settings.fill('Site', typed, 'Sites');
    await settings.evaluate('document.activeElement.form.requestSubmit()');
    await settings.shows(/[\w.]+:\d+/.exec(typed)[0]);
  }
  const url = site.page('Welcome in');
  await browser.open(url);
  const model = await useModel([{ call: ['navigate', { url: url.replace(site.origin, site.other) }] }, 'FAILED: No.']);
  await say('Go');
  await panel.shows('Not finished');
  expect(model.requests.map(({ latest }) => latest)).toEqual([
    expect.stringContaining('Welcome in'),
    expect.stringContaining('has blocked'),
  ]);
});

test('a conversation leaves the screen when it is deleted, here or in another window', async () => {
  await browser.open(site.page('A page'));
  await useModel(() => 'DONE: Noted.');
  const other = await browser.open(`${browser.origin}/panel.html`);
  onTestFinished(() => other.close());
  for (const [view, task] of [
    [panel, 'Forget this'],
    [other, 'Forget that'],
  ]) {
    await say(task);
    await panel.shows('Noted.');
    await idle();
    await other.send('Page.bringToFront');
    await view.click('Conversations');
    await view.click(`Delete ${task}`);
    await view.click('Delete');
    await view.click('Conversations');
    await panel.shows('What can I do');
    expect(await panel.text()).not.toContain(task);
  }
});

test('Continue goes on in the tab of the task, and the steps that never ran are marked so', async () => {
  const form = await browser.open(site.page(FORM));
  const order = (turn) => ({ do: 'click', uid: turn.uid('button Order') });
  const model = await useModel([
    (turn) =>
      act({ do: 'fill', uid: turn.uid('textbox Code'), value: 'E5' }, { do: 'wait', value: 'Never' }, order(turn)),
    (turn) => act(order(turn)),
    'DONE: Finished.',
  ]);
  const states = () => panel.evaluate('[...document.querySelectorAll(".step-state")].map((each) => each.ariaLabel)');
  await say('Order E5');
  await until(async () => String(await states()) === 'Done,In progress,Next');
  let other;
  await reopen(async () => {
    other = await browser.open(site.page(FORM));
  });
  await panel.shows('Click “Order” · Not run');
  await panel.click('Continue');
  await panel.shows('Finished.');
  expect([await form.evaluate('out.value'), await other.evaluate('out.value')]).toEqual(['Ordered E5', '']);
  expect(model.requests[1].latest).toMatch(/Applied 1 of 3 actions.*the rest were not tried/);
  await idle();
  await reopen();
  await panel.shows('Click “Order” · Not run');
  expect(await states()).toEqual(['Done', 'Result unknown', 'Not run', 'Done']);
});

test('an export has dots for a typed password', async () => {
  await browser.open(site.page('<label>Password <input type=password></label>'));
  await useModel([(turn) => act({ do: 'fill', uid: turn.uid('Password'), value: 'hunter"22' }), 'DONE: Typed.']);
  await say('Type hunter"22');
  await panel.shows('Typed.');
  await panel.shows('Fill “Password” with “••••”');
  await panel.click('Conversations');
  await panel.click('Export Type hunter"22');
  const name = await until(() => readdirSync(browser.profile).find((each) => /^pagehand-.*\.json$/.test(each)));
  const { conversation } = await until(() => JSON.parse(readFileSync(join(browser.profile, name), 'utf8')));
  expect(JSON.stringify(conversation)).not.toContain('hunter');
  expect(conversation.messages[1].content[0].input.actions[0].value).toBe('••••');
});
