// Seeded pages whose action has its outcome some asynchronous hops later, and the check that replies tell the truth of them.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { WebSocketServer } from 'ws';

const OUTCOME = 'Card declined';

/** Each is the body of `(next, ms) => …`, with what it needs to have been set up before. */
const HOPS = {
  timer: ['setTimeout(next, ms)'],
  debounce: ['setTimeout(next, 1300 + ms)'],
  interval: ['let n = 0; const id = setInterval(() => { if (++n === 3) { clearInterval(id); next() } }, ms / 3)'],
  paint: ['requestAnimationFrame(() => requestIdleCallback(next, { timeout: ms }))'],
  promises: ['(async () => { for (let n = 0; n < 100; n++) await null; next() })()'],
  scheduler: ['const { port1, port2 } = new MessageChannel(); port1.onmessage = next; port2.postMessage(null)'],
  observer: [
    "const node = new Text(); new MutationObserver(next).observe(node, { characterData: true }); node.data = 'x'",
  ],
  fetch: ["fetch('/api?ms=' + ms, { method: 'POST', body: 'mutation' }).then((answer) => answer.text()).then(next)"],
  xhr: ["const xhr = new XMLHttpRequest(); xhr.open('GET', '/item?ms=' + ms); xhr.onload = next; xhr.send()"],
  reader: [
    "fetch('/stream?ms=' + ms).then(async ({ body }) => { for (const each = body.getReader(); !(await each.read()).done; ); next() })",
  ],
  pipe: ["fetch('/stream?ms=' + ms).then(({ body }) => body.pipeTo(new WritableStream())).then(next)"],
  events: [
    "const source = new EventSource('/stream?ms=' + ms); source.onmessage = ({ data }) => { if (data === 'end') { source.close(); next() } }",
  ],
  socket: [
    "orders.onmessage = next; orders.send('order ' + ms)",
    "const orders = new WebSocket('ws://' + location.host); ready.push(new Promise((open) => orders.onopen = open))",
  ],
  worker: [
    'solver.onmessage = next; solver.postMessage({ ms })',
    "const solver = new Worker(URL.createObjectURL(new Blob(['onmessage = ({ data }) => setTimeout(() => postMessage(data), data.ms)'])))",
  ],
  frame: [
    "onmessage = next; frames[0].postMessage({ ms }, '*')",
    "const helper = Object.assign(document.createElement('iframe'), { hidden: true, src: '//localhost:' + location.port + '/frame' }); document.body.append(helper)",
  ],
  storage: [
    `const opening = indexedDB.open('db' + Math.random()); opening.onupgradeneeded = () => opening.result.createObjectStore('notes');
     opening.onsuccess = () => { const writing = opening.result.transaction('notes', 'readwrite'); writing.objectStore('notes').put(1, 1); writing.oncomplete = next }`,
  ],
  crypto: [
    `crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits'])
      .then((key) => crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-256', salt: new Uint8Array(8), iterations: ms * 300 }, key, 256)).then(next)`,
  ],
  file: ["const reader = new FileReader(); reader.onload = next; reader.readAsText(new Blob(['x'.repeat(ms * 999)]))"],
  script: [
    "document.head.append(Object.assign(document.createElement('script'), { src: '/item?ms=' + ms + '&' + Math.random(), onload: next }))",
  ],
};

const WRAPPERS = {
  none: '',
  zone: '<script src="/zone.js"></script>',
  reporter: `<script>for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame', 'fetch']) { const own = window[name];
    window[name] = (first, ...rest) => own(typeof first === 'function' ? function () { try { return first.apply(this, arguments) } catch (error) { throw error } } : first, ...rest) }</script>`,
};

const NOISE = {
  clock: '(function tick() { clock.textContent = new Date().toLocaleTimeString(); setTimeout(tick, 300) })()',
  poll: "setInterval(() => fetch('/api?ms=100', { method: 'POST', body: 'query' }), 400)",
  failing: "setInterval(() => fetch('/unread'), 300)",
  heartbeat:
    "const pulse = new WebSocket('ws://' + location.host); pulse.onopen = () => setInterval(() => pulse.send('ping'), 250)",
  // In the back/forward cache an open stream would keep one of the six connections that a host gets.
  rates: `const rates = new EventSource('/rates'); onpagehide = () => rates.close();
    rates.onmessage = ({ data }) => requestAnimationFrame(() => { rate.textContent = data })`,
  drawing: '(function draw() { rate.style.opacity = 0.9 + Math.random() / 10; requestAnimationFrame(draw) })()',
  analytics:
    "for (const type of ['click', 'keydown']) addEventListener(type, () => fetch('//localhost:' + location.port + '/collect', { method: 'POST', mode: 'no-cors' }))",
};

const TRIGGERS = {
  click: ['pay.onclick = start', (uid) => ({ do: 'click', uid: uid('Pay') })],
  key: [
    "note.onkeydown = ({ key }) => key === 'Enter' && start()",
    (uid) => ({ do: 'press', uid: uid('Note'), value: 'Enter' }),
  ],
  typing: [
    "note.oninput = () => note.value === 'ok' && start()",
    (uid) => ({ do: 'type', uid: uid('Note'), value: 'ok' }),
  ],
};

