import { expect, test } from 'vitest';
import { useLibrary } from '../support/library';

const stage = useLibrary([], { blank: false });
const status = (code) => (_, response) => response.writeHead(code).end();

async function open(html) {
  const user = stage.start();
  await user.ok('navigate', { url: stage.site.page(`${html}<p id=out></p>`) });
  return user;
}

/** A route that answers only when the test says so. */
function held(path) {
  const asked = new Promise((resolve) => stage.site.route(path, (_, response) => resolve(response)));
  return async (code, body) => (await asked).writeHead(code).end(body);
}

test('tells of a failed request, an uncaught error and a message that went, but not of a 204', async () => {
  stage.site.route('/save', status(500));
  stage.site.route('/star', status(204));
  const user =
    await open(`<button onclick="fetch('/star', { method: 'PUT' }); fetch('/save?token=abc', { method: 'POST' });
    out.textContent = 'Card [1] declined'; setTimeout(() => { out.textContent = ''; null.total }, 500)">Pay</button>`);
  const { text, outcomes } = await user.attempt('click', 'Pay');
  expect(outcomes[0].evidence).toMatchObject({
    requests: [
      { method: 'PUT', path: '/star', status: 204 },
      { method: 'POST', path: '/save', status: 500 },
    ],
    messages: ['Card [1] declined'],
    errors: [expect.stringContaining('TypeError')],
  });
  expect(text).toContain('Request failed: POST /save, 500.');
  expect(text).toContain('<page messages>\nCard \\[1\\] declined');
  expect(text).not.toMatch(/star|abc|Nothing changed/);
});

test.each([
  ['a popover', 'tip.showPopover(); setTimeout(() => tip.hidePopover(), 600)'],
  [
    'a new shadow root',
    `const host = document.body.appendChild(document.createElement('div'));
    host.attachShadow({ mode: 'open' }).innerHTML = '<style>b { color: red }</style><b>Sold out</b>'; setTimeout(() => host.remove(), 600)`,
  ],
])('tells of a message that came and went in %s', async (_, script) => {
  const user = await open(`<button onclick="${script}">Add</button><p id=tip popover=manual>Sold <i>out</i></p>`);
  expect(await user.act('click', 'Add')).toContain('<page messages>\nSold out\n');
});

test('does not hold a new page back for an ornament that goes on', async () => {
  const user = stage.start();
  const url = stage.site.page(`<p>Stock</p><svg id=icon width=9 height=9></svg>
    <script>(function pulse() { icon.animate({ scale: [1, 2] }, 1400).onfinish = pulse })()</script>`);
  await user.ok('navigate', { url });
  expect(await stage.evaluate('icon.getAnimations().length')).toBe(1);
  expect(user.replies.at(-1)).not.toContain('still loading');
});

test('names a long animation until the page has answered, and wait follows it', async () => {
  const user = await open(`<hr id=bar><button onclick="const fill = bar.animate({ scale: [0, 1] }, 5500);
    fill.onfinish = () => out.textContent = 'Drawn: 7'">Draw</button>
    <button onclick="bar.animate({ scale: [1, 0] }, 5500); out.textContent = 'Saved'">Save</button>`);
  expect(await user.act('click', 'Draw')).toContain('still loading: an animation');
  expect(await user.act('wait')).toContain('Drawn: 7');
  expect(await user.act('click', 'Save')).not.toContain('still loading');
});

test("takes a worker's first answer for a receipt while the page says that it is busy", async () => {
  const worker = 'onmessage = () => { postMessage(`Queued…`); setTimeout(postMessage, 4000, `Refused`) }';
  const user = await open(`<button onclick="worker.postMessage(1)">Order</button><script>
    const worker = new Worker(URL.createObjectURL(new Blob(['${worker}']))); worker.onmessage = ({ data }) => out.textContent = data</script>`);
  expect(await user.act('click', 'Order')).toContain('still loading');
  expect(await user.act('wait')).toContain('Refused');
});

