import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useLibrary } from '../support/library';

const stage = useLibrary([], { blank: false });

test('gives each outcome, the failure and the page as data', async () => {
  const user = stage.start();
  const url = stage.site.page(
    '<label>Size <select><option>Small<option>Large</select></label><input type=password aria-label=PIN>',
  );
  const long = `${url}?${'airline=1&'.repeat(50)}`;
  expect(await user.call('navigate', { url: long })).toMatchObject({
    page: { kind: 'snapshot', url: long },
    elements: [{ role: 'combobox', name: 'Size', value: 'Small' }, { name: 'PIN' }],
  });
  const [size, pin] = [await user.uid('Size'), await user.uid('PIN')];
  const actions = [
    { do: 'fill', uid: pin, value: 'open sesame', to: size },
    { do: 'select', uid: size, value: 'Lrge' },
    { do: 'click', uid: size },
  ];
  const reply = await user.call('act', { actions });
  expect(JSON.parse(JSON.stringify(reply))).toMatchObject({
    isError: true,
    code: 'refused',
    untried: 1,
    outcomes: [
      { verb: 'fill', status: 'done', secret: true, target: { uid: pin, name: 'PIN' } },
      { verb: 'select', status: 'refused', failure: { reason: { kind: 'no-option', options: ['Large', 'Small'] } } },
    ],
    page: { kind: 'changes' },
  });
  expect(reply.summary).toContain('Ignored "to", which fill does not use.');
  expect(JSON.stringify(reply)).not.toContain('sesame');
});

test('names an unknown argument, also inside actions that were sent as text', async () => {
  const reply = await stage.start().call('act', { actions: '[{"do":"click","uid":1,"force":true}]' });
  expect(reply).toMatchObject({ code: 'input', text: expect.stringContaining('there is no "force"') });
});

test('has a secret in no field, wherever the page puts it and wherever a cut falls', async () => {
  const word = fc.stringMatching(/^[a-z]{14,30}$/).map((letters) => `Q${letters}`);
  const property = fc.asyncProperty(word, fc.integer({ min: 30, max: 125 }), async (value, offset) => {
    const text = `${'x'.repeat(offset)} ${value}`;
    const rules = { secrets: { KEY: { value, sites: ['localhost'] } } };
    const user = stage.start({ rules, enable: ['evaluate', 'read_logs'] });
    const steps = [];
    user.pagehand.listen((step) => steps.push(step));
    const page =
      stage.site.page(`<title>${text}</title><h1>${text}</h1><button onclick="alert(textContent)">${text}</button>
      <select aria-label=Size><option>${text}</select><input aria-label=Note oninput="value = document.title">
      <button onclick="console.log(document.title); fetch('/' + document.title, { method: 'POST' }); throw new Error(document.title)">Go</button>
      <table><tr><th>A<th>B<tr><td>${text}<td>1<tr><td>b<td>2</table><script>history.replaceState(0, '', '?q=' + document.title)</script>`);
    const replies = [await user.call('navigate', { url: page })];
    replies.push(await user.attempt('click', replies[0].elements[0].uid), await user.attempt('accept'));
    replies.push(await user.attempt('select', 'Size', 'none'), await user.attempt('fill', 'Note', 'n'));
    replies.push(await user.attempt('click', 'Go'));
    const calls = [['search_page', { query: 'xxx' }], ['tabs', { do: 'list' }], ['extract'], ['read_logs']];
    for (const call of [...calls, ['evaluate', { script: '({ [document.title]: document.title })' }]])
      replies.push(await user.call(...call));
    const all = JSON.stringify([replies, steps]);
    expect(all).toContain('{{secret:KEY}}');
    expect(all).not.toContain(value.slice(0, 5));
    await user.pagehand.close();
  });
  await fc.assert(property, { seed: 12, numRuns: 4, endOnFailure: true });
});

test('holds no half of a surrogate pair', async () => {
  const { text } = await stage.start().call('navigate', {
    url: stage.site.page('<p id=p></p><script>p.textContent = "Gift 🎁".slice(0, 6)</script>'),
  });
  expect([text.includes('Gift'), text.isWellFormed()]).toEqual([true, true]);
});
