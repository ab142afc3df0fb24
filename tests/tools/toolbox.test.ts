import { encode } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { parseElements } from '../../src/snapshot/format';
import { startMcp } from '../support/mcp';
import { useStage } from '../support/stage';

const stage = useStage(['--enable', 'evaluate,read_logs']);
const failure = async (name, input) => {
  const { text, isError } = await stage.call(name, input);
  expect(isError, text).toBe(true);
  return text;
};
const chapter = (n) => `<h2>Chapter ${n}</h2><p>${`Sentence of chapter ${n}. `.repeat(60)}</p>`;
const BOOK = Array.from({ length: 40 }, (_, n) => chapter(n + 1)).join('');

test('lists eight annotated tools in at most 1,400 tokens, and keeps the opt-in ones off', async () => {
  const mcp = await startMcp();
  const { tools } = await mcp.client.listTools();
  const off = await mcp.call('evaluate', { script: '1' }).catch((error) => error);
  await mcp.close();
  expect(tools).toHaveLength(8);
  expect(encode(JSON.stringify(tools)).length).toBeLessThanOrEqual(1400);
  const readOnly = (name) => tools.find((tool) => tool.name === name).annotations.readOnlyHint;
  expect([readOnly('take_snapshot'), readOnly('act')]).toEqual([true, false]);
  expect(off.message).toContain('There is no tool "evaluate"');
});