test('tells of an answer that broke off', async () => {
  let cut;
  stage.site.route('/answer', (_, response) => {
    response.writeHead(200, { 'content-type': 'application/json' }).write('The sum is');
    cut = () => response.destroy();
  });
  const user = await open(`<button onclick="fetch('/answer').then(({ body }) =>
    body.pipeTo(new WritableStream({ write() { out.append('Begun') } }))).catch(() => {})">Ask</button>`);
  expect(await user.act('click', 'Ask')).toContain('still loading');
  cut();
  expect(await user.act('wait')).toContain('Request failed: GET /answer');
});

test('a list of choices that opens and closes is not a message that went', async () => {
  const user =
    await open(`<button onclick="sizes.hidden = false; setTimeout(() => sizes.hidden = true, 400)">Size</button>
    <ul id=sizes role=listbox hidden><li role=option>Small<li role=option>Large</ul>`);
  expect(await user.act('click', 'Size')).not.toContain('Small');
});

test('keeps naming a write through later actions, and wait gives its answer', async () => {
  const answer = held('/slow-pay');
  const user = await open(`<button onclick="fetch('/slow-pay', { method: 'POST' })">Pay</button><button>Idle</button>`);
  expect(await user.act('click', 'Pay')).toMatch(/still loading: POST \/slow-pay, \d s/);
  expect((await user.attempt('click', 'Idle')).pending).toMatchObject([{ what: 'POST /slow-pay' }]);
  await answer(402);
  expect(await user.act('wait')).toMatch(/at rest.*POST \/slow-pay, 402/s);
});

test("gives a form's post with its own status, and a page that is an error", async () => {
  stage.site.route('/order', (_, response) => response.writeHead(303, { location: '/gone' }).end());
  stage.site.route('/gone', (_, response) =>
    response.writeHead(404, { 'content-type': 'text/html' }).end('No such order'),
  );
  const user = await open('<form method=post action=/order><button>Order</button></form>');
  expect((await user.attempt('click', 'Order')).outcomes[0].evidence.requests).toEqual([
    { method: 'POST', path: '/order', status: 303 },
    { method: 'GET', path: '/gone', status: 404 },
  ]);
});

