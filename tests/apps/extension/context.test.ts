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
  await panel.click('Point at an element');
  const point = await middleOf(page, '#b');
  await until(async () => {
    for (const each of [{ x: 500, y: 300 }, point])
      await page.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...each });
    return page.evaluate('Boolean(document.querySelector("pagehand-highlight"))');
  });
  await page.clickAt(point);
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
