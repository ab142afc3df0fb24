// The script tag's panel when things go wrong, and with what release 0.1 stored.

import { expect, test } from 'vitest';
import stored from '../../fixtures/panels-1/script-tag.json';
import { STILL } from '../../support/chromium';
import { eventually, PANEL, tagFor, useVisitor } from '../../support/in-page';
import { act } from '../../support/model';

const page = useVisitor(STILL);
const click = (name) => (turn) => act({ do: 'click', uid: turn.uid(name) });
const follow = (url) => page.evaluate(`location.assign('${url}')`);
const BELL = '<button onclick="hits++">Ring</button><script>hits = 0</script>';

test.each([
  ['refuses the key', { status: 401, error: 'Bad key' }, /HTTP 401/],
  ['hangs', { text: 'Let me see', stall: true }, /sent nothing|stall/i],
  ['breaks off', { text: 'Let me see', drop: true }, /127\.0\.0\.1/],
])('when the model %s, a visitor gets a sentence and goes on from there', async (_, failure, detail) => {
  const model = await page.startModel([click('Ring'), failure, 'DONE: Rung.']);
  const patience = failure.stall ? 'stallTimeoutMs: 2500,' : '';
  await page.open(
    BELL,
    `{ model: 'm', baseURL: '${model.baseURL}', maxRetries: 0, ${patience} panel: { open: true } }`,
  );
  await page.say('Ring once');
  await eventually(page.read).toContain('Try again');
  expect(await page.read()).not.toMatch(/HTTP|127\.0|API|TimeoutMs/);
  await page.clickOn(page.inPanel('.error summary'));
  await eventually(page.read).toMatch(detail);
  await page.button('Try again');
  await eventually(page.read).toMatch(/Ring once\s+Click “Ring”\s+Rung\.\s+Done\s+2 steps.*Save/s);
  expect(await page.evaluate('hits')).toBe(1);
  expect(model.requests[2].texts.join().match(/Ring once/g)).toHaveLength(1);
});

test('a hand-over, its conversation and the flows of release 0.1 open', async () => {
  const model = await page.startModel(['DONE: Liis has joined.']);
  const { 'pagehand:tab': handover, 'pagehand:flows': flows } = stored;
  const plant = `<script>sessionStorage['pagehand:tab'] = ${JSON.stringify(JSON.stringify({ ...handover, at: Date.now() })).replaceAll('<', '\\x3c')};
    localStorage['pagehand:flows'] = ${JSON.stringify(JSON.stringify(flows))}</script>`;
  await page.go(page.site.page(`<h1>Welcome</h1><button>Next</button>${plant}${tagFor(model)}`));
  await eventually(page.read).toMatch(
    /Fill in Mari.*Filled.*Sign Liis up.*Fill “Name”.*Click “Join”.*has joined.*Save/s,
  );
  expect(model.requests[0].texts.join()).toMatch(/Fill in Mari.*Sign Liis up/s);
  expect(model.requests[0].uid('Next')).toBeGreaterThanOrEqual(handover.nextUid);
  await page.button('Save');
  await page.button('Saved flows');
  await eventually(page.read).toMatch(/Sign .* up\s+3 steps.*Fill in .*2 steps/s);

  await page.button('Delete');
  await page.button('Keep');
  expect(await page.evaluate(`JSON.parse(localStorage['pagehand:flows']).flows.length`)).toBe(2);
});

test('a question outlasts the page loads of a login, however long they take, and the task goes on', async () => {
  const model = await page.startModel([
    { call: ['ask_user', { question: 'Please log in.' }] },
    (turn) => `DONE: ${/Balance \d+/.exec(turn.latest)}, you said ${/Done, go on/.exec(turn.latest)}`,
  ]);
  const later = '<script>{ const now = Date.now; Date.now = () => now() + 3600e3 }</script>';
  const account = page.site.page(`${later}<h1>Balance 12</h1>${tagFor(model)}`);
  const code = page.site.page(`<a id=code href="${account}">Confirm the code</a>${tagFor(model)}`);
  await page.go(page.site.page(`<a id=login href="${code}">Log in</a>${tagFor(model)}`));
  await page.say('What is my balance?');
  for (const [link, next] of [
    ['#login', code],
    ['#code', account],
  ]) {
    await eventually(page.read).toMatch(/Question for you\s+Please log in/);
    await page.click(link);
    await eventually(() => page.evaluate('location.href')).toBe(next);
  }
  await page.button('Done, go on');
  await eventually(page.read).toContain('Balance 12, you said Done, go on');
  expect(model.requests).toHaveLength(2);
});

const TROUBLE = `<label>Size <select><option>Small<option>Medium<option>Large</select></label>
  <button disabled>Pay</button><p style="position: relative"><button>Buy</button>
  <span role=dialog aria-label=Cookies style="position: absolute; inset: 0; background: white"></span></p>`;

