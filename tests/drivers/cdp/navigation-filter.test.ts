import { expect, test, vi } from 'vitest';
import { useLibrary } from '../../support/library';

const stage = useLibrary();
const rules = { blockedSites: ['localhost'] };
const answer = (type, body, headers) => (_, response) =>
  response.writeHead(200, { 'content-type': type, ...headers }).end(body);

/** Visits a page, with no rules, that leaves a service worker behind. */
async function installWorker(origin, onFetch) {
  stage.site.route(
    '/worker.js',
    answer('text/javascript', `oninstall = () => skipWaiting(); onfetch = (event) => { ${onFetch} }`),
  );
  const user = stage.start();
  await user.ok('navigate', { url: stage.site.page('Installing').replace(stage.site.origin, origin) });
  await stage.evaluate(`navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready)`);
  await user.ok('navigate', { url: 'about:blank' });
  await user.pagehand.close();
}

test('a blocked site is not fetched ahead of time, and a click on its link is then stopped', async () => {
  const away = stage.foreign.page('Private');
  const hop = stage.site.route('/hop', (_, response) => response.writeHead(302, { location: `${away}?hop` }).end());
  const naming = (kind, url) => JSON.stringify({ [kind]: [{ urls: [url] }] });
  stage.site.route('/rules.json', answer('application/speculationrules+json', naming('prefetch', `${away}?header`)));
  const page = `<a href="${away}">Bank</a><link rel=prefetch href="${away}?link">
    <script type=speculationrules>${naming('prefetch', away)}</script>
    <script type=speculationrules>${naming('prerender', hop)}</script>
    <button onclick="add()">Add</button><script>const add = () => document.head.append(Object.assign(
      document.createElement('script'), { type: 'speculationrules', text: '${naming('prefetch', `${away}?late`)}' }))</script>`;
  const url = stage.site.route('/shop', answer('text/html', page, { 'speculation-rules': '"/rules.json"' }));

  const user = stage.start({ rules });
  expect(await user.ok('navigate', { url })).not.toContain('Stopped');
  await user.act('click', 'Add');
  await user.refused('forbidden', 'has blocked', 'click', 'Bank');
  await user.pagehand.close();
  expect(stage.foreign.hits).toEqual([]);

  // With no rules the same page does reach it.
  await stage.start().ok('navigate', { url });
  await vi.waitUntil(() => stage.foreign.hits.length > 1, 20_000);
});

test("an allowed site's service worker goes on serving it", async () => {
  const served = `new Response('From the worker', { headers: { 'content-type': 'text/html' } })`;
  await installWorker(stage.site.origin, `if (event.request.url.endsWith('/offline')) event.respondWith(${served})`);
  const user = stage.start({ rules });
  expect(await user.ok('navigate', { url: `${stage.site.origin}/offline` })).toContain('From the worker');
});

test("a blocked site's service worker gets no form, frame, redirect or popup", async () => {
  await installWorker(stage.site.other, 'event.respondWith(fetch(event.request))');
  const hits = [];
  stage.site.route('/transfer', (request, response) => response.end(`${hits.push(request.url)}`));
  const away = `${stage.site.other}/transfer`;
  const hop = stage.site.route('/hop', (_, response) => response.writeHead(302, { location: `${away}?hop` }).end());
  const url = stage.site.page(`<form method=post action="${away}?form"><button>Form</button></form>
    <a href="${hop}">Link</a><iframe src="${away}?frame"></iframe><a target=_blank href="${away}?blank">Blank</a>
    <button onclick="window.open('${away}?popup')">Popup</button>`);
  const user = stage.start({ rules });
  for (const name of ['Form', 'Link', 'Blank', 'Popup']) {
    await user.ok('navigate', { url });
    await user.refused('forbidden', 'has blocked', 'click', name);
  }
  expect(hits).toEqual([]);
});
