// What a reply waits for in an application that talks to its server or its worker all the time.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import { useVisitor } from '../support/in-page';
import { useStage } from '../support/stage';

const stage = useStage();

/** Opens a page whose `socket` shows each message in `out`, and gives the server's end. */
async function connect(html: string): Promise<WebSocket> {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const connected = once(server, 'connection');
  await stage.open(`${html}<p id=out></p><script>heard = 0;
    socket = new WebSocket('ws://127.0.0.1:${(server.address() as AddressInfo).port}'); socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }) => {
      const text = data.byteLength ? new TextDecoder().decode(data) : data;
      heard++; if (text !== 'tick') out.textContent = text;
    }</script>`);
  const [client] = await connected;
  onTestFinished(() => {
    client.terminate();
    server.close();
  });
  return client;
}

const heard = (count: number) => expect.poll(() => stage.evaluate('heard'), { timeout: 20_000 }).toBeGreaterThan(count);
const SEND = `<button onclick="socket.send('go')">Run</button>`;

test('takes a prompt binary message for the answer, though a keep-alive looked the same', async () => {
  const client = await connect(SEND);
  client.send(Buffer.from('tick'));
  await heard(0);
  client.on('message', () => client.send(Buffer.from('Done')));
  const reply = await stage.act('click', 'Run');
  expect(reply).toContain('+ Done');
  expect(reply).not.toContain('still loading');
});

test('takes what a binary answer shows for the answer, and one that shows nothing for a doubt', async () => {
  const client = await connect(`${SEND}<button onclick="socket.send('quiet')">Queue</button>`);
  client.send(Buffer.from('tick'));
  await heard(0);
  client.on('message', async (sent) => {
    if (String(sent) === 'quiet') return client.send(Buffer.from('tick'));
    client.send(Buffer.from('Done'));
    // Acknowledgements, which go on for longer than a reply waits.
    for (let n = 0; n < 12; n++) await sleep(300).then(() => client.send(Buffer.from('tick')));
  });
  expect(await stage.act('click', 'Queue')).toContain("still loading: a server's answer");
  expect(await stage.act('click', 'Run')).not.toContain('still loading');
});

test('does not take a binary feed for the answer', async () => {
  const client = await connect(SEND);
  const feed = setInterval(() => client.send(Buffer.from('tick')), 100);
  onTestFinished(() => clearInterval(feed));
  await heard(20);
  client.on('message', () => setTimeout(() => clearInterval(feed), 300));
  expect(await stage.act('click', 'Run')).toContain("still loading: a server's answer");
});

test('does not take a binary keep-alive that was due for the answer', async () => {
  const client = await connect(SEND);
  const feed = setInterval(() => client.send(Buffer.from('tick')), 4000);
  onTestFinished(() => clearInterval(feed));
  await heard(1);
  await sleep(3100);
  expect(await stage.act('click', 'Run')).toContain("still loading: a server's answer");
});

test("takes a worker's prompt binary message for the answer", async () => {
  await stage.open(`<button onclick="worker.postMessage('go')">Run</button><p id=out></p><script>heard = 0;
    worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => postMessage(new ArrayBuffer(1))'])));
    worker.onmessage = () => { out.textContent = 'Answer ' + ++heard; if (heard < 3) worker.postMessage('go') };
    worker.postMessage('go')</script>`);
  await heard(2);
  const reply = await stage.act('click', 'Run');
  expect(reply).toContain('+ Answer 4');
  expect(reply).not.toContain('still loading');
});

test('does not take the echo of one input for a late answer to the one before', async () => {
  const client = await connect(`<button onmousedown="socket.send('down')" onmouseup="socket.send('up')">Talk</button>`);
  client.on('message', (sent) => client.send(`Echo ${sent}`));
  const reply = await stage.act('click', 'Talk', undefined, { hold: 2000 });
  expect(reply).toContain('+ Echo up');
  expect(reply).not.toContain('still loading');
});

test('waits out the last pause of an answer that comes in parts', async () => {
  await stage.open(`<button onclick="worker.postMessage('go')">Run</button><p id=out></p><script>
    const code = "onmessage = () => { postMessage('Started'); setTimeout(() => postMessage('Done'), 250) }; postMessage('Ready')";
    worker = new Worker(URL.createObjectURL(new Blob([code]))); worker.onmessage = ({ data }) => out.textContent = data</script>`);
  await stage.act('wait', undefined, 'Ready');
  expect(await stage.act('click', 'Run')).not.toContain('still loading');
});

