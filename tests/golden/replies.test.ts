// Pins the wording of every kind of reply. `vitest -u` rewrites the files beside this one; read their diff.
import { expect, test } from 'vitest';
import { parseElements } from '../../src/snapshot/format';
import { useLibrary } from '../support/library';

const stage = useLibrary();
const rows = (count, row) => Array.from({ length: count }, (_, n) => row(n + 1)).join('');

/** A page of tests/cases or some markup, then calls. `{Name}` is the UID last shown under that name. */
const SCRIPTS = {
  'native-inputs': ['/native-inputs.html', ['take_snapshot', { links: true, hidden: true }]],
  'text-imitates-snapshot': ['/text-imitates-snapshot.html', ['search_page', { query: 'page' }]],
  'icon-buttons': ['/icon-buttons.html'],
  'shadow-nested-slots': ['/shadow-nested-slots.html'],
  form: [
    `<title>Form</title><h1>Order</h1><label>Name <input></label><label>Password <input type=password></label>
     <label>Size <select><option>Small<option>Large</select></label><label><input type=checkbox> Gift</label>
     <button disabled>Pay</button><button onclick="out.textContent = 'Saved'">Save</button><button>Idle</button><p id=out>`,
    ['act', { do: 'fill', uid: '{Name}', value: 'Demo [1]' }, { do: 'type', uid: '{Name}', value: '!' }],
    ['act', { do: 'fill', uid: '{Password}', value: 'open sesame' }],
    ['act', { do: 'select', uid: '{Size}', value: 'Large' }, { do: 'check', uid: '{Gift}' }],
    ['act', { do: 'select', uid: '{Size}', value: 'Lrge' }],
    ['act', { do: 'check', uid: '{Gift}' }],
    ['act', { do: 'click', uid: '{Save}' }, { do: 'click', uid: '{Pay}' }, { do: 'click', uid: '{Idle}' }],
    ['act', { do: 'dblclick', uid: '{Idle}' }, { do: 'hover', uid: '{Save}' }, { do: 'press', value: 'Escape' }],
    ['act', { do: 'wait', value: 'Saved' }, { do: 'wait' }],
    ['act', { do: 'scroll' }],
    ['act', { do: 'accept' }],
    ['act', { do: 'click' }],
  ],
  refusals: [
    `<button onclick="this.remove()">Once</button><button>Under</button>
     <button onclick="cover.showModal()">Open</button><dialog id=cover aria-label=Cookies>We use them.</dialog>`,
    ['act', { do: 'click', uid: '{Once}' }],
    ['act', { do: 'click', uid: '{Once}' }],
    ['act', { do: 'click', uid: '{Open}' }, { do: 'click', uid: '{Under}' }],
    ['act', { do: 'click', uid: 999 }],
    ['take_snapshot', { page: 2 }],
    ['navigate', { url: 'not an address' }],
    ['evaluate', { script: '1' }],
    ['fly', {}],
  ],
  dialogs: [
    `<button onclick="out.textContent = prompt('Which [one]?')">Ask</button><p id=out>`,
    ['act', { do: 'click', uid: '{Ask}' }],
    ['take_snapshot', {}],
    ['act', { do: 'accept', value: 'This' }],
  ],
  'long-page': [
    `<title>Guide</title>${rows(30, (n) => `<h2>Part ${n}</h2>${rows(8, (m) => `<p>Sentence ${m} of part ${n}, which is long enough to count.`)}`)}`,
    ['take_snapshot', { maxTokens: 300 }],
    ['take_snapshot', { from: 20, maxTokens: 200 }],
    ['search_page', { query: 'Sentence 3 of part 17' }],
    ['search_page', { query: 'nowhere' }],
  ],
  table: [
    `<title>Stock</title><table><tr><th>Item<th>Price${rows(4, (n) => `<tr><td>Bolt ${n}<td>${n}.50`)}</table>`,
    ['extract', {}],
    ['extract', { format: 'json' }],
  ],
  tabs: [
    '/tab-blank-link.html',
    ['tabs', { do: 'list' }],
    ['tabs', { do: 'new' }],
    ['tabs', { do: 'select', id: 1 }],
    ['tabs', { do: 'close', id: 2 }],
  ],
  route: [
    `<h1>Account</h1>${rows(8, (n) => `<p>Term ${n}`)}
     <button onclick="history.pushState(null, '', '?tab=bills'); out.textContent = 'Bill 7'">Bills</button><p id=out>`,
    ['act', { do: 'click', uid: '{Bills}' }],
  ],
};

test.each(Object.entries(SCRIPTS))('%s', async (name, [page, ...calls]) => {
  const { pagehand } = stage.start();
  const url = page.startsWith('/') ? stage.site.origin + page : stage.site.page(page, `/${name}`);
  const uids = new Map();
  const said = [];
  for (const [tool, ...given] of [['navigate', { url }], ...calls]) {
    const written = JSON.stringify(tool === 'act' ? { actions: given } : given[0]);
    const input = written.replace(/"\{(\w+)\}"/g, (_, name) => uids.get(name));
    const { text, code } = await pagehand.call(tool, JSON.parse(input));
    for (const { name, uid } of parseElements(text)) uids.set(name, uid);
    said.push(`> ${tool} ${input}${code ? ` (${code})` : ''}\n${text}\n`);
  }
  await expect(said.join('\n').replace(/127\.0\.0\.1:\d+/g, 'site.test')).toMatchFileSnapshot(`${name}.txt`);
});
