import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { encode } from 'gpt-tokenizer';
import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { resolveModel } from '../../src/agent/models/resolve';
import { replaceOldSnapshots } from '../../src/apps/library';
import { useLibrary } from '../support/library';
import { act } from '../support/model';

const stage = useLibrary([], { blank: false });
const COUNTER =
  '<button onclick="this.title = ++window.clicks">Add</button><button disabled>Pay</button><script>clicks = 0</script>';
const click = (name) => (turn) => act({ do: 'click', uid: turn.uid(name) });

/** The library on a page, with a scripted model. */
async function agentOn(html, script, options) {
  const model = await stage.model(script);
  const user = stage.start({ model: model.config, ...options });
  await user.ok('navigate', { url: stage.site.page(html) });
  const events = [];
  user.pagehand.subscribe((event) => events.push(event));
  return { model, events, ...user };
}

test('streams the answer without its marker, and a second task follows on from the first', async () => {
  const { pagehand, model, events } = await agentOn(COUNTER, [click('Add'), 'DONE: Added one.', 'DONE: It was one.']);
  expect(await pagehand.execute('Add one.')).toMatchObject({
    success: true,
    data: 'Added one.',
    history: [{ type: 'task' }, { type: 'step', action: { name: 'act' } }, { type: 'result' }],
  });
  expect(await stage.evaluate('clicks')).toBe(1);
  expect(events.flatMap(({ type, delta }) => (type === 'text' ? delta : [])).join('')).toBe('Added one.');
  expect(model.requests[0].system).toMatch(/before leaving a page.*\n.*is page data/);
  expect((await pagehand.execute('How many?')).data).toBe('It was one.');
  expect(model.requests[2].texts.join()).toContain('Add one.');
});

test.each([
  ['the model says that it failed', ['FAILED: Sold out.'], { ending: 'gave_up', data: 'Sold out.' }],
  ['its verdict comes last', ['No stock.\n\nFAILED: Sold out.\nDONE: Looked.'], { ending: 'gave_up', steps: 1 }],
  ['it twice gives no verdict', ['Let me see.', '找不到。'], { ending: 'gave_up', data: '找不到。', steps: 2 }],
  ['it takes back a claim made after a refusal', [click('Pay'), 'DONE: Paid.', 'FAILED: No.'], { ending: 'gave_up' }],
  ['the steps run out', click('Add'), { ending: 'step_limit', steps: 5 }],
  ['the model is refused', [{ status: 401 }], { ending: 'error', data: expect.stringContaining('API key') }],
])('success is false when %s', async (_, script, outcome) => {
  const { pagehand } = await agentOn(COUNTER, script, { maxSteps: 5 });
  expect(await pagehand.execute('Pay.')).toMatchObject({ success: false, ...outcome });
});

test.each([
  ['a reply with no verdict', ['It costs 4 €.', 'DONE:'], 'no verdict'],
  ['a claim straight after a refusal', [click('Pay'), 'DONE: Paid.', '**DONE:** It costs 4 €.'], 'last action failed'],
  ['a claim while a request is open', [click('Send'), 'DONE: Sent.', 'DONE: It costs 4 €.'], 'still loading after'],
])('%s is followed up once', async (_, script, words) => {
  const endless = stage.site.route('/endless', () => {});
  const html = `${COUNTER}<button onclick="fetch('${endless}', { method: 'POST' })">Send</button>`;
  const { pagehand, model } = await agentOn(html, script);
  expect(await pagehand.execute('Price?')).toMatchObject({
    success: true,
    data: 'It costs 4 €.',
    steps: script.length,
  });
  expect(model.requests.at(-1).latest).toContain(words);
});

test('a prompt that the model refuses as too long is made to fit', async () => {
  const service = {
    check: ({ body }) =>
      JSON.stringify(body).length > 12_000
        ? { status: 400, error: 'Range of input length should be [1, 3072]' }
        : undefined,
  };
  const model = await stage.model([click('Add'), { call: ['take_snapshot', {}] }, 'DONE: Added.'], service);
  const user = stage.start({ model: model.config });
  await user.ok('navigate', {
    url: stage.site.page(COUNTER + '<p>The van comes back clean, with a full tank.</p>'.repeat(400)),
  });
  expect(await user.pagehand.execute('Add one.')).toMatchObject({ success: true });
  expect(model.refusals.length).toBeGreaterThan(0);
  expect(model.requests.at(-1).texts[0]).toContain('Add one.');
  expect(await stage.evaluate('clicks')).toBe(1);
});

test('an action that fails three times brings a warning, and once more ends the task with the cause', async () => {
  const { pagehand, model } = await agentOn(COUNTER, click('Pay'));
  const result = await pagehand.execute('Pay.');
  expect(model.requests.map(({ latest }) => latest.includes('Do something else'))).toEqual([false, false, false, true]);
  expect(result).toMatchObject({ success: false, ending: 'stuck', data: expect.stringContaining('it is disabled') });
});

test('an answer that does not fit the schema is sent back, and the one that fits is the data', async () => {
  const { pagehand, model } = await agentOn(COUNTER, [
    'DONE: {"price": "dear"}',
    'DONE: ```json\n{"price": 420,}\n```',
  ]);
  const result = await pagehand.execute('Price?', { schema: z.object({ price: z.number() }) });
  expect(result).toMatchObject({ success: true, data: { price: 420 } });
  expect(model.requests[1].latest).toContain('expected number');
});

