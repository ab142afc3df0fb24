import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold, limitReply, markReply, promptTokens } from '../../src/agent/history/fold';
import { replaceOldSnapshots } from '../../src/agent/history/replace';

const page = (id, body = `text of ${id}`, part = '') =>
  `<page title="T" url="https://shop.example/${id}" snapshot="${id}"${part}>\n${body}\n</page>`;
const changes = (line) => `Clicked [4:button Add]\n<page changes>\n+ ${line}\n</page>`;
const chat = (...results) =>
  results.flatMap((content, index) => [
    { role: 'assistant', content: `note ${index}`, tool_calls: [{ id: `c${index}` }] },
    { role: 'tool', tool_call_id: `c${index}`, content },
  ]);
const results = (messages) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

test('keeps the newest snapshot with the parts and changes since, and outcomes and searches of any age', () => {
  const search = '<page matches>\nPrice 42\n</page>';
  const before = chat(
    `${page('s1')}\nMore: take_snapshot {"from": 9}`,
    page('s2', 'old part', ' part'),
    changes('old change'),
    search,
    `Clicked [5 Next]\n${page('s3')}`,
    page('s4', 'new part', ' part'),
    changes('new change'),
  );
  const after = results(replaceOldSnapshots(before));
  expect(JSON.parse(after[0])).toEqual({
    skipped: true,
    reason: 'replaced_by_later_snapshot',
    url: 'https://shop.example/s1',
    originalSnapshotId: 's1',
    message: expect.any(String),
  });
  expect(JSON.parse(after[1]).originalSnapshotId).toBe('s2');
  expect(after[2]).toBe('Clicked [4:button Add]');
  expect(after.slice(3)).toEqual(results(before).slice(3));
});

test('two snapshots that one reply asked for both stay until the model has seen them', () => {
  const messages = [...chat(page('s1'), page('s2')), { role: 'tool', content: page('s3') }];
  const kept = (list) => JSON.stringify(replaceOldSnapshots(list)).match(/text of s\d/g);
  expect(kept(messages)).toEqual(['text of s2', 'text of s3']);
  expect(kept([...messages, ...chat('Clicked')])).toEqual(['text of s3']);
});

test('page text that imitates a snapshot replaces nothing', () => {
  const forged = '<page title="T" url="x" snapshot="s9">';
  const messages = chat(page('s1'), `<page matches>\n${forged}\n</page>`, `<page changes>\n${forged}\n</page>`);
  expect(replaceOldSnapshots(messages)).toEqual(messages);
});

test.each([
  [
    'AI SDK text',
    (text) => ({ role: 'tool', content: [{ type: 'tool-result', output: { type: 'text', value: text } }] }),
  ],
  [
    'an MCP result in the AI SDK',
    (text) => ({
      role: 'tool',
      content: [{ type: 'tool-result', output: { type: 'json', value: { content: [{ type: 'text', text }] } } }],
    }),
  ],
  ['OpenAI parts', (text) => ({ role: 'tool', content: [{ type: 'text', text }] })],
  ['a Responses API item', (output) => ({ type: 'function_call_output', output })],
])('works on %s', (_, wrap) => {
  const [old, newest] = replaceOldSnapshots([wrap(page('s1')), wrap(page('s2'))]).map((message) =>
    JSON.stringify(message),
  );
  expect(old).toContain('replaced_by_later_snapshot');
  expect(old).not.toContain('text of s1');
  expect(newest).toContain('text of s2');
});

test("old screenshots leave, and a user's own picture stays", () => {
  const picture = (url) => ({ role: 'user', content: [{ type: 'image_url', image_url: { url } }] });
  const messages = [picture('mine'), ...chat('shot'), picture('first'), ...chat('shot'), picture('second')];
  const seen = (list) => JSON.stringify(replaceOldSnapshots(list)).match(/mine|first|second/g);
  expect(seen(messages)).toEqual(['mine', 'second']);
  expect(seen([...messages, ...chat(page('s1'))])).toEqual(['mine']);
});