test.each([
  ['went back to nothing', 'aria-valuenow=100', 0],
  ['got its first value', '', 30],
])('names an answered message until a progress bar that %s is full', async (_, before, value) => {
  const client = await connect(`<button onclick="socket.send('go'); bar.ariaValueNow = ${value}">Run</button>
    <div id=bar role=progressbar aria-label=Kernel ${before} style="height:9px"></div>`);
  client.on('message', () => client.send('Started'));
  expect(await stage.act('click', 'Run')).toContain("still loading: a server's answer");
  client.send('Done');
  await stage.evaluate('bar.ariaValueNow = 100');
  expect(await stage.act('wait')).toMatch(/at rest.*\+ Done/s);
});

test('does not take a progress bar that is marked as hidden for work that goes on', async () => {
  await stage.open(`<button onclick="out.textContent = 'Found'; setTimeout(() => {}, 5900)">Find</button><p id=out></p>
    <div role=progressbar aria-hidden=true style="height:2px"></div>`);
  expect(await stage.act('click', 'Find')).not.toContain('still loading');
});

test('waits out a timer that is about to end', async () => {
  await stage.open(`<button onclick="setTimeout(() => out.textContent = 'Saved', 1100); setTimeout(() => {}, 1600)">Save</button>
    <p id=out></p>`);
  expect(await stage.act('click', 'Save')).not.toContain('still loading');
});

test('does not take a progress bar behind a question for work that goes on', async () => {
  const start = (id: string) =>
    `bar.hidden = ${id}.hidden = false; ${id}.append('4 files'); setTimeout(() => {}, 5900)`;
  await stage.open(`<button onclick="${start('question')}">Replace</button><button onclick="${start('note')}">Index</button>
    <progress id=bar hidden></progress><p id=note hidden>Started</p>
    <div id=question role=dialog aria-modal=true hidden>Sure? <button onclick="question.hidden = true">No</button></div>`);
  expect(await stage.act('click', 'Replace')).not.toContain('still loading');
  await stage.act('click', 'No');
  expect(await stage.act('click', 'Index')).toContain('still loading: a timer');
});

test('does not follow a slow poll that an action brought forward', async () => {
  await stage.open(`<button onclick="poll()">Refresh</button><p id=out></p><script>let timer, n = 0;
    async function poll() { clearTimeout(timer); await fetch('/slow?ms=50'); out.textContent = 'Listing ' + ++n; timer = setTimeout(poll, 9000) }
    poll()</script>`);
  await stage.act('click', 'Refresh');
  expect(await stage.act('wait')).toMatch(/at rest.*Nothing changed/s);
});

test('does not name a slow heartbeat that an action started, however long its answer took', async () => {
  await stage.open(`<button onclick="setInterval(() => {}, 3000); fetch('/slow?ms=1400').then(() => out.textContent = 'Opened')">
    Open</button><p id=out></p>`);
  expect(await stage.act('click', 'Open')).not.toContain('a timer');
});

test('waits for a start that goes through several debounced steps', async () => {
  const page = await stage.open(`<p id=out></p><script>const pause = () => new Promise((go) => setTimeout(go, 500));
    Promise.all([pause(), pause(), pause(), pause()]).then(pause).then(() => out.textContent = 'Restored')</script>`);
  expect(page).toContain('Restored');
});

test("does not tell of an editor's passing text as a message that went", async () => {
  await stage.open(`<div id=cell><div contenteditable=true id=code></div></div><button onclick="cell.className = 'active';
    code.textContent = 'first draft'; setTimeout(() => code.textContent = 'final', 300)">Format</button>`);
  expect(await stage.act('click', 'Format')).not.toContain('first draft');
});

describe("among the page's own scripts", () => {
  const visitor = useVisitor();

  test('asks for no frames during a long wait, so that the page has idle time', async () => {
    await visitor.open(`<button onclick="setTimeout(start, 800)">Index</button><p id=out></p><script>let asked = 0;
      window.requestAnimationFrame = new Proxy(requestAnimationFrame, { apply: (...call) => (asked++, Reflect.apply(...call)) });
      function start() { asked = 0; setTimeout(() => out.textContent = 'Frames: ' + asked, 300) }</script>`);
    expect(await visitor.tools.act('click', 'Index')).toContain('Frames: 0');
  });
});
