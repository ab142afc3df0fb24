import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, stepCountIs } from 'ai';
import { expect, test, vi } from 'vitest';
import { useLibrary } from '../../support/library';
import { act } from '../../support/model';

const stage = useLibrary();
const FORM = `<label>Town <input id=town></label><button onclick="out.textContent = 'Sent to ' + town.value">Send</button><p id=out>`;

test('records a flow and replays it with other values', async () => {
  const user = stage.start();
  const flow = await user.pagehand.record(async () => {
    await user.ok('navigate', { url: stage.site.page(FORM) });
    await user.act('fill', 'Town', 'Narva');
    await user.act('click', 'Send');
  });
  expect(await user.pagehand.replay(flow, { town: 'Tartu' })).toMatchObject({ success: true, steps: 3 });
  expect(await stage.evaluate('out.textContent')).toBe('Sent to Tartu');
});

test('keeps a recorded batch of actions within the budget', async () => {
  const user = stage.start({ maxTokens: 400 });
  await user.ok('navigate', {
    url: stage.site.page(
      `<button onclick="for (let n = 0; n < 300; n++) document.body.appendChild(document.createElement('p')).append('Row ' + Math.random())">More</button>`,
    ),
  });
  const click = { do: 'click', uid: await user.uid('More') };
  let text;
  await user.pagehand.record(async () => {
    text = await user.ok('act', { actions: [click, click, click] });
  });
  expect(text.length).toBeLessThan(400 * 4);
});

test('gives the AI SDK tools that send a model only the text', async () => {
  const { pagehand } = stage.start();
  const url = stage.site.page('<table><tr><th>Item<th>Price<tr><td>Bolt<td>2<tr><td>Nut<td>1</table>');
  const calls = [
    ['navigate', { url }],
    ['extract', {}],
  ];
  const sent = [];
  const fetch = async (_, { body }) => {
    const [name, input] = calls[sent.push(JSON.parse(body)) - 1] ?? [];
    const tool_calls = name && [{ id: name, type: 'function', function: { name, arguments: JSON.stringify(input) } }];
    return Response.json({
      choices: [
        { message: { role: 'assistant', content: 'ok', tool_calls }, finish_reason: name ? 'tool_calls' : 'stop' },
      ],
    });
  };
  const model = createOpenAICompatible({ name: 'scripted', baseURL: stage.site.origin, fetch })('scripted');
  const { steps } = await generateText({
    model,
    prompt: 'Read it',
    tools: pagehand.aiTools(),
    stopWhen: stepCountIs(3),
  });
  const { output } = steps[1].toolResults[0];
  expect(output.file.text).toContain('Bolt,2');
  expect(sent[2].messages.at(-1).content).toBe(output.text);
  expect(sent[0].tools.find((tool) => tool.function.name === 'navigate').function.parameters.required).toEqual(['url']);
});

test('disposes of its agent when it is closed, as `await using` does', async () => {
  const onDispose = vi.fn();
  const model = await stage.model(['DONE: ok']);
  const { pagehand } = stage.start({ model: model.config, onDispose });
  await pagehand.execute('Look');
  await pagehand[Symbol.asyncDispose]();
  expect(onDispose).toHaveBeenCalledOnce();
});

test('passes every text of a step through transformPageContent', async () => {
  const user = stage.start();
  await user.ok('navigate', { url: stage.site.page('<title>555-0101</title><button>Call 555-0101</button>') });
  await user.pagehand.close();
  const model = await stage.model([act({ do: 'click', uid: 1 }), { call: ['extract', {}] }, 'DONE: ok']);
  const transformPageContent = (text) => text.replaceAll('555-0101', 'a number');
  const { history } = await stage.start({ model: model.config, transformPageContent }).pagehand.execute('Call');
  expect(history[1].outcomes[0].target.name).toBe('Call a number');
  expect(JSON.stringify(history)).not.toContain('555-0101');
});

test('what the browser did during a cancelled call is told by the next reply, once', async () => {
  const user = stage.start();
  const cancel = new AbortController();
  const popup = stage.site.page('<button onclick="fetch(\'/pressed\')">Press</button>');
  stage.site.route('/pressed', (_, response) => response.end(cancel.abort()));
  await user.ok('navigate', { url: stage.site.page(`<a target=_blank href="${popup}">Open</a>`) });
  const actions = [
    { do: 'click', uid: await user.uid('Open') },
    { do: 'press', value: 'Tab' },
    { do: 'press', value: 'Enter' },
    { do: 'wait', value: 'Never comes' },
  ];
  expect(await user.pagehand.call('act', { actions }, { signal: cancel.signal })).toMatchObject({ code: 'cancelled' });
  expect((await user.call('take_snapshot')).notices).toMatchObject([{ type: 'opened' }]);
  expect((await user.call('take_snapshot')).notices).toBeUndefined();
});
