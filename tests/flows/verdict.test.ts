// Each site is recorded once, and then given a name that it stores and one that it refuses.
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, test } from 'vitest';
import { parseFlow, Recorder, replay, stringifyFlow } from '../../src/flows';
import { openToolbox } from '../../src/node/engine';
import { LOOPBACK_ONLY } from '../support/chromium';
import { serve } from '../support/site';
import { userOf } from '../support/user';

const site = await serve();
const tools = openToolbox({ browserArgs: LOOPBACK_ONLY });
afterAll(() => tools.close().then(site.close));

let stored = [];
const html = { 'content-type': 'text/html; charset=utf-8' };
/** A name such as "Taken 422" is refused with that status. */
site.route('/api', async (request, response) => {
  const name = await text(request);
  if (name === 'Slow') await sleep(4000);
  const status = /^Taken (\d+)/.exec(name)?.[1];
  if (!status) stored.push(name);
  response.writeHead(Number(status ?? 200)).end(String(!status));
});
site.route('/broken', (_, response) => response.writeHead(500).end());

/** `save` is the button's handler. `post()` gives whether the name was stored. */
const app = (save, fields = '<label>Name <input id="who"></label>') =>
  site.page(
    `${fields} <button id="go">Save</button><p id="note"></p><ul id="list"><li>Desk</ul><script>
      const post = async () => (await (await fetch('/api', { method: 'POST', body: who.value })).text()) === 'true';
      const say = (words) => { note.textContent = words; };
      const raise = (words) => { note.innerHTML = '<div role="alert">' + words + '</div>'; };
      go.onclick = async () => { ${save} };
    </script>`,
  );

const save = async (user) => {
  await user.act('fill', 'Name', 'Demo');
  await user.act('click', 'Save');
};
async function record(url, work = save) {
  const recorder = new Recorder(tools);
  const user = userOf(tools);
  await user.ok('navigate', { url });
  await work(user);
  await recorder.settle();
  recorder.stop();
  stored = [];
  return parseFlow(stringifyFlow(recorder.flow()));
}
const released = (url, expectation = '') =>
  parseFlow(`version: 1
steps:
  - { do: open, value: "${url}" }
  - { do: fill, on: { role: textbox, name: Name }, value: "{{name}}" }
  - { do: click, on: { role: button, name: Save }${expectation && `, expect: ${expectation}`} }`);
const run = (flow, name, timeoutMs = 300) => replay(tools, flow, { variables: { name }, timeoutMs });

async function expectStatuses(flow, refused, status, words = '') {
  const good = await run(flow, 'Ann', 10_000);
  expect([good.status, stored.at(-1)], good.message + stringifyFlow(flow)).toEqual(['done', 'Ann']);
  expect(await run(flow, refused), stringifyFlow(flow)).toMatchObject({
    status,
    message: expect.stringContaining(words),
  });
}

