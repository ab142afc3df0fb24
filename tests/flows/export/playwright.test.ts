import { text as readText } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { parseFlow } from '../../../src/flows';
import { toPlaywright } from '../../../src/flows/export/playwright';
import { Source } from '../../../src/flows/export/source';
import { literal } from '../../../src/flows/template';
import { runPlaywright } from '../../support/person';
import { serve } from '../../support/site';

const site = await serve();
afterAll(() => site.close());

const exported = (steps, rest = {}) =>
  toPlaywright(parseFlow(JSON.stringify({ version: 2, ...rest, steps })), (name) => `VAR_${name.toUpperCase()}`);
const on = (role, name, more) => ({ role, name, ...more });

test('an exported test does the job under the runner, and fails where a replay would', async () => {
  const stored = [];
  site.route('/api/claims', async (request, response) => {
    const body = await readText(request);
    if (!body.includes('taken')) stored.push(body);
    response.writeHead(body.includes('taken') ? 422 : 201).end();
  });
  const row = (name) =>
    `<li>${name} <button onclick="confirm('Sure?') && send('${name}', prompt('Why?'))">Approve</button>`;
  const page = site.page(`<label>Key <input id=key type=password></label> <label>Key hint <input></label>
    <label>Team <select id=team><option>Sales<option>Support</select></label> <label><input type=checkbox id=rush> Rush</label>
    <div role=combobox id=city onclick="cities.hidden = false"><b>City</b></div>
    <div id=cities hidden onclick="city.textContent = event.target.textContent; hidden = true"><p role=option>Riga<p role=option>Tartu</div>
    <ul>${['Order 10', 'Order 1', 'Order 11'].map(row).join('')}</ul><p id=out></p><script>
    async function send(...values) {
      const body = [key.value, team.value, rush.checked, city.textContent, ...values].join('|');
      await fetch('/api/claims', { method: 'POST', body });
      out.textContent = (body.includes('late') ? 'Not saved' : 'Saved') + ' as 42 (net)';
      location.hash = '/claims/42?new';
    }</script>`);
  const claim = (reason) =>
    exported(
      [
        { do: 'open', value: page },
        { do: 'fill', on: on('textbox', 'Key'), value: '{{key}}' },
        { do: 'select', on: on('combobox', 'Team'), value: 'Support' },
        { do: 'check', on: on('checkbox', 'Rush') },
        { do: 'select', on: on('combobox', 'City'), value: 'Tartu' },
        { do: 'click', on: on('button', 'Approve', { near: '{{first-order}}' }) },
        { do: 'accept' },
        {
          do: 'accept',
          value: '{{reason}}',
          sends: 'POST /api/claims 2xx',
          expect: { url: '/{{*}}#/claims/{{#}}', text: 'Saved as {{#}} (net)' },
        },
      ],
      { variables: { reason, 'first-order': 'Order 1' }, passwords: ['key'] },
    );
  const picker = site.page(
    '<button onclick="opener.document.body.append(` Picked`); setTimeout(() => window.close(), 200)">Use</button>',
  );
  const framed = site.page(
    `<p>Hotel <button onclick="this.after(' Booked')">Book</button><p>Taxi <button>Book</button>`,
  );
  const elsewhere = exported([
    {
      do: 'open',
      value: site.page(`<iframe src="${framed}"></iframe><button onclick="window.open('${picker}')">Pick</button>`),
    },
    { do: 'click', on: on('button', 'Book', { near: 'Hotel' }), frame: true, expect: { text: 'Booked' } },
    { do: 'click', on: on('button', 'Pick'), tab: 'opens' },
    { do: 'click', on: on('button', 'Use'), tab: 'closes', expect: { text: 'Picked' } },
  ]);
  const tab = (name) =>
    `<button class="text-current active:underline" data-active-colour=red onclick="classList.toggle('isActive')">${name}</button>`;
  const toggled = exported([
    { do: 'open', value: site.page(tab('Week')) },
    { do: 'click', on: on('button', 'Week'), expect: { state: 'selected' } },
    { do: 'click', on: on('button', 'Week'), expect: { state: 'not selected' } },
  ]);
  const files = {
    elsewhere,
    toggled,
    good: claim('due'),
    refused: claim('taken'),
    unsaved: claim('late').replace('toBeVisible()', 'toBeVisible({ timeout: 1500 })'),
  };
  const { good, refused, unsaved, ...others } = await runPlaywright(files, { VAR_KEY: 'dummy' });
  expect(good, files.good).toBe('');
  expect(stored[0]).toBe('dummy|Support|true|Tartu|Order 1|due');
  expect(others, elsewhere).toEqual({ elsewhere: '', toggled: '' });
  expect(refused).toContain('422');
  expect(unsaved).toContain('toBeVisible');
}, 240_000);

test('any text stays text, as a value and in a pattern', () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'\'"`$\\/*{}()[]|.+?^\n\r\u2028\u202e a中😀') });
  const run = (code, data) => new Function('data', 'literal', `return ${code}`)(data, () => 'X');
  fc.assert(
    fc.property(awkward, (text) => {
      fc.pre(!text.endsWith('\\') && !text.endsWith('{'));
      const source = new Source();
      expect(run(source.text(literal(text)))).toBe(text);
      expect(run(source.text(`${literal(text)}{{a-b}}`), { 'a-b': 'X' })).toBe(`${text}X`);
      const said = `a${text}a`.replace(/\s+/g, ' ');
      expect(`${said} 12`).toMatch(run(source.pattern(`${literal(said)} {{#}}`)));
      expect(`${said}X`).toMatch(run(source.pattern(`${literal(said)}{{a}}`), {}));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  [{ do: 'extract' }, /^Step 2, extract, has no equivalent/],
  [{ do: 'fill', on: on('textbox', 'Body'), value: 'b', find: 'a' }, /^Step 2, fill textbox "Body".*one passage/],
  [{ do: 'click', on: on('clickable', '') }, /^Step 2, click clickable.*neither a role nor any text/],
])('a step with no equivalent is named: %j', (step, message) => {
  const refusal = expect.objectContaining({ code: 'unsupported', message: expect.stringMatching(message) });
  expect(() => exported([{ do: 'open', value: 'example.com' }, step])).toThrow(refusal);
});