/** What the page does at the end, and what a reply must then hold. */
const OUTCOMES = {
  text: [`result.textContent = '${OUTCOME}'`, new RegExp(OUTCOME)],
  toast: [
    `result.innerHTML = '<div>${OUTCOME}</div>'; setTimeout(() => result.replaceChildren(), 600)`,
    new RegExp(OUTCOME),
  ],
  failure: ["fetch('/pay', { method: 'POST' })", /POST \/pay, 500/],
  throw: ["setTimeout(() => { throw new Error('No basket') })", /No basket/],
  nothing: ['', undefined],
};

const fileAt = (path) => readFileSync(new URL(`../../${path}`, import.meta.url));
const keyOf = (table) => fc.constantFrom(...Object.keys(table));

/** `count` descriptions of pages. One in six has noise alone. */
export function samplePages(seed, count, without = []) {
  const hop = fc.tuple(
    keyOf(HOPS).filter((name) => !without.includes(name)),
    fc.constantFrom(30, 150, 400, 700),
  );
  const common = {
    trigger: keyOf(TRIGGERS),
    wrapper: keyOf(WRAPPERS),
    noise: fc.subarray(Object.keys(NOISE), { maxLength: 4 }),
  };
  const working = fc.record({
    ...common,
    hops: fc.array(hop, { minLength: 1, maxLength: 4 }),
    outcome: keyOf(OUTCOMES),
  });
  const idle = fc.record({ ...common, hops: fc.constant([]), outcome: fc.constant('nothing') });
  return fc.sample(fc.oneof({ arbitrary: working, weight: 5 }, { arbitrary: idle, weight: 1 }), {
    seed,
    numRuns: count,
    unbiased: true,
  });
}

function markupOf({ trigger, wrapper, noise, hops, outcome }) {
  const setUp = new Set(hops.flatMap(([name]) => HOPS[name][1] ?? []));
  const chain = hops.reduceRight(
    (next, [name, ms]) => `((next, ms) => { ${HOPS[name][0]} })(() => { ${next} }, ${ms})`,
    OUTCOMES[outcome][0],
  );
  return `${WRAPPERS[wrapper]}<h1>Checkout</h1><p id=clock></p><p id=rate></p>
    <p><label>Note <input id=note></label><p><button id=pay>Pay</button><div id=result></div>
    <script>const ready = []; ${[...setUp, ...noise.map((name) => NOISE[name])].join(';\n')};
    const start = () => { Promise.all(ready).then(() => { ${chain} }) }; ${TRIGGERS[trigger][0]}</script>`;
}

/** Serves the pages on loopback. `addressOf` gives the address of one, with some markup `first`. */
export async function servePages() {
  const pages = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://site');
    const ms = Number(searchParams.get('ms'));
    const send = (type, body) => response.writeHead(200, { 'content-type': type }).end(body);
    if (pathname === '/') return send('text/html', pages[searchParams.get('page')]);
    if (pathname === '/frame')
      return send(
        'text/html',
        "<script>onmessage = ({ data }) => setTimeout(() => parent.postMessage(data, '*'), data.ms)</script>",
      );
    if (pathname === '/zone.js') return send('text/javascript', fileAt('node_modules/zone.js/bundles/zone.umd.js'));
    if (pathname === '/pagehand.js') return send('text/javascript', fileAt('dist/pagehand.iife.js'));
    if (pathname === '/api' || pathname === '/item') return send('text/javascript', await sleep(ms, '0'));
    if (pathname === '/collect') await sleep(4000, 0, { ref: false });
    if (pathname !== '/stream' && pathname !== '/rates') return response.writeHead(500).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (let n = 0; !response.destroyed && (n < 4 || pathname === '/rates'); n++)
      response.write(await sleep(ms / 2 || 200, `data: ${n}\n\n`));
    response.end('data: end\n\n');
  }).listen(0, '127.0.0.1');
  const sockets = new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', async (text) => socket.send(await sleep(Number(/\d+/.exec(text)), `re ${text}`))),
  );
  await once(server, 'listening');
  return {
    addressOf: (page, first = '') =>
      `http://127.0.0.1:${server.address().port}/?page=${pages.push(`<!doctype html>${first}${markupOf(page)}`) - 1}`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Acts on the open page, and waits for as long as the replies say to. Gives what they said that is false, if anything. */
export async function falsehoodOn(page, tools) {
  const { text: snapshot } = await tools.call('take_snapshot', {});
  const uid = (name) => Number(new RegExp(`\\[(\\d+):\\w+ ${name}`).exec(snapshot)[1]);
  const act = async (action) => (await tools.call('act', { actions: [action] })).text;
  const replies = [await act(TRIGGERS[page.trigger][1](uid))];
  const isLoading = () => replies.at(-1).includes('still loading');
  if (!page.hops.length && isLoading()) return `Noise alone is "still loading":\n${replies[0]}`;
  while (isLoading() && replies.length < 5) replies.push(await act({ do: 'wait' }));
  const [said, wanted] = [replies.join('\n'), OUTCOMES[page.outcome][1]];
  if (wanted && !wanted.test(said)) return `The outcome is missing:\n${said}`;
  if (isLoading()) return `It never comes to rest:\n${said}`;
  const invented = /unread|collect|opacity|Did not/.test(said) || (!wanted && /failed|Uncaught|gone again/.test(said));
  return invented ? `It tells of what the action did not do:\n${said}` : undefined;
}
