import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type Shop, startShop } from '../../examples/shop/shop';
import { parseFlow, Recorder, replay, stringifyFlow } from '../../src/flows';
import { openToolbox } from '../../src/node/engine';
import { LOOPBACK_ONLY } from '../support/chromium';
import { act, startModel } from '../support/model';
import { useShell } from '../support/shell';
import { serve } from '../support/site';
import { userOf } from '../support/user';

const site = await serve();
const tools = openToolbox({ browserArgs: LOOPBACK_ONLY });
afterAll(async () => {
  await tools.close();
  site.close();
});
const shell = useShell();
const inPage = async (script) => (await tools.session.tab()).evaluate(script);

/** Records what `work` does on a page, and gives the flow as it comes back from its file. */
async function record(html, work) {
  const recorder = new Recorder(tools);
  const user = userOf(tools);
  await user.ok('navigate', { url: site.page(html, '/app') });
  await work(user);
  recorder.stop();
  return parseFlow(stringifyFlow(recorder.flow('A task')));
}
function replayOn(html, flow, options = {}) {
  site.page(html, '/app');
  return replay(tools, flow, { timeoutMs: 300, ...options });
}

describe('a flow saved in the shop', () => {
  let shop: Shop;
  let reshuffled: Shop;
  beforeAll(async () => {
    [shop, reshuffled] = await Promise.all([startShop(), startShop({ reshuffle: true })]);
    const model = await startModel([
      (turn) => act({ do: 'click', uid: turn.uid('Red city bicycle') }),
      (turn) =>
        act({ do: 'select', uid: turn.uid('Size'), value: 'Medium' }, { do: 'click', uid: turn.uid('Add to basket') }),
      (turn) => act({ do: 'click', uid: turn.uid('Go to checkout') }),
      (turn) =>
        act(
          { do: 'fill', uid: turn.uid('Full name'), value: 'Demo Customer' },
          { do: 'fill', uid: turn.uid('Email'), value: 'customer@example.org' },
          { do: 'select', uid: turn.uid('Country'), value: 'Estonia' },
          { do: 'check', uid: turn.uid('Gift wrap') },
          { do: 'click', uid: turn.uid('Place order') },
        ),
      'DONE: Ordered.',
    ]);
    await shell.ok('run', 'Buy the red bicycle', '--url', shop.url, '--save', 'buy.yaml', ...model.flags);
    await model.close();
  });
  afterAll(() => Promise.all([shop.close(), reshuffled.close()]));

  test('replays with no model, and other values, after the markup is reshuffled', async () => {
    expect(shell.read('buy.yaml')).not.toMatch(/uid|#\w|\bdiv\b/);
    await shell.ok('replay', 'buy.yaml', '--url', reshuffled.url, '--var', 'full_name=李雷', '--var', 'size=Large');
    expect(reshuffled.orders).toMatchObject([
      {
        name: '李雷',
        email: 'customer@example.org',
        giftWrap: true,
        lines: [{ product: { name: 'Red city bicycle' }, size: 'Large' }],
      },
    ]);
    expect(shop.orders).toHaveLength(1);
  });

  test('stops when the site does not take the values, and says what the site said', async () => {
    const { code, err } = await shell.run('replay', 'buy.yaml', '--var', 'email=a@b', '--timeout', '0.3');
    expect(code).toBe(1);
    expect(err).toMatch(/Stopped at step 10 of 10, click button "Place order".*Enter an email address/);
  });

  test('with --heal, has the model mend the step, shows the change and saves it', async ({ onTestFinished }) => {
    shell.write('old.yaml', `# Mine\n${shell.read('buy.yaml').replace('name: Place order', 'name: Buy now')}`);
    const broken = await shell.run('replay', 'old.yaml', '--timeout', '0.3');
    expect(broken).toMatchObject({ code: 1, err: expect.stringContaining('the page has no button "Buy now"') });
    const before = shop.orders.length;

    const model = await startModel([{ call: ['take_snapshot', {}] }, (turn) => `DONE: ${turn.uid('Place order')}`]);
    onTestFinished(model.close);
    const { code, err } = await shell.run('replay', 'old.yaml', '--timeout', '0.3', '--heal', ...model.flags);
    expect(err).toContain('- click button "Buy now"\n+ click button "Place order"');
    expect(code).toBe(0);
    expect(model.requests[0].tools).toEqual(['take_snapshot', 'search_page']);
    expect(shop.orders).toHaveLength(before + 1);
    expect(shell.read('old.yaml')).toBe(`# Mine\n${shell.read('buy.yaml')}`);
  });

  test('is not saved if the task fails, and a bad path is refused before the task', async ({ onTestFinished }) => {
    const model = await startModel(['FAILED: No such thing.']);
    onTestFinished(model.close);
    expect((await shell.run('run', 'Buy', '--save', 'no/such/folder.yaml', ...model.flags)).code).toBe(2);
    expect(model.requests).toEqual([]);
    expect((await shell.run('run', 'Buy', '--url', shop.url, '--save', 'failed.yaml', ...model.flags)).code).toBe(1);
    expect(existsSync(join(shell.cwd, 'failed.yaml'))).toBe(false);
  });
});

describe('targets', () => {
  const remove = `onclick="window.removed = this.parentNode.closest('tr,li,section').dataset.who; this.parentNode.closest('tr,li,section').remove()"`;
  const layouts = {
    table: (names) =>
      `<table>${names.map((who) => `<tr data-who="${who}"><td>${who}<td>Member<td><button ${remove}>Delete</button>`).join('')}</table>`,
    list: (names) =>
      `<ul>${names.map((who) => `<li data-who="${who}">${who} <button ${remove}>Delete</button>`).join('')}</ul>`,
    cards: (names) =>
      names
        .map(
          (who) => `<section data-who="${who}"><h2>${who}</h2><p>Member</p><button ${remove}>Delete</button></section>`,
        )
        .join(''),
  };

  test.each(Object.keys(layouts))('in a %s, follow their record and never take another', async (kind) => {
    const page = layouts[kind];
    const flow = await record(page(['Ann', 'Bob', 'Cy']), (user) => user.act('click', { name: 'Delete', nth: 1 }));
    expect(await replayOn(page(['Dee', 'Cy', 'Bobby', 'Bob']), flow)).toMatchObject({ success: true });
    expect(await inPage('window.removed')).toBe('Bob');
    for (const [names, reason] of [
      [['Ann'], 'missing'],
      [['Ann', 'Cy'], 'missing'],
      [['Bob', 'Bob'], 'ambiguous'],
    ]) {
      expect(await replayOn(page(names), flow), names.join()).toMatchObject({ success: false, steps: 1, reason });
      expect(await inPage('window.removed')).toBeUndefined();
    }
  });

  test('follow what was typed', async () => {
    const page = `<label>Find <input></label>${layouts.table(['Ann', 'Bob', 'Cy'])}`;
    const flow = await record(page, async (user) => {
      await user.act('fill', 'Find', 'Bob');
      await user.act('click', { name: 'Delete', nth: 1 });
    });
    expect(await replayOn(page, flow, { variables: { find: 'Cy' } })).toMatchObject({ success: true });
    expect(await inPage('window.removed')).toBe('Cy');
  });

  test('may be plain text that a search found', async () => {
    const page = (more) =>
      `${more}<p>Read the <span>small print</span> first.</p><script>onclick = (e) => { window.hit = e.target.textContent }</script>`;
    const flow = await record(page(''), (user) => user.act('click', 'small print'));
    expect(await replayOn(page('<p>BrowserEvent</p>'), flow)).toMatchObject({ success: true });
    expect(await inPage('window.hit')).toBe('small print');
  });
});

describe('steps', () => {
  test('answer dialogs and follow tabs', async () => {
    const other = site.page('<h1>Terms</h1><button onclick="this.outerHTML = `<p>Agreed</p>`">Agree</button>');
    const page = `<a href="${other}" target="_blank">Terms</a><button onclick="out.textContent = 'Hello ' + prompt('Who?')">Greet</button><p id="out">`;
    const flow = await record(page, async (user) => {
      await user.act('click', 'Terms');
      await user.act('click', 'Agree');
      await user.ok('tabs', { do: 'close' });
      await user.act('click', 'Greet');
      await user.act('accept', undefined, 'Ann');
    });
    expect(flow.steps.at(-1)).toEqual({ do: 'accept', value: '{{text}}', expect: { text: 'Hello {{text}}' } });
    expect(await replayOn(page, flow, { variables: { text: '{{#}} (Bob)' } })).toMatchObject({ success: true });
    expect(await inPage('out.textContent')).toBe('Hello {{#}} (Bob)');
  });

  test.each(['fill', 'type'])('never hold a password given by %s', async (verb) => {
    const page = '<label>PIN <input type="password" id="pin"></label>';
    const flow = await record(page, async (user) => {
      await user.act('click', 'PIN');
      await user.act(verb, verb === 'fill' ? 'PIN' : undefined, 'hunter-22');
    });
    expect(JSON.stringify(flow)).not.toContain('hunter');
    await expect(replayOn(page, flow)).rejects.toThrow('needs a value for: pin');
    const said = [];
    await replayOn(page, flow, { variables: { pin: 'other-33' }, onStep: (_, text) => said.push(text) });
    expect(await inPage('pin.value')).toBe('other-33');
    expect(said.join()).not.toContain('other-33');
  });

  test('say so when an address leads elsewhere', async () => {
    const flow = await record('<button>Save</button>', (user) => user.act('click', 'Save'));
    site.page('Sign in', '/login');
    site.route('/app', (_, response) => response.writeHead(302, { location: '/login' }).end());
    expect((await replay(tools, flow, { timeoutMs: 300 })).message).toMatch(
      /step 1 of 2.*should be "\/app" and is "\/login"/,
    );
  });

  test('fail when nothing follows, unless the model finds the same news in other words', async () => {
    const page = (words) => `<button onclick="out.textContent = '${words}'">Save</button><p id="out">`;
    const flow = await record(page('Saved'), (user) => user.act('click', 'Save'));
    expect(await replayOn(page(''), flow)).toMatchObject({ reason: 'unexpected' });
    expect(await replayOn(page(''), flow, { heal: async () => 'YES' })).toMatchObject({ reason: 'unexpected' });
    expect(await replayOn(page('Disk full'), flow, { heal: async () => 'NO' })).toMatchObject({ reason: 'unexpected' });
    const { mends } = await replayOn(page('All stored'), flow, { heal: async () => 'YES' });
    expect(mends).toMatchObject([{ index: 1, after: { expect: { text: 'All stored' } } }]);
  });

  test('are recorded without hiding from the model what changed while it thought', async () => {
    const recorder = new Recorder(tools);
    onTestFinished(recorder.stop);
    const user = userOf(tools);
    await user.ok('navigate', { url: site.page('<button id="b">Follow</button>') });
    const uid = await user.uid('Follow');
    await inPage('b.textContent = "Unfollow"');
    await user.refused('stale', 'Unfollow', 'click', uid);
  });
});

test('a saved extraction prints all of its data when replayed', async ({ onTestFinished }) => {
  const table = (count) =>
    `<table><tr><th>Part<th>Price${Array.from({ length: count }, (_, n) => `<tr><td>Part ${n}<td>${n} €`).join('')}</table>`;
  const model = await startModel([{ call: ['extract', { format: 'json' }] }, 'DONE: Copied.']);
  onTestFinished(model.close);
  await shell.ok(
    'run',
    'Copy the table',
    '--url',
    shell.write('parts.html', `<meta charset=utf-8>${table(3)}`),
    '--save',
    'copy.yaml',
    ...model.flags,
  );
  shell.write('parts.html', `<meta charset=utf-8>${table(900)}`);
  const rows = JSON.parse(await shell.ok('replay', 'copy.yaml'));
  expect([rows.length, rows[899]]).toEqual([900, { Part: 'Part 899', Price: '899 €' }]);
});

describe('a flow file', () => {
  const step = 'steps:\n  - do: fill\n    on: { role: textbox, name: Code }\n';

  test('keeps values as they were typed, however it was saved', () => {
    const { steps } = parseFlow(`\ufeffversion: 1\n${step}    value: 007\n`.replaceAll('\n', '\r\n'));
    expect(steps[0].value).toBe('007');
  });

  test.each([
    ['name: not a flow', /line 1: this is not a flow/],
    ['version: 3\nsteps: []', /version 3.*Update Pagehand/],
    [`version: 1\n${step}`, /line 3: step 1: fill needs "value"/],
    [`version: 1\n${step}    value: {{code}}`, /line 5: text that starts with \{\{ needs quotes/],
    [`version: 1\n${step}    value: x\n    expct: {}`, /step 1: .*expct/],
    ['version: 1\nsteps:\n\t- do: wait', /line 3: not valid YAML/],
  ])('is refused with its cause: %j', (source, message) => {
    expect(() => parseFlow(source)).toThrow(message);
  });
});
