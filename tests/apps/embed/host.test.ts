// The panel stays in sight and in reach, whatever the site does.

import { join } from 'node:path';
import { build } from 'vite';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { STILL } from '../../support/chromium';
import { eventually, SCRIPT, tagFor, useVisitor } from '../../support/in-page';
import { act } from '../../support/model';

const page = useVisitor(STILL);
const never = () => new Promise(() => {});

beforeAll(async () => {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'silent',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: { write: false, lib: { entry: join(import.meta.dirname, 'radix-dialog.js'), formats: ['iife'], name: 'x' } },
  });
  page.site.route('/radix.js', (_, response) => response.end(output[0].code));
});

const NOTE = '<input aria-label=Note>';
const inShadow = (mode) => `<div id=app></div><script>{
  const root = appRoot = app.attachShadow({ mode: '${mode}' });
  root.innerHTML = '<button>Order</button><dialog style="margin: 20px">${NOTE}</dialog>';
  root.firstChild.onclick = () => root.lastChild.showModal();
  isOpen = () => root.lastChild.open }</script>`;
const MODALS = {
  'focus-trap': `<script src=/vendor/tabbable/dist/index.umd.js></script><script src=/vendor/focus-trap/dist/focus-trap.umd.js></script>
    <button onclick="box.hidden = false; trap.activate()">Order</button><div id=box hidden>${NOTE}</div>
    <script>trap = focusTrap.createFocusTrap(box); isOpen = () => trap.active</script>`,
  Radix: '<div id=app></div><script src=/radix.js></script>',
  'a dialog in an open shadow root': inShadow('open'),
  'a dialog in a closed shadow root': inShadow('closed'),
  'two dialogs, the upper one first in the document': `<button onclick="low.showModal(); high.showModal()">Order</button>
    <dialog id=high style="margin: 20px">${NOTE}</dialog><dialog id=low>Below</dialog><script>isOpen = () => high.open</script>`,
  'a trap that makes all else inert and answers every blur': `<button onclick="start()">Order</button><div id=box hidden>${NOTE}</div>
    <script>function start() {
      box.hidden = false; box.firstChild.focus();
      for (const each of document.querySelectorAll('html > :not(body), body > :not(#box)')) each.inert = true;
      box.addEventListener('blur', ({ target }) => setTimeout(() => target.focus()), true);
    } isOpen = () => !box.hidden</script>`,
};

test.each(Object.keys(MODALS))('typing arrives and Stop stops under %s', async (name) => {
  const model = await page.startModel([
    (turn) => act({ do: 'click', uid: turn.uid('Order') }),
    { call: ['ask_user', { question: 'Which size?' }] },
    (turn) => act({ do: 'fill', uid: turn.uid('Note'), value: turn.latest }),
    never,
    never,
  ]);
  await page.go(page.site.page(tagFor(model) + MODALS[name]));
  await page.say('Order one');
  await eventually(page.read).toContain('Which size?');
  await page.clickOn(page.inPanel('.composer textarea'));
  for (const key of 'XL') await page.press(key);
  await page.press('Enter');
  await eventually(() => model.requests[3]?.latest).toMatch(/Note = XL/);
  await page.button('Stop');
  await eventually(page.read).toContain('Stopped');
  await page.say('Again');
  await eventually(() => model.requests.length).toBe(5);
  await page.press('Escape');
  await eventually(page.read).toMatch(/Stopped.*Stopped/s);
  expect([await page.evaluate('isOpen()'), page.faults]).toEqual([true, []]);
});

test('a field hears that it lost the focus once the user goes on from the panel to another', async () => {
  await page.open('<input id=a onblur="blurs++"><input id=b><script>blurs = 0</script>', '{ panel: { open: true } }');
  for (const [next, blurs] of [
    ['#a', 0],
    ['#b', 1],
  ]) {
    await page.click('#a');
    await page.clickOn(page.inPanel('.composer textarea'));
    await page.click(next);
    expect(await page.evaluate('blurs')).toBe(blurs);
  }
});

test.each([
  ['is wider than the screen', '<meta name=viewport content="width=device-width, initial-scale=1">'],
  ['has no viewport of its own', ''],
])('is on screen and full size on a phone whose page %s', async (_, head) => {
  const phone = { width: 360, height: 640, deviceScaleFactor: 1, mobile: true };
  await page.send('Emulation.setDeviceMetricsOverride', phone);
  onTestFinished(() => page.send('Emulation.clearDeviceMetricsOverride'));
  await page.open(`${head}<div style="width: 900px; height: 3000px">Wide<p id=far align=right><b>Far</b></div>`, '{}');
  const onScreen = (selector) => () =>
    page.evaluate(`{ const { left, right, bottom } = ${page.inPanel(selector)}.getBoundingClientRect();
      const { offsetLeft, offsetTop, scale } = visualViewport;
      [left - offsetLeft, right - offsetLeft, bottom - offsetTop].map((each) => Math.abs(Math.round(each * scale))) }`);
  await eventually(onScreen('.launcher')).toEqual([296, 348, 628]);
  await page.evaluate('agent.panel.show()');
  await eventually(onScreen('.window')).toEqual([0, 360, 640]);
  await page.send('Emulation.setPageScaleFactor', { pageScaleFactor: 1.5 });
  await page.evaluate('far.firstChild.scrollIntoView()');
  await eventually(() => page.evaluate('visualViewport.offsetLeft')).toBeGreaterThan(0);
  await eventually(onScreen('.window')).toEqual([0, 360, 640]);
});

test("the site's rules for backdrops and popovers change nothing", async () => {
  const style = `<style>::backdrop { background: #000c !important } html:has(:popover-open) { background: red }</style>`;
  const corner = async () =>
    (await page.send('Page.captureScreenshot', { clip: { x: 0, y: 0, width: 60, height: 60, scale: 1 } })).data;
  await page.go(page.site.page(`${style}Shop${SCRIPT}`));
  const before = await corner();
  await page.evaluate('new Pagehand().panel.show()');
  await eventually(page.read).toContain('What can I do');
  expect(await corner()).toBe(before);
});
