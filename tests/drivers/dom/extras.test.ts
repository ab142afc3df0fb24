// What the script tag loads on first use: extraction and text recognition.
import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { range, tableOf } from '../../support/extraction';
import { SCRIPT, useVisitor } from '../../support/in-page';
import { startVisionModel } from '../../support/vision';

const page = useVisitor();
const eyes = await startVisionModel();
const code = readFileSync('tests/fixtures/images/code.png');
const serveImage = (path, headers) =>
  page.site.route(path, (_, response) => response.writeHead(200, headers).end(code));
const look = async () => page.call('recognize_image', { uid: await page.tools.uid('Offer') });
afterAll(() => eyes.close());

function openUnder(policy, html) {
  page.site.route('/start.js', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end('agent = new Pagehand({ panel: false })'),
  );
  const headers = { 'content-type': 'text/html', 'content-security-policy': policy };
  const body = `<!doctype html>${html}${SCRIPT}<script src=/start.js></script>`;
  return page.go(page.site.route('/strict', (_, response) => response.writeHead(200, headers).end(body)));
}
const STRICT = "default-src 'self'; require-trusted-types-for 'script'";

test('extraction and the panel work where an element is named createElement', async () => {
  await page.open(`<form name=createElement></form>${tableOf(range(3))}`, '{}');
  expect((await page.call('extract')).text).toContain('3 rows');
});

test('a table, an article and an image are read under a strict policy, with no violation', async () => {
  await openUnder(
    `${STRICT}; script-src 'self' 'wasm-unsafe-eval'`,
    `${tableOf(range(3))}<img alt=Offer src="${serveImage('/code.png')}">`,
  );
  expect(await page.tools.ok('extract')).toContain('Order 3|9');
  expect(await page.tools.ok('extract', { format: 'markdown' })).toContain('| Order 3 | 9 |');
  expect((await look()).text).toContain('KX7P42');
  expect(page.faults).toEqual([]);
});

test('a policy that forbids WebAssembly is named as the cause', async () => {
  await openUnder(STRICT, `<img alt=Offer src="${serveImage('/code.png')}">`);
  expect(await look()).toMatchObject({ isError: true, text: expect.stringContaining('wasm-unsafe-eval') });
});

test("another origin's image is read if its server allows it, and is an error if not", async () => {
  const foreign = (...route) =>
    `<img alt=Offer src="${serveImage(...route).replace(page.site.origin, page.site.other)}">`;
  await page.open(foreign('/open.png', { 'access-control-allow-origin': '*' }));
  expect((await look()).text).toContain('KX7P42');
  await page.open(foreign('/closed.png'));
  expect(await look()).toMatchObject({ isError: true, text: expect.stringContaining('extension') });
});

test('a vision model is sent the bytes', async () => {
  const options = JSON.stringify({ panel: false, visionModel: { model: 'eyes', baseURL: eyes.baseURL } });
  await page.open(`<img alt=Offer src="${serveImage('/code.png')}">`, options);
  expect((await look()).text).toContain('A red bicycle.');
  expect(eyes.sent).toMatchObject([{ mediaType: 'image/png' }]);
});

test('next turns the pages of an application', async () => {
  await page.open(`<div id=view>${tableOf(range(3))}</div>
    <button onclick='view.innerHTML = ${JSON.stringify(tableOf(range(3, 4)))}; this.disabled = true'>Next</button>`);
  expect(await page.tools.ok('extract', { next: true })).toMatch(/^Extracted 6 rows from 2 pages\. Reached the end/);
});

test('next does not follow a link that would unload the script, and keeps its rows', async () => {
  await page.open(`${tableOf(range(3))}<a href="${page.site.page(tableOf(range(3, 4)))}">Next</a>`);
  expect(await page.tools.ok('extract', { next: true })).toMatch(
    /^Extracted 3 rows, incomplete\. Stopped before the end.*page script/,
  );
});