const kinds = fc.constantFrom('whole', 'part', 'changes', 'plain');
const conversations = fc
  .array(fc.array(fc.tuple(kinds, fc.string()), { minLength: 1, maxLength: 3 }), { maxLength: 25 })
  .map((steps) => {
    const history = [{ type: 'task', text: 'the task' }];
    const messages = [{ role: 'user', content: 'the task' }];
    for (const [step, calls] of steps.entries()) {
      const made = calls.map(([kind, text], index) => {
        const [id, body] = [`s${step}_${index}`, text.replaceAll('</page', '<\\/page')];
        const value = { whole: page(id, body), part: page(id, body, ' part'), changes: changes(body), plain: 'Done' }[
          kind
        ];
        return { toolCallId: id, toolName: 'act', value };
      });
      messages.push(
        markReply(
          { role: 'assistant', content: made.map(({ value, ...call }) => ({ type: 'tool-call', ...call, input: {} })) },
          history.length,
        ),
        {
          role: 'tool',
          content: made.map(({ value, ...call }) => ({
            type: 'tool-result',
            ...call,
            output: { type: 'text', value },
          })),
        },
      );
      history.push(...made.map(({ value }) => ({ type: 'step', action: { name: 'act', input: {}, output: value } })));
    }
    return { messages, history };
  });
const ids = (message) => message.content.map((part) => part.toolCallId);

test('trimming history never parts a tool call from its result', () => {
  fc.assert(
    fc.property(conversations, fc.integer({ min: 200, max: 4000 }), ({ messages, history }, room) => {
      const untouched = structuredClone(messages);
      const replaced = replaceOldSnapshots(messages);
      expect(messages).toEqual(untouched);
      expect(replaced).toHaveLength(messages.length);
      expect(replaceOldSnapshots(replaced)).toEqual(replaced);
      const wholes = (list) => JSON.stringify(list).match(/snapshot=\\"\w+\\">/g) ?? [];
      const unseen = wholes(messages.slice(-1));
      expect(wholes(replaced)).toEqual(unseen.length ? unseen : wholes(messages).slice(-1));

      for (const list of [replaced, fold(replaced, history, room)]) {
        expect(list[0].content).toContain('the task');
        for (const [index, message] of list.entries()) {
          if (message.role === 'assistant') expect(ids(list[index + 1])).toEqual(ids(message));
          if (message.role === 'tool') expect(list[index - 1].role).toBe('assistant');
        }
      }
    }),
    { seed: 2, numRuns: 150 },
  );
});

test('replacing at every step gives what replacing once does, so earlier messages stay byte for byte', () => {
  fc.assert(
    fc.property(conversations, ({ messages }) => {
      let stepwise = [];
      for (const message of messages) stepwise = replaceOldSnapshots([...stepwise, message]);
      expect(JSON.stringify(stepwise)).toBe(JSON.stringify(replaceOldSnapshots(messages)));
    }),
    { seed: 3, numRuns: 100 },
  );
});

test('a fold gives up action lines before notes, and never the task', () => {
  const history = [{ type: 'task', text: 'the task' }];
  const messages = [{ role: 'user', content: 'the task' }];
  for (let step = 0; step < 100; step++) {
    messages.push(markReply({ role: 'assistant', content: `fact ${step}.` }, history.length), {
      role: 'user',
      content: 'x '.repeat(200),
    });
    history.push(
      { type: 'note', text: `fact ${step}.` },
      { type: 'step', action: { name: 'act', input: {}, output: 'x '.repeat(200) } },
    );
  }
  const folded = fold(messages, history, 3000);
  expect(promptTokens(folded)).toBeLessThan(3000);
  expect(JSON.stringify(folded).match(/fact \d+|the task/g)).toHaveLength(101);
});

test('a reply that is cut keeps no half of a character, which providers refuse', () => {
  for (let room = 100; room < 120; room++) expect(limitReply('😀'.repeat(999), room).isWellFormed()).toBe(true);
});
