import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../../support/extension';
import { act, startModel } from '../../support/model';
import { browser, custom, idle, panel, say, site, useModel, useSidePanel } from '../../support/side-panel';
import { ROOT } from '../../support/site';

useSidePanel();

const middleOf = (page, selector) =>
  page.evaluate((selector) => {
    const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  }, selector);

async function pick(page, selector) {
  await panel.click('Point at an element');
  const point = await middleOf(page, selector);
  await until(async () => {
    for (const each of [{ x: 500, y: 300 }, point])
      await page.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...each });
    return page.evaluate('Boolean(document.querySelector("pagehand-highlight"))');
  });
  await page.clickAt(point);
}

test.each(['cdp', 'content-script'])('a picked element is given by its UID (%s)', async (driver) => {
  await browser.configure({ driver });
  const page = await browser.open(
    site.page(`<p><button id=a onclick="out.value += id">Edit</button>
      <p><button id=b onclick="out.value += id">Edit</button><output id=out></output>`),
  );
  await useModel([
    (turn) => act({ do: 'click', uid: Number(/pointed at.*\n\[(\d+)/.exec(turn.latest)[1]) }),
    'DONE: Pressed.',
  ]);
  await pick(page, '#b');
  await panel.shows('Edit');
  await say('Press this');
  await panel.shows('Pressed.');
  expect(await page.evaluate('out.value')).toBe('b');
});

test('a selection and another tab go with the message', async () => {
  await browser.open(site.page('<title>Rival shop</title>The rival asks 90 €.'));
  const page = await browser.open(site.page('<title>Our shop</title><p id=p>We ask 80 €.</p>Other words'));
  const model = await useModel(['DONE: Ours is cheaper.']);
  await panel.click('Add the selected text');
  await panel.shows('Select some text');
  await page.evaluate('getSelection().selectAllChildren(p)');
  await panel.click('Add the selected text');
  await panel.shows('“We ask 80 €.”');
  await panel.click('Add a tab');
  await panel.click('Rival shop');
  await say('Compare');
  await panel.shows('Ours is cheaper.');
  expect(model.requests[0].latest).toMatch(
    /<page context>\nWe ask 80 €.*The rival asks 90 €.*<\/page>.*title="Our shop"/s,
  );
});

test('the context menu asks about an image, which is read with no vision model or with one', async () => {
  const bytes = readFileSync(join(ROOT, 'tests/fixtures/images/code.png'));
  const srcUrl = site.route('/code.png', (_, response) => response.end(bytes));
  const pageUrl = site.page(`<img src="${srcUrl}">`);
  await browser.open(pageUrl);
  const look = (turn) => ({ call: ['recognize_image', { uid: turn.uid('img') }] });
  const model = await useModel([
    look,
    (turn) => `DONE: ${/KX\w+/.exec(turn.latest)}`,
    look,
    (turn) => `DONE: ${/A red \w+/.exec(turn.latest)}`,
  ]);
  // Headless Chromium has no menu, so its event is fired by hand.
  await (await browser.worker()).evaluate(
    async (info) => chrome.contextMenus.onClicked.dispatch(info, (await chrome.tabs.query({ url: info.pageUrl }))[0]),
    { menuItemId: 'image', srcUrl, pageUrl, frameId: 0 },
  );
  await panel.shows('Image');
  await say('What is the code?');
  await panel.shows('KX7P42', 60_000);
  expect(model.requests[0].latest).toMatch(/pointed at.*\n\[\d+:img/);

  const seer = await startModel(['A red banner']);
  onTestFinished(() => seer.close());
  await browser.configure({ vision: custom(seer) });
  await idle();
  await say('What does it look like?');
  await panel.shows('A red banner');
}, 120_000);

test('dictation adds to the draft', async () => {
  // No speech service can be reached from a test.
  await panel.evaluate(() => {
    SpeechRecognition.prototype.start = function () {
      this.onresult({ results: [[{ transcript: 'order a bicycle' }]] });
    };
  });
  await panel.click('Dictate');
  await until(() => panel.evaluate('document.querySelector("textarea").value.endsWith("order a bicycle")'));
  await panel.click('Dictate');
});

test('a secret in a long label or selection is masked before the cut', async () => {
  const value = 'sk-live-4f9a8b7c6d5e4f3a2b1c';
  await browser.configure({ secrets: { KEY: { value, sites: ['127.0.0.1'] } } });
  const page = await browser.open(site.page(`<button id=b>${'Copy the key. '.repeat(5)}${value} now</button>`));
  const model = await useModel(['DONE: A key.']);
  await pick(page, '#b');
  await panel.shows('Copy the key');
  await page.evaluate('getSelection().selectAllChildren(b)');
  await panel.click('Add the selected text');
  await panel.shows('“Copy the key');
  await say('What is this?');
  await panel.shows('A key.');
  expect(model.requests[0].latest).toMatch(/pointed at.*selected by/s);
  expect(JSON.stringify(model.requests[0].body) + (await panel.text())).not.toContain('sk-l');
});

test('nothing from a blocked site becomes context, also from a frame or when it is blocked afterwards', async () => {
  const blocked = { [site.other]: 'never' };
  const bank = site.page(
    '<title>Bank</title><p id=p>Balance 900</p><script>getSelection().selectAllChildren(p)</script>',
  );
  const model = await useModel([]);
  const refused = async () => {
    await panel.shows('You have blocked localhost');
    await panel.click('New conversation');
    await until(async () => !(await panel.text()).includes('You have blocked'));
  };
  const page = await browser.open(bank.replace(site.origin, site.other));
  await panel.click('Add the selected text');
  await panel.shows('Balance 900');
  await browser.configure({ sites: blocked });
  await say('How much?');
  await refused();
  await panel.click('Remove “Balance 900”');

  await panel.click('Add the selected text');
  await refused();
  await pick(page, '#p');
  await refused();
  const pageUrl = site.page(`<iframe src="${bank.replace(site.origin, site.other)}"></iframe>`);
  await browser.open(pageUrl);
  await panel.click('Add the selected text');
  await refused();
  await panel.click('Add a tab');
  await panel.click('Bank');
  await refused();
  await (await browser.worker()).evaluate(
    async (info) => chrome.contextMenus.onClicked.dispatch(info, (await chrome.tabs.query({ url: info.pageUrl }))[0]),
    { menuItemId: 'selection', selectionText: 'Balance 900', pageUrl, frameUrl: `${site.other}/`, frameId: 1 },
  );
  await refused();
  expect([await panel.evaluate('document.querySelectorAll(".chip").length'), model.requests]).toEqual([0, []]);
});

test('the tabs to add are those of now', async () => {
  const listed = async () => {
    await panel.click('Add a tab');
    const titles = await until(() => panel.evaluate('document.querySelector(".menu")?.innerText'));
    await panel.click('Add a tab');
    return titles.match(/Tab \w+/g);
  };
  const open = (name) => browser.open(site.page(`<title>Tab ${name}</title>`));
  const [one, two] = [await open('one'), await open('two'), await open('three')];
  expect(await listed()).toEqual(['Tab one', 'Tab two']);
  await two.send('Page.bringToFront');
  expect(await listed()).toEqual(['Tab one', 'Tab three']);
  await one.close();
  await until(async () => !(await browser.targets()).some(({ targetId }) => targetId === one.targetId));
  expect(await listed()).toEqual(['Tab three']);
});