describe('a page over the budget', () => {
  test('shows what is on screen, and an outline whose UIDs open the rest', async () => {
    await stage.open(BOOK);
    await stage.evaluate('document.querySelectorAll("h2")[19].scrollIntoView()');
    const reply = await stage.ok('take_snapshot');
    expect(encode(reply).length).toBeLessThanOrEqual(3300);
    expect(reply).toContain('## Chapter 20\n');
    expect(reply).not.toContain('Sentence of chapter 2.');
    expect(reply).toMatch(/<\/page>\nMore: take_snapshot \{"from": \d+\}$/);
    const { uid, name } = parseElements(reply).at(-1);
    expect(await stage.ok('take_snapshot', { uid })).toContain(`Sentence of ${name.toLowerCase()}.`);
  });

  test('is cut between code blocks, not inside one', async () => {
    const block = (n) =>
      `<pre>${Array.from({ length: 30 }, (_, line) => `block${n} = line(${line})`).join('\n')}</pre>`;
    const reply = await stage.open(Array.from({ length: 30 }, (_, n) => block(n)).join(''));
    expect(reply.match(/= line\(29\)$/gm)).toHaveLength(reply.match(/= line\(0\)$/gm).length);
  });

  test('is skimmed when it is a very long list, with no loss of what is on screen or further on', async () => {
    const dialog = '<div style="position:fixed;inset:30%;background:white">Confirm the order</div>';
    const row = (n) => `<div>Stock item number ${n} of the northern depot.${n === 4321 ? dialog : ''}</div>`;
    await stage.open(`<div>${Array.from({ length: 5000 }, (_, n) => row(n)).join('')}</div><button>Idle</button>`);
    const reply = await stage.ok('take_snapshot');
    expect(reply).toMatch(/number 0 .*Confirm the order.*Not shown, of over/s);
    const last = Number(/number (\d+) of the northern depot\.\n…/.exec(reply)[1]);
    const more = await stage.ok('take_snapshot', JSON.parse(/\{"from.*/.exec(reply)[0]));
    expect(more.split('\n')[1]).toContain(`number ${last + 1} `);
    expect(await stage.ok('search_page', { query: 'number 3777' })).toContain('number 3777');
    await stage.ok('take_snapshot');
    expect(await stage.act('press', undefined, 'Shift')).toContain('Nothing changed');
  });

  test("gives its alerts and invalid fields with a query's matches", async () => {
    const url = stage.site.page(`<a href=/import>Import</a><p>Help<p>Terms<p>Shipping
      <div role=alert><p>Line 1 has too few columns.</div><p>Notes<p><input aria-label=Separator aria-invalid=true>`);
    const reply = await stage.ok('navigate', { url, query: 'Import' });
    expect(reply).toMatch(/too few columns[\s\S]*invalid Separator[\s\S]*Import/);
    expect(reply).not.toContain('Shipping');
  });

  test('is opened with a query for only its matches, or as usual if there are none', async () => {
    const url = stage.site.page(`${BOOK}<button onclick="this.after('Ordered')">Order a copy</button>`);
    const found = await stage.ok('navigate', { url, query: 'order a' });
    expect(found).toContain(`<page matches url="${url}">`);
    expect(encode(found).length).toBeLessThan(150);
    const clicked = await stage.ok('act', { actions: [{ do: 'click', uid: parseElements(found).at(-1).uid }] });
    expect(clicked).toMatch(/<page changes>.*Ordered/s);
    expect(await stage.ok('navigate', { url, query: 'refund' })).toMatch(/## Chapter 1\n.*The query has no match/s);
  });

  test("is reached by an action with a query, which never hides a page's changes", async () => {
    await stage.open(
      `<a href="${stage.site.page(`${BOOK}<p>Total 41`)}">Read</a><button onclick="this.after('Sold out')">Total</button>`,
    );
    const click = async (name) => {
      const { uid } = parseElements(await stage.ok('take_snapshot')).find((each) => each.name === name);
      return stage.ok('act', { actions: [{ do: 'click', uid }], query: 'Total' });
    };
    expect(await click('Total')).toMatch(/<page changes>.*Sold out/s);
    expect(await click('Read')).toMatch(/<page matches url=.*:text Total\] 41\n<\/page>$/s);
  });

  test('is searched whole, by text, glob and regex', async () => {
    await stage.open(`${BOOK}<p>Total (net): 41.50 €</p>`);
    for (const query of ['total (NET)', 'Total*50', '/\\d+\\.\\d\\d €/']) {
      expect(await stage.ok('search_page', { query })).toMatch(/\[\d+:text [^\]]*(Total|41)/);
    }
    expect(encode(await stage.ok('search_page', { query: 'Sentence' })).length).toBeLessThanOrEqual(3300);
  });
});

describe('bad input names the cause, and the server goes on', () => {
  test.each([
    ['act', { actions: [{ do: 'click', uid: 987_654 }] }, 'There is no UID 987654'],
    ['act', { actions: [{ do: 'smash', uid: 1 }] }, 'click'],
    ['act', { actions: [{ do: 'press', value: 'Control+Banana' }] }, 'Banana'],
    ['act', {}, 'actions'],
    ['take_snapshot', { from: 99_999 }, 'the page ends at'],
    ['search_page', { query: '/(open/' }, 'regex is not valid'],
    ['navigate', { url: 'http://no-such-host.invalid/' }, 'no such host'],
    ['navigate', { url: 'two words' }, 'address'],
    ['tabs', { do: 'select', id: 999 }, 'There is no tab 999'],
  ])('%s %j', async (name, input, cause) => {
    await stage.open('<p>Fine</p>');
    expect(await failure(name, input)).toContain(cause);
    expect(await stage.open('<p>Again</p>')).toContain('Again');
  });

  test('null for an optional argument, a UID as a string and an address without a scheme all work', async () => {
    const url = stage.site.page('<button onclick="hit = 1">Go</button>').replace('http://', '');
    const [{ uid }] = parseElements(await stage.ok('navigate', { url }));
    await stage.ok('act', { actions: [{ do: 'click', uid: String(uid), value: null, at: null }] });
    expect(await stage.evaluate('hit')).toBe(1);
  });
});

test('goes back and forward, with UIDs that work', async () => {
  await stage.open('<button onclick="hit = 1">First</button>');
  await stage.ok('navigate', { url: stage.site.page('Second') });
  const [{ uid }] = parseElements(await stage.ok('navigate', { url: 'back' }));
  await stage.act('click', uid);
  expect(await stage.evaluate('hit')).toBe(1);
  expect(await stage.ok('navigate', { url: 'forward' })).toContain('Second');
});

test('evaluate gives a fenced value within the budget, or the error', async () => {
  await stage.open('');
  expect(await stage.ok('evaluate', { script: 'Promise.resolve({ a: [1] })' })).toBe(
    '<page result>\n{"a":\\[1\\]}\n</page>',
  );
  expect(encode(await stage.ok('evaluate', { script: '"word ".repeat(1e5)' })).length).toBeLessThanOrEqual(3300);
  expect(await failure('evaluate', { script: 'missing()' })).toContain('missing is not defined');
});

test('read_logs gives the console and the requests, with credentials masked', async () => {
  await stage.open(
    `<script>console.error('Boom'); fetch('/slow?ms=0', { headers: { authorization: 'Bearer s3cr3t', 'x-api-key': 'k3y' } })</script>`,
  );
  const logs = await stage.ok('read_logs', { headers: true });
  expect(logs).toMatch(/Boom/);
  expect(logs).toMatch(/slow\?ms=0 200.*authorization/is);
  expect(logs).not.toMatch(/s3cr3t|k3y/);
});