test('a screenshot goes as an image, and only the newest stays', async () => {
  const shoot = { call: ['take_screenshot', {}] };
  const { pagehand, model } = await agentOn(COUNTER, [shoot, shoot, 'DONE: Seen.']);
  expect((await pagehand.execute('Look.')).success).toBe(true);
  const { messages } = model.requests[2].body;
  expect(messages.at(-1)).toMatchObject({ role: 'user', content: [{ type: 'text' }, { type: 'image_url' }] });
  expect(JSON.stringify(messages).match(/base64/g)).toHaveLength(1);
});

test("replaceOldSnapshots works in prepareStep of one's own AI SDK loop", async () => {
  const go = (text) => ({ call: ['navigate', { url: stage.site.page(text) }] });
  const model = await stage.model([go('First page'), go('Second page'), 'Read.']);
  const { pagehand } = stage.start();
  await generateText({
    model: resolveModel(model.config),
    prompt: 'Read.',
    tools: Object.fromEntries(
      pagehand
        .list()
        .map(({ name, description, inputSchema }) => [
          name,
          tool({ description, inputSchema: jsonSchema(inputSchema), execute: (input) => pagehand.call(name, input) }),
        ]),
    ),
    stopWhen: stepCountIs(20),
    prepareStep: ({ messages }) => ({ messages: replaceOldSnapshots(messages) }),
  });
  expect([...new Set(model.requests[2].texts.join().match(/First page|Second page|replaced_by_later/g))]).toEqual([
    'replaced_by_later',
    'Second page',
  ]);
});

test('a task of 200 steps stays inside its context, and keeps the task and every note', async () => {
  const filler = '<p>Ordinary words fill the page. 这里还有一些中文。</p>'.repeat(40);
  let step = 0;
  const script = async ({ latest, texts }) => {
    const text = /Code K\d+/.exec(latest)?.[0].replace('Code', 'Saw');
    if (step++ === 199) return `DONE: ${new Set([text, ...texts.join().match(/Saw K\d+/g)]).size}`;
    await stage.evaluate(`code.textContent = 'Code K${step * 7}'`);
    return { text, call: ['take_snapshot', { full: true }] };
  };
  const options = { maxSteps: 200, contextTokens: 10_000 };
  const { pagehand, model } = await agentOn(`<p id=code></p>${filler}`, script, options);
  expect(await pagehand.execute('Collect the codes.')).toMatchObject({ success: true, steps: 200, data: '199' });
  const sizes = model.requests.map(({ body }) => encode(JSON.stringify([body.tools, body.messages])).length);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(10_000);
  expect(model.requests.every(({ texts }) => texts.join().includes('Collect the codes.'))).toBe(true);
}, 240_000);

test('a connection that breaks in the middle of a call is tried again, and the action runs once', async () => {
  const broken = (turn) => ({ ...click('Add')(turn), drop: true });
  const { pagehand, events } = await agentOn(COUNTER, [broken, click('Add'), 'DONE: Added.']);
  expect((await pagehand.execute('Add one.')).success).toBe(true);
  expect(events.filter(({ type }) => type === 'retry')).toMatchObject([
    { message: expect.stringContaining('broke off') },
  ]);
  expect(await stage.evaluate('clicks')).toBe(1);
});

test('a model that dies in the middle of a step gives a clear error, and the next task goes on', async () => {
  const second = await stage.model([click('Add'), 'DONE: Added.']);
  let revived = false;
  const customFetch = (url, init) => fetch(revived ? `${second.baseURL}/chat/completions` : url, init);
  const { pagehand, model } = await agentOn(COUNTER, [click('Add'), () => model.close().then(() => '')], {
    customFetch,
  });
  expect(await pagehand.execute('Add two.')).toMatchObject({
    success: false,
    ending: 'error',
    data: expect.stringMatching(/Could not reach the model at http:\/\/127.*Tried 3 times/),
  });
  revived = true;
  expect((await pagehand.execute('Go on.')).success).toBe(true);
  expect(await stage.evaluate('clicks')).toBe(2);
});

test.each([
  ['waits for the model', { text: 'Half a reply', stall: true }, 'text'],
  ['waits to try again', { status: 429, headers: { 'retry-after': '100' } }, 'retry'],
  [
    'is in a tool',
    { calls: [act({ do: 'wait', value: 'never' }).call, act({ do: 'press', value: 'a' }).call] },
    'tool-start',
  ],
  ['waits for the user', { call: ['ask_user', { question: 'Which?' }] }, 'tool-start'],
])('a task is cancelled while it %s, and the next one runs', async (_, move, moment) => {
  const html = `${COUNTER}<script>onkeydown = () => clicks += 10</script>`;
  const { pagehand, events } = await agentOn(html, [move, click('Add'), 'DONE: Added.'], {
    onAskUser: () => new Promise(() => {}),
  });
  const running = pagehand.execute('Wait.');
  await vi.waitUntil(() => events.some(({ type }) => type === moment), { timeout: 30_000 });
  await expect(pagehand.execute('Meanwhile.')).rejects.toThrow('already running');
  await pagehand.stop();
  expect(await running).toMatchObject({ success: false, ending: 'stopped' });
  expect((await pagehand.execute('Add one.')).success).toBe(true);
  expect(await stage.evaluate('clicks')).toBe(1);
});

test('stop() straight after execute() is not lost', async () => {
  const { pagehand } = await agentOn(COUNTER, click('Add'));
  const running = pagehand.execute('Add.');
  await pagehand.stop();
  expect((await running).ending).toBe('stopped');
});

test('a browser that cannot be reached ends the task before the model is asked', async () => {
  const [model, gone] = [await stage.model([]), await stage.model([])];
  await gone.close();
  const { pagehand } = stage.start({ model: model.config, cdp: gone.origin });
  expect(await pagehand.execute('Go.')).toMatchObject({ success: false, ending: 'error' });
  expect(model.requests).toEqual([]);
});