test.each([
  [
    'en-US',
    /There is no such option. The nearest: “Medium”.*Click “Pay” · Not run.*It is disabled.*in the way. That is “Cookies”/s,
  ],
  ['zh-CN', /没有这个选项。最接近的是：“Medium”.*点击“Pay” · 未执行.*它目前不可用.*挡住它的是“Cookies”/s],
])('a failed step says why in %s', async (language, expected) => {
  const model = await page.startModel([
    (turn) => act({ do: 'select', uid: turn.uid('Size'), value: 'Medum' }, { do: 'click', uid: turn.uid('Pay') }),
    click('Pay'),
    click('Buy'),
    act({ do: 'click', uid: 9999 }),
    act({ do: 'dance' }),
    { call: ['navigate', { url: page.site.other }] },
    'FAILED: …',
  ]);
  await page.go(page.site.page(TROUBLE + tagFor(model, `data-language=${language}`)));
  await page.say('…');
  await eventually(() => page.evaluate(`Boolean(${page.inPanel('.end')})`)).toBe(true);
  expect(await page.read()).toMatch(expected);
  const reasons = await page.evaluate(`[...${PANEL}.querySelectorAll('.step-reason')].map((each) => each.textContent)`);
  expect(reasons).toHaveLength(6);
  if (language === 'zh-CN') expect(reasons.join().replace(/“.*?”/g, '')).not.toMatch(/[a-z]/i);
});

test('a typed password is never on screen, also when the page loads before the reply', async () => {
  const fill = (turn) => ({ do: 'fill', uid: turn.uid('Password'), value: 'hunter22' });
  const model = await page.startModel([
    (turn) => act({ do: 'click', uid: 9999 }, fill(turn)),
    (turn) => act(fill(turn), { do: 'click', uid: turn.uid('Log in') }),
    'DONE: In.',
  ]);
  const watch = `<script>new MutationObserver(() => { if (${PANEL}.textContent.includes('hunter22')) sessionStorage.seen = 1 })
    .observe(${PANEL}, { subtree: true, childList: true, characterData: true })</script>`;
  const next = page.site.page(`<body>In${tagFor(model)}${watch}`);
  await page.go(
    page.site.page(
      `<form action="${next}"><label>Password <input type=password></label><button>Log in</button></form>${tagFor(model)}${watch}`,
    ),
  );
  await page.say('Log in');
  await eventually(page.read).toMatch(/Fill “Password” with “••••”\s+Click “Log in”\s+In\./);
  await page.evaluate(`for (const step of ${PANEL}.querySelectorAll('.step')) step.open = true`);
  await eventually(page.read).toContain('"value":"••••"');
  expect(await page.evaluate('sessionStorage.seen')).toBeUndefined();
});

test('a secret answer is typed unseen, reaches its field, and neither the model nor the next page', async () => {
  const model = await page.startModel([
    { call: ['ask_user', { question: 'Your code?', secret: true }] },
    (turn) => act({ do: 'fill', uid: turn.uid('Code'), value: /\{\{secret:\w+\}\}/.exec(turn.latest)[0] }),
    'DONE: Entered.',
  ]);
  await page.go(page.site.page(`<label>Code <input id=code></label>${tagFor(model)}`));
  await page.say('Enter my code');
  await eventually(page.read).toContain(`filled in only on ${page.site.origin}`);
  await page.clickOn(page.inPanel('input[type=password]'));
  await page.type('739114');
  await page.press('Enter');
  await eventually(page.read).toMatch(/Your code\?\s+You:\s+••••.*Entered/s);
  expect(await page.evaluate('code.value')).toBe('739114');
  await follow(page.site.page('No script'));
  await eventually(() => page.evaluate('sessionStorage.length')).toBe(1);
  const kept = await page.evaluate('JSON.stringify(sessionStorage)');
  expect(kept + JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('739114');
});

test('a replay that nothing confirms does not say Done', async () => {
  await page.open('<button>Send</button>', '{}');
  await page.evaluate(`agent.replay('version: 1\\nsteps:\\n- {do: click, on: {role: button, name: Send}}')`);
  await eventually(page.read).toMatch(/Replayed 1 step. Nothing on the page showed.*Not confirmed/s);
});

test('a step tells of a failed request, and of work that goes on, in both languages', async () => {
  page.site.route('/api/save', (_, response) => response.writeHead(500).end());
  page.site.route('/api/report', () => {});
  const model = await page.startModel([click('Save'), click('Report'), 'FAILED: No.']);
  const buttons = `<button onclick="fetch('/api/save', { method: 'POST' })">Save</button>
    <button onclick="fetch('/api/report')">Report</button>`;
  await page.go(page.site.page(tagFor(model) + buttons));
  await page.say('Save');
  await eventually(page.read).toMatch(
    /“Save”\s+A request failed: POST \/api\/save \(500\)\.\s+Click “Report”\s+The page was still loading.*Not finished/s,
  );
  await follow(page.site.page(tagFor(model, 'data-language=zh-CN')));
  await eventually(page.read).toMatch(/请求失败：POST \/api\/save（500）。\s+点击“Report”\s+页面当时仍在加载/);
});
