// The script tag's panel when things go wrong, and with what release 0.1 stored.
import { expect, test } from 'vitest';
import stored from '../../fixtures/panels-1/script-tag.json';
import { eventually, tagFor, useVisitor } from '../../support/in-page';
import { act } from '../../support/model';

const page = useVisitor();
const click = (name) => (turn) => act({ do: 'click', uid: turn.uid(name) });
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