test('sees the requests of a worker', async () => {
  stage.site.route('/sync', status(503));
  stage.site.route('/sync.js', (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end(
        "onmessage = () => fetch('/sync', { method: 'POST' }).then(() => postMessage('over')); postMessage('ready')",
      ),
  );
  const user = await open(`<button onclick="worker.postMessage('go')">Sync</button>
    <script>worker = new Worker('/sync.js'); worker.onmessage = ({ data }) => out.textContent = data</script>`);
  await user.act('wait', undefined, 'ready');
  expect(await user.act('click', 'Sync')).toContain('POST /sync, 503');
});

test('expects the answer to an accepted write on a stream that was open before', async () => {
  let stream;
  stage.site.route('/pushes', (_, response) => {
    stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
    stream.write(':\n\n');
  });
  stage.site.route('/job', status(202));
  const user =
    await open(`<button onclick="fetch('/job', { method: 'POST' }).then(() => out.textContent = 'Queued')">Run</button>
    <script>new EventSource('/pushes').onmessage = ({ data }) => out.textContent = data</script>`);
  expect(await user.act('click', 'Run')).toContain('still loading');
  stream.write('data: Out of quota\n\n');
  expect(await user.act('wait')).toContain('Out of quota');
});

test('names a long timer while the page says that it is busy, and not one that hides a toast', async () => {
  const later = (now, then) => `const p = out.appendChild(document.createElement('p'));
    p.textContent = '${now}'; setTimeout(() => p.textContent = '${then}', 4000)`;
  const user = await open(
    `<button onclick="${later('Saved', '')}">Save</button><button onclick="${later('Wird gesendet…', 'Abgelehnt')}">Send</button>`,
  );
  expect(await user.act('click', 'Save')).not.toContain('still loading');
  expect(await user.act('click', 'Send')).toContain('still loading: a timer');
});

test('does not blame an action for analytics, or for a poll that fails', async () => {
  stage.site.route('/unread', status(503));
  stage.site.route('/profile', status(200));
  const user = await open(`<button onclick="fetch('http://stats.invalid/collect', { method: 'POST' });
    fetch('/profile', { method: 'POST' }).then(() => fetch('/slow?ms=300')).then(() => out.textContent = 'Updated')">Save</button>
    <script>setInterval(() => fetch('/unread'), 100)</script>`);
  expect(await user.act('click', 'Save')).toMatch(/^Clicked \[\d+:button Save\]\.\n<page changes>\n\+ Updated/);
});

test('takes a clock that a render sets again for the same clock', async () => {
  const user =
    await open(`<button onclick="out.textContent = 'Open'; draw()">Hours</button><p id=clock></p><script>let timer, n = 0;
    function draw() { clearTimeout(timer); clock.textContent = 'Tick ' + n; timer = setTimeout(() => { n++; draw() }, 200 + Math.random() * 99) } draw()</script>`);
  await expect.poll(() => stage.evaluate('n'), { timeout: 10_000 }).toBeGreaterThan(2);
  expect(await user.act('click', 'Hours')).not.toContain('still loading');
});

test('does not name a clock that a change of view sets again, or a new one that does nothing', async () => {
  const user =
    await open(`<button onclick="clearInterval(clock); setTimeout(start, 100); out.textContent = 'Orders'">Orders</button>
    <button onclick="setInterval(() => idle++, 900); out.textContent = 'Stock'">Stock</button><p id=time></p>
    <script>let clock, idle = 0; function start() { clock = setInterval(() => time.textContent = Date.now(), 300) } start()</script>`);
  expect(await user.act('click', 'Orders')).not.toContain('still loading');
  expect(await user.act('click', 'Stock')).not.toContain('still loading');
});

test('follows a route that navigate reaches without a new document', async () => {
  const user = stage.start();
  const url = stage.site.page(`<p id=out></p><script>onhashchange = async () => {
    await fetch('/slow?ms=400'); out.textContent = 'Folder ' + location.hash }</script>`);
  await user.ok('navigate', { url });
  expect(await user.ok('navigate', { url: `${url}#sent` })).toContain('Folder #sent');
  await user.ok('navigate', { url: `${url}#spam` });
  expect(await user.ok('navigate', { url: 'back' })).toContain('Folder #sent');
});

test.each([
  ['a tag', {}, '<meta http-equiv=refresh content="3; url=/next">'],
  ['a header', { refresh: '3; url=/next' }, ''],
])('does not call a page at rest that %s is about to replace', async (_, headers, html) => {
  stage.site.page('Three orders', '/next');
  const url = stage.site.route('/signing-in', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(`${html}Signing in`),
  );
  const user = stage.start();
  const replies = [await user.ok('navigate', { url }), await user.act('wait')];
  expect(replies.join()).toContain('Three orders');
});

test('follows a stream that is read beside a request of analytics', async () => {
  stage.site.route('/reply', (_, response) => {
    response.write('one');
    setTimeout(() => response.end('two'), 300);
  });
  const user = await open(`<button onclick="fetch('/reply').then(async ({ body }) => {
    for (const reader = body.getReader(); !(await reader.read()).done; ); out.textContent = 'All here' });
    fetch('/collect', { mode: 'no-cors' })">Ask</button>`);
  expect(await user.act('click', 'Ask')).toContain('All here');
});

test.each([0, 600])("follows what another site's frame sets going after %i ms of work", async (ms) => {
  const helper = stage.site.page(`<script>onmessage = () => setTimeout(() => {
    for (const end = Date.now() + ${ms}; Date.now() < end; ); parent.postMessage('signed', '*') })</script>`);
  const user = await open(`<iframe hidden src="${helper.replace('127.0.0.1', 'localhost')}"></iframe>
    <button onclick="requestAnimationFrame(() => frames[0].postMessage('sign', '*'))">Sign</button>
    <script>onmessage = () => setTimeout(() => { out.textContent = 'Signature refused' }, 300)</script>`);
  const reply = await user.act('click', 'Sign');
  expect(reply.includes('still loading') ? await user.act('wait') : reply).toContain('Signature refused');
});