describe('a recorded flow', () => {
  test.each([
    [
      'a toast that goes',
      `say(await post() ? '已保存' : '名称重复'); setTimeout(() => say(''), 300)`,
      422,
      'failed',
      '名称重复',
    ],
    ['a list that is added to at once', `list.innerHTML += '<li>' + who.value; await post()`, 500, 'failed', '500'],
    ['no sign on the page', 'await post()', 409, 'failed', 'POST /api was answered with 409'],
    ['a gateway that gives up', 'await post()', 504, 'unknown', '504'],
    [
      'a write that is never sent',
      `say('Saved'); if (!who.value.startsWith('Taken')) await post()`,
      0,
      'failed',
      'never sent',
    ],
    [
      'a refusal with 200 in an alert',
      `say('Saved'); if (!await post()) list.innerHTML = '<div role=alert>Varattu</div>'`,
      200,
      'failed',
      'Varattu',
    ],
    ['success in an alert too', `raise(await post() ? 'Gespeichert' : 'Nicht gespeichert')`, 200, 'failed', 'Nicht'],
    ['a refusal with 200 and an invalid field', `who.ariaInvalid = !await post()`, 200, 'failed', 'Name (invalid)'],
    ['a refusal with 200 in plain words', `if (!await post()) say('Occupé')`, 200, 'unknown', 'Occupé'],
    [
      'a refusal that repeats the name',
      `await post() ? list.innerHTML += '<li>' + who.value : say(who.value + ' is in use')`,
      200,
      'unknown',
      'in use',
    ],
    [
      'a counter that always fails',
      `fetch('/broken', { method: 'POST' }); say(await post() ? 'Saved' : 'No')`,
      422,
      'failed',
      '422',
    ],
  ])('tells a refusal from success with %s', async (_, handler, code, status, words) => {
    await expectStatuses(await record(app(handler)), `Taken ${code}`, status, words);
  });

  test('tells them apart by the message of a native dialog', async () => {
    const flow = await record(app(`alert(await post() ? 'Stored' : 'In use')`), async (user) => {
      await save(user);
      await user.act('accept');
    });
    await expectStatuses(flow, 'Taken 200', 'failed', 'In use');
    await tools.call('act', { actions: [{ do: 'dismiss' }] });
  });

  test('waits for the answer to a write, past its timeout', async () => {
    const flow = await record(app(`say('Saving…'); say(await post() ? 'Stored' : 'No')`));
    expect(flow.steps.at(-1)).toMatchObject({ expect: { text: 'Stored' }, sends: ['POST /api 2xx'] });
    expect([(await run(flow, 'Slow')).status, stored]).toEqual(['done', ['Slow']]);
  });

  test('waits for a field that saves itself, and knows when nothing was saved', async () => {
    const typing = (user) => user.act('fill', 'Name', 'Demo');
    const field = `<label>Name <input id="who" oninput="clearTimeout(this.t); this.t = setTimeout(post, 1500)"></label>`;
    const flow = await record(app('', field), typing);
    expect([(await run(flow, 'Ann', 10_000)).status, stored]).toEqual(['done', ['Ann']]);
    expect(await run(flow, 'Taken 422', 10_000)).toMatchObject({ status: 'failed' });
    expect(await run(await record(app(''), typing), 'Ann')).toMatchObject({ success: true, status: 'unknown' });
  });

  test('keeps one try of a step that was refused and corrected', async () => {
    const flow = await record(app(`say(await post() ? 'Stored' : 'In use')`), async (user) => {
      await user.act('fill', 'Name', 'Taken 422');
      await user.act('click', 'Save');
      await save(user);
    });
    expect([flow.variables, flow.steps.map((step) => step.do)]).toEqual([{ name: 'Demo' }, ['open', 'fill', 'click']]);
    expect([(await run(flow, 'Ann', 10_000)).status, stored]).toEqual(['done', ['Ann']]);
  });

  test('keeps two fields of one name and one value apart', async () => {
    const fields = '<h2>From</h2><label>Name <input id="from"></label><h2>To</h2><label>Name <input id="who"></label>';
    const flow = await record(app(`await post(); say('Goes to ' + who.value)`, fields), async (user) => {
      for (const nth of [0, 1]) await user.act('fill', { name: 'Name', nth }, 'Oslo');
      await user.act('click', 'Save');
    });
    const { status } = await replay(tools, flow, { variables: { name: 'Rome', name_2: 'Riga' } });
    expect([status, stored]).toEqual(['done', ['Riga']]);
  });

  test('is not called failed when it stops after all that it writes', async () => {
    const flow = await record(app(`await post(); say('Stored')`));
    flow.steps.push({ do: 'click', on: { role: 'link', name: 'Back to the list' } });
    expect(await run(flow, 'Ann')).toMatchObject({ success: false, reason: 'missing', status: 'unknown' });
  });
});

describe('a form that loads a page', () => {
  const form =
    '<form method="post" action="/people/create"><label>Name <input name="who"></label><button>Save</button></form>';
  const url = site.page(form, '/people/new');
  for (const id of ['a1', 'a2']) site.page('<h1>Person</h1><p>One</p><p>Two</p>', `/people/${id}`);
  site.route('/people/create', async (request, response) => {
    const name = new URLSearchParams(await text(request)).get('who');
    if (name === 'Taken 200') return response.writeHead(200, html).end(`<p>Upptaget</p>${form}`);
    const location = name === 'Taken 303' ? '/people/new' : `/people/a${(stored.push(name) % 2) + 1}`;
    response.writeHead(303, { location }).end();
  });

  test.each([200, 303])('has failed if it comes back with %s, at an address like that of a record', async (code) => {
    await expectStatuses(await record(url), `Taken ${code}`, 'failed');
    await expectStatuses(released(url, '{ url: "/people/{{*}}" }'), `Taken ${code}`, 'failed');
  });
});

describe('a flow of version 1', () => {
  test.each([
    [`say(await post() ? 'Saved' : 'Not saved')`, '{ text: Saved }', 200, 'unknown'],
    [`say(await post() ? '保存' : '未保存')`, '{ text: 保存 }', 200, 'unknown'],
    [`say('Saved'); await post()`, '{ text: Saved }', 422, 'failed'],
    [`say('Saving…'); say(await post() ? 'Stored' : 'In use')`, '{ text: Saving… }', 422, 'failed'],
    [`say(await post() ? 'Your contact was created.' : 'No')`, '{ text: was created }', 422, 'failed'],
    ['await post()', '', 422, 'failed'],
    [`if (!who.value.startsWith('Taken')) await post()`, '', 0, 'unknown'],
  ])('needs no recording for %s', async (handler, expectation, code, status) => {
    await expectStatuses(released(app(handler), expectation), `Taken ${code}`, status);
  });

  test('gives no password that the page echoes, even to the model that mends it', async () => {
    const name = 'pä ss&1234';
    const echo = `say('Weak: ' + who.value); history.pushState(0, '', '?p=' + encodeURIComponent(who.value))`;
    const flow = { ...released(app(echo), '{ text: Saved }'), passwords: ['name'] };
    let seen = '';
    const heal = async (question, context) => {
      seen = question + (await context.tools.call('take_snapshot', {})).text;
      return 'NO';
    };
    const result = JSON.stringify(await replay(tools, flow, { variables: { name }, timeoutMs: 300, heal }));
    for (const said of [result, seen]) expect(said).toContain('Weak: {{name}}');
    expect(result + seen).not.toMatch(/ss(&|%26)1234/);
  });
});
