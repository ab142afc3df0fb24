import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { STILL } from '../../support/chromium';
import { eventually, PANEL, SCRIPT, tagFor, useVisitor } from '../../support/in-page';
import { act } from '../../support/model';

const page = useVisitor(STILL);
const click = (name) => (turn) => act({ do: 'click', uid: turn.uid(name) });
const draft = () => page.evaluate(`${page.inPanel('.composer textarea')}.value`);
const focused = () => page.evaluate(`${PANEL}.activeElement?.ariaLabel`);
const never = () => new Promise(() => {});

/** A form that posts to a page of thanks. `posts` are the names that the server got. */
function signUp(tag) {
  const posts = [];
  const thanks = page.site.route('/thanks', async (request, response) => {
    const name = new URLSearchParams(String(Buffer.concat(await request.toArray()))).get('name');
    if (request.method === 'POST') posts.push(name);
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<h1>Welcome, ${name}</h1>${tag}`);
  });
  const fields = '<label>Name <input name=name></label><label>Password <input type=password></label>';
  return {
    posts,
    url: page.site.page(`<form method=post action="${thanks}">${fields}<button>Join</button></form>${tag}`),
  };
}
const enrol = (turn) =>
  act({ do: 'fill', uid: turn.uid('Name'), value: 'Mari' }, { do: 'click', uid: turn.uid('Join') });

describe('across a page load', () => {
  test('finishes a typed task, acts once, and takes a follow-up', async () => {
    const model = await page.startModel([
      enrol,
      (turn) => `DONE: ${/Welcome, \w+/.exec(turn.latest)}`,
      'DONE: Nothing else.',
    ]);
    const { url, posts } = signUp(tagFor(model));
    await page.go(url);
    await page.say('Sign me up');
    await eventually(page.read).toMatch(
      /Sign me up.*Fill “Name” with “Mari”.*Click “Join”.*Welcome, Mari.*Done.*2 steps.*tokens/s,
    );
    expect(posts).toEqual(['Mari']);

    await page.go(url, false);
    await page.say('Anything more?');
    await eventually(page.read).toContain('Nothing else.');
    expect(model.requests).toHaveLength(3);
    expect(model.requests[2].texts.join()).toContain('Sign me up');
    expect(JSON.stringify(model.requests.map(({ texts }) => texts))).not.toMatch(/Ask for more|Describe a task/);
    expect(page.faults).toEqual([]);
  });

  test.each(['', 'data-flows=false'])('says which actions of a batch the load cut off %s', async (more) => {
    const late = (turn) =>
      act({ do: 'click', uid: turn.uid('Join') }, { do: 'fill', uid: turn.uid('Name'), value: 'x' });
    const model = await page.startModel([late, 'FAILED: Too late.']);
    await page.go(signUp(tagFor(model, more)).url);
    await page.say('Join');
    await eventually(page.read).toMatch(/Click “Join”\s+Fill “Name” with “…” · Not run\s+Too late/);
    expect(model.requests[1].latest).toContain('Applied 1 of 2 actions');
  });

  test('goes on from the newest state in a page that comes back from the cache', async () => {
    const model = await page.startModel([click('Next'), { call: ['navigate', { url: 'back' }] }, 'DONE: Back again.']);
    const next = page.site.page(`<h1>Second</h1>${tagFor(model)}`);
    await page.go(
      page.site.page(
        `<a href="${next}">Next</a><script>onpageshow = (e) => { cached = e.persisted }</script>${tagFor(model)}`,
      ),
    );
    await page.say('There and back');
    await eventually(page.read).toMatch(/Click “Next”.*Go back.*Back again.*Done/s);
    expect([await page.evaluate('cached'), model.requests.length]).toEqual([true, 3]);
  });

  test('asks before it goes on with a task that was left long ago', async () => {
    const model = await page.startModel([click('Next'), 'DONE: Resumed.']);
    const next = page.site.page(
      `<script>{ const now = Date.now; Date.now = () => now() + 3600e3 }</script>${tagFor(model)}`,
    );
    await page.go(page.site.page(`<a href="${next}">Next</a>${tagFor(model)}`));
    await page.say('Go on');
    await eventually(page.read).toContain('This task was interrupted.');
    expect(model.requests).toHaveLength(1);
    await page.button('Continue');
    await eventually(page.read).toContain('Resumed.');
  });

  test('leaves nothing for a duplicated tab to resume, and says when storage is full', async () => {
    const model = await page.startModel([never]);
    const url = page.site.page(tagFor(model));
    await page.go(url);
    await page.say('Wait');
    await eventually(() => model.requests.length).toBe(1);
    expect(await page.evaluate('sessionStorage.length')).toBe(0);
    await page.evaluate(`sessionStorage.room = 'x'.repeat(150);
      for (let size = 2 ** 22, n = 0; size >= 1; ) try { sessionStorage[n++] = 'x'.repeat(size) } catch { size /= 2 }
      delete sessionStorage.room`);
    await page.go(url, false);
    await eventually(page.read).toContain('too large to bring');
  });

  test('saves the task as a flow, and replays it for other values with no model', async () => {
    const password = (turn) => act({ do: 'fill', uid: turn.uid('Password'), value: 'first-secret' });
    const model = await page.startModel([password, enrol, 'DONE: Joined.']);
    const { url, posts } = signUp(tagFor(model));
    await page.go(url);
    await page.say('Sign me up');
    await page.button('Save');
    await eventually(page.read).toContain('Saved.');
    expect(await page.evaluate(`localStorage['pagehand:flows']`)).not.toContain('first-secret');

    await page.button('New conversation');
    await page.button('Saved flows');
    for (const [name, text] of [
      ['name', 'ka'],
      ['password', 'second-secret'],
    ]) {
      await page.clickOn(page.inPanel(`[name=${name}]`));
      await page.type(text);
    }
    await page.button('Replay');
    await eventually(page.read).toMatch(/Fill “Password” with “••••”.*Click “Join”.*Replayed 4 steps.*0 tokens/s);
    expect([posts, model.requests.length]).toEqual([['Mari', 'Marika'], 3]);
  });

  test("loads a skill by its address, and finishes the skill's flow", async () => {
    const run = { call: ['run_skill', { name: 'join', file: 'flows/join.yaml', args: '{"name":"Liis"}' }] };
    const model = await page.startModel([run, (turn) => `DONE: ${/Replayed \d steps/.exec(turn.latest)}`]);
    const { url, posts } = signUp(tagFor(model, 'data-skills=/skills/join'));
    const file = (path, text) => page.site.route(`/skills/join/${path}`, (_, response) => response.end(text));
    file('SKILL.md', '---\nname: join\ndescription: Signs people up\n---\nRun flows/join.yaml.');
    file(
      'flows/join.yaml',
      `version: 1\nsteps:\n- {do: open, value: "${url}"}
- {do: fill, on: {role: textbox, name: Name}, value: "{{name}}"}
- {do: click, on: {role: button, name: Join}, expect: {text: "Welcome, {{name}}"}}`,
    );
    await page.go(url);
    await page.say('Sign Liis up');
    await eventually(page.read).toMatch(/Replayed 3 steps.*Done/s);
    expect(posts).toEqual(['Liis']);
    expect(model.requests[0].system).toContain('join: Signs people up');
  });
});

test('adds a flow from a file, and says what is wrong with a bad one or a missing step', async () => {
  await page.open('<button onclick="hits++">Ring</button><script>hits = 0</script>', '{ panel: { open: true } }');
  const add = (text) =>
    page.evaluate(`{ const input = ${page.inPanel('[type=file]')}, data = new DataTransfer();
      data.items.add(new File([${JSON.stringify(text)}], 'ring.yaml')); input.files = data.files; input.dispatchEvent(new Event('change')) }`);
  await page.button('Saved flows');
  await add('version: 1\nsteps:\n- do: dance');
  await eventually(page.read).toContain('ring.yaml, line 3');
  await add(
    '\uFEFFversion: 1\r\nsteps:\r\n- {do: click, on: {role: button, name: Ring}}\r\n- {do: click, on: {role: button, name: Gone}}',
  );
  await page.button('Replay');
  await eventually(page.read).toMatch(/Stopped at step 2 of 2. I could not find “Gone”/);
  expect(await page.evaluate('hits')).toBe(1);
  await page.button('Saved flows');
  const downloadPath = mkdtempSync(join(tmpdir(), 'pagehand-test-'));
  await page.send('Page.setDownloadBehavior', { behavior: 'allow', downloadPath });
  await page.button('Download');
  await eventually(() => readFileSync(join(downloadPath, 'ring.yaml'), 'utf8')).toMatch(/^version: 2.*name: Ring/s);
  rmSync(downloadPath, { recursive: true });
  await page.button('Delete');
  await eventually(page.read).toContain('Keep');
  await page.button('Delete');
  await eventually(page.read).toContain('When a task has worked');
});

test('shows an answer as it streams, keeps the user from the page meanwhile, and stops', async () => {
  const model = await page.startModel([{ text: 'Let me think about this for a while', stall: true }]);
  await page.go(page.site.page(`<button onclick="hits++">Ring</button><script>hits = 0</script>${tagFor(model)}`));
  await page.say('Think');
  await eventually(page.read).toContain('Let');
  await page.click('button');
  await page.button('Stop');
  await eventually(page.read).toContain('Stopped');
  await page.click('button');
  expect(await page.evaluate('hits')).toBe(1);
});

test('acts on what lies under the panel, rings it, and keeps its keys out of the panel', async () => {
  const model = await page.startModel([
    (turn) => act({ do: 'click', uid: turn.uid('Under') }),
    async () => {
      await page.clickOn(page.inPanel('.composer textarea'));
      return act({ do: 'type', value: 'abc' });
    },
    'DONE: Typed.',
  ]);
  const field = `<input aria-label=Under style="position: fixed; right: 90px; bottom: 200px"
    onfocus="window.ringed ??= Boolean(${page.inPanel('pagehand-ring').replaceAll('"', "'")})">`;
  await page.go(page.site.page(field + tagFor(model)));
  await page.say('Type');
  await eventually(page.read).toContain('Typed.');
  expect([await page.evaluate(`[document.querySelector('input').value, ringed]`), await draft()]).toEqual([
    ['abc', true],
    '',
  ]);
  await eventually(() => page.evaluate(page.inPanel('pagehand-ring'))).toBe(null);
});

test('puts a question to the user, also above a modal dialog', async () => {
  const ask = { call: ['ask_user', { question: 'Which size?' }] };
  const model = await page.startModel([click('Order'), ask, (turn) => `DONE: Size ${turn.latest}.`]);
  await page.go(
    page.site.page(`<button onclick="box.showModal()">Order</button><dialog id=box>Sizes</dialog>${tagFor(model)}`),
  );
  await page.say('Order one');
  await eventually(page.read).toMatch(/Question for you\s+Which size\?/);
  await page.say('Large');
  await eventually(page.read).toMatch(/Which size\?\s+You:\s+Large\s+Size Large/);
  await page.evaluate('box.remove()');
  await eventually(page.read).toContain('Size Large.');
});

test('sends the element that the user points at, and the page gets no click', async () => {
  const model = await page.startModel(['DONE: It is a fee.']);
  await page.go(
    page.site.page(`<main><p>Total</p><p id=fee onclick="hit = 1">Handling 4 €</p></main>${tagFor(model)}`),
  );
  await page.button('Point at an element');
  await page.click('#fee');
  await eventually(page.read).toContain('Handling 4 €');
  await page.say('What is this?');
  await eventually(page.read).toContain('It is a fee.');
  expect(model.requests[0].texts.join()).toMatch(/<page context>\n\[\d+:\w+ Handling 4 €\]\n<\/page>/);
  expect(await page.evaluate('window.hit')).toBeUndefined();
});

test.each([
  ['a wrong key', async () => page.startModel([{ status: 401, error: 'Bad key' }]), /needs an API key.*Bad key/s],
  ['an endpoint without CORS', async () => ({ baseURL: `${page.site.other}/v1` }), /Could not reach.*CORS/s],
  [
    'an endpoint that is offline',
    async () => page.startModel([]).then((model) => model.close().then(() => model)),
    /Could not reach the model/,
  ],
  ['no endpoint', async () => ({ baseURL: '' }), /names no provider/],
])('folds the cause of %s away, and keeps the text', async (_, start, cause) => {
  await page.go(page.site.page(tagFor(await start(), 'data-max-retries=0')));
  await page.say('A long and careful request');
  await page.clickOn(page.inPanel('.error summary'));
  await eventually(page.read).toMatch(cause);
  expect(await draft()).toBe('A long and careful request');
});

test('says so when its files are not beside it', async () => {
  page.site.route('/alone.js', (_, response) => response.end(readFileSync('dist/pagehand.iife.js')));
  await page.go(page.site.page('<script src=/alone.js data-model=m data-open></script>'));
  await eventually(() => page.evaluate(`${PANEL}.textContent`)).toMatch(/could not load.*folder "pagehand"/);
});

test('works under a strict CSP with Trusted Types, and keeps text as text', async () => {
  const fetched = [];
  const pixel = page.site.route('/pixel.png', ({ url }, response) => response.end(String(fetched.push(url))));
  const answer = `DONE: **Bold** <img src=x onerror="hacked=1"> ![leak](${pixel}) [run](javascript:hacked=1)`;
  const model = await page.startModel([click('Go'), answer]);
  const policy = `default-src 'none'; img-src *; script-src 'nonce-n' 'strict-dynamic'; connect-src ${model.origin}; require-trusted-types-for 'script'; trusted-types 'none'`;
  const html = `<!doctype html><button>Go &lt;b&gt;now&lt;/b&gt;</button>${tagFor(model, 'nonce=n')}`;
  const headers = { 'content-type': 'text/html', 'content-security-policy': policy };
  await page.go(page.site.route('/strict', (_, response) => response.writeHead(200, headers).end(html)));
  await page.say('Go');
  await eventually(page.read).toMatch(/Click “Go <b>now<\/b>”.*Bold <img src=x.*Done/s);
  const made = await page.evaluate(`[...${PANEL}.querySelectorAll('.answer *')].map((e) => e.href ?? e.localName)`);
  expect(made).toEqual(['div', 'p', 'strong', pixel]);
  expect(await page.evaluate(`${page.inPanel('.window')}.offsetWidth`)).toBe(388);
  expect([fetched, page.faults]).toEqual([[], []]);
});

test('is usable by keyboard alone, names every control, and keeps its keys from the page', async () => {
  const model = await page.startModel(['DONE: Hello.', never]);
  await page.go(
    page.site.page(`<script>keys = 0; onkeydown = () => { keys++ }</script>${tagFor(model).replace('data-open', '')}`),
  );
  await page.press('Tab');
  await page.press('Enter');
  await eventually(focused).toBe('Describe a task or ask a question');
  for (const [text, sign] of [
    ['Hi', 'Hello.'],
    ['Wait', 'Thinking'],
  ]) {
    await page.type(text);
    await page.press('Enter');
    await eventually(page.read).toContain(sign);
  }
  const { nodes } = await page.send('Accessibility.getFullAXTree');
  const named = nodes.filter(({ role }) => /^(button|textbox|log|complementary)$/.test(role?.value));
  expect(named.map(({ name }) => name.value)).toEqual(expect.arrayContaining(['Conversation', 'Stop', 'Minimise']));
  expect(named.filter(({ name }) => !name.value)).toEqual([]);
  await page.press('Escape');
  await eventually(page.read).toContain('Stopped');
  await page.press('Escape');
  await eventually(focused).toBe('Open Pagehand');
  expect(await page.evaluate('keys')).toBe(1);
});

test('follows a Chinese page, and fits a phone', async () => {
  await page.send('Emulation.setDeviceMetricsOverride', {
    width: 360,
    height: 640,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await page.go(page.site.page(`<html lang=zh-Hans>${SCRIPT}<script>new Pagehand().panel.show()</script>`));
  await eventually(page.read).toContain('需要我做什么？');
  const box = await page.evaluate(`${page.inPanel('.window')}.getBoundingClientRect().toJSON()`);
  await page.send('Emulation.clearDeviceMetricsOverride');
  expect(box).toMatchObject({ left: 0, right: 360, bottom: 640 });
});

test('reads a picture with files from beside the script, and shows its thumbnail', async () => {
  const picture = page.site.route('/code.png', (_, response) =>
    response.end(readFileSync('tests/fixtures/images/code.png')),
  );
  const model = await page.startModel([
    (turn) => ({ call: ['recognize_image', { uid: turn.uid('img') }] }),
    { call: ['extract', {}] },
    'DONE: Read.',
  ]);
  const table = '<table><tr><th>Part<th>Price<tr><td>Bell<td>14<tr><td>Lamp<td>27<tr><td>Lock<td>38</table>';
  await page.go(page.site.page(`<img src="${picture}">${table}${tagFor(model)}`));
  await page.say('Read it');
  await eventually(page.read).toContain('Read.');
  expect(model.requests[1].latest).toContain('KX7P42');
  expect(model.requests[2].latest).toMatch(/Bell.14/);
  expect(await page.evaluate(`${page.inPanel('.thumbnail')}.naturalWidth`)).toBeGreaterThan(0);
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('base64');
});

test('asks the vision model that the tag names, and gives it no other key', async () => {
  const eyes = await page.startModel(['A navy banner.']);
  const model = await page.startModel([
    (turn) => ({ call: ['recognize_image', { uid: turn.uid('img') }] }),
    'DONE: Seen.',
  ]);
  const picture = `data:image/png;base64,${readFileSync('tests/fixtures/images/code.png', 'base64')}`;
  const more = `data-api-key=k-chat data-vision-model=eyes data-vision-base-url="${eyes.baseURL}"`;
  await page.go(page.site.page(`<img src="${picture}">${tagFor(model, more)}`));
  await page.say('Look');
  await eventually(page.read).toContain('Seen.');
  expect(model.requests[1].latest).toContain('A navy banner.');
  expect(eyes.requests[0].headers.authorization).toBeUndefined();
});
