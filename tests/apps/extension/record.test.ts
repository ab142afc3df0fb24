// A person with no model does a job once in the side panel, and has it done for the rows of a file.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { until } from '../../support/extension';
import { browser, openPanel, panel, site, useSidePanel } from '../../support/side-panel';

useSidePanel();

const FORM = `<title>Contacts</title><h1>New contact</h1><form onsubmit="add(); return false">
  <label>Full name <input id=who></label> <label>PIN <input id=pin type=password></label>
  <label><input type=checkbox id=vip>VIP</label> <button>Add</button></form><h2 id=tip></h2><p id=out></p><script>
  async function add() {
    const { ok } = await fetch('/api/contacts', { method: 'POST', body: [who.value, pin.value, vip.checked] });
    [tip.textContent, out.textContent] = ok ? [who.value.length % 2 ? 'Back up often' : 'Try tags', 'Stored'] : ['', 'In use'];
  }</script>`;

async function clickOn(view, selector) {
  const box = await until(() =>
    view.evaluate((it) => document.querySelector(it).getBoundingClientRect().toJSON(), selector),
  );
  await view.clickAt({ x: box.x + 10, y: box.y + box.height / 2 });
}

async function chooseFile(name, content) {
  const path = join(browser.profile, name);
  writeFileSync(path, content);
  const { result } = await panel.send('Runtime.evaluate', {
    expression: 'document.querySelector(".screen [type=file]")',
  });
  await panel.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [path] });
}

async function typeIn(selector, text) {
  await clickOn(panel, selector);
  await panel.evaluate('document.activeElement.select()');
  await panel.send('Input.insertText', { text });
  await panel.evaluate('document.activeElement.blur()');
}

async function reopen() {
  await panel.close();
  await until(async () => !(await browser.targets()).some(({ url }) => url.endsWith('/panel.html')));
  await openPanel();
  await panel.click('Saved flows');
}

test('records a job, and runs it for three rows through a stop and a closed panel', async () => {
  const stored = [];
  let release;
  const held = new Promise((resolve) => (release = resolve));
  site.route('/api/contacts', async (request, response) => {
    const body = await readText(request);
    if (!body.startsWith('taken')) stored.push(body);
    if (body.startsWith('North')) await held;
    response.writeHead(body.startsWith('taken') ? 422 : 201).end();
  });
  const page = await browser.open(site.page(FORM));
  await panel.click('Record a job, with no model');
  await panel.shows('Recording');
  await page.fill('Full name ', 'Demo');
  await page.fill('PIN ', 'Dummy4Pin');
  await page.click('VIP');
  await page.click('Add');
  await panel.shows('The page says “Try tags”.');

  await panel.click('Remove step 4');
  await typeIn('[aria-label="Name of the variable full_name"]', 'pin');
  await panel.shows('a name of its own');
  await typeIn('[aria-label="Name of the variable full_name"]', 'Customer name');
  await panel.click('Pick a text on the page');
  await until(async () => {
    await clickOn(page, '#out');
    return (await panel.text()).includes('The page says “Stored”.');
  });
  await typeIn('.screen-bar input', 'Add a contact');
  await panel.click('Stop and save');
  await panel.shows('4 steps');
  expect(await panel.evaluate('JSON.stringify(localStorage)')).not.toContain('Dummy4');
  expect(await browser.debugged()).toEqual([]);

  const prepare = async (name) => {
    await panel.click('Run over a file');
    await typeIn('.screen [type=password]', 'Other7Pin');
    await chooseFile(name, 'Customer name\nNorth\ntaken\nSouth\n');
  };
  await prepare('rows.csv');
  await panel.click('Run 3 rows');
  await until(() => stored.length === 2);
  await panel.click('Stop');
  await panel.shows('Finishing this row');
  release();
  await panel.shows('Resume with 2 rows');

  await reopen();
  await prepare('copy.csv');
  await panel.click('Resume with 2 rows');
  await panel.shows('Retry 1 failed row', 90_000);
  expect(stored).toEqual(['Demo,Dummy4Pin,true', 'North,Other7Pin,false', 'South,Other7Pin,false']);
  await panel.click('Download the results');
  const results = await until(() => readFileSync(join(browser.profile, 'copy.results.csv'), 'utf8'));
  expect(results).toMatch(/2,done,North.*\n3,failed,taken.*422.*\n4,done,South/s);
  await panel.click('Back');
}, 180_000);

test('a recording outlives a closed panel', async () => {
  const page = await browser.open(site.page(FORM));
  await panel.click('Record');
  await panel.shows('Recording');
  await page.click('VIP');
  await panel.shows('“VIP”');
  await reopen();
  await panel.shows('(unfinished recording)');
});
