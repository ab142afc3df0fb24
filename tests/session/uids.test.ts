// A test whose title starts with the name of a case does the same thing another way.
import { expect, test } from 'vitest';
import { react } from '../support/libraries';
import { useStage } from '../support/stage';

const stage = useStage();
const hit = () => stage.evaluate('window.hit');

const cards = (key) =>
  react(`const [names, set] = useState(['Ash', 'Birch', 'Cedar']); window.set = set;
    return names.map((name, index) => h('div', { key: ${key}, className: 'card' }, h('b', null, name), h('p', null, 'In stock'),
      h('button', { onClick: () => { window.hit = name } }, 'Delete')))`);
const change = (names) => stage.evaluate(`ReactDOM.flushSync(() => set(${JSON.stringify(names)}))`);
const SECOND = { name: 'Delete', nth: 1 };

test('ref-recycled-row: cards that React keys by position', async () => {
  await stage.open(cards('index'));
  const uid = await stage.uid(SECOND);
  await change(['Birch', 'Cedar']);
  await stage.refused('stale', 'Cedar', 'click', uid);
  expect(await hit()).toBeUndefined();
  await stage.snapshot();
  expect(await stage.uid(SECOND)).not.toBe(uid);
});

test('ref-removed-row: the next row takes over the id of the one removed', async () => {
  await stage.open(`<table id=t></table><script>draw = (names) => t.innerHTML = names.map((name, n) =>
    '<tr><td>' + name + '<td><button id=b' + n + ' onclick="hit = 1">Delete</button>').join(''); draw(['Ash', 'Birch', 'Cedar'])</script>`);
  const uid = await stage.uid(SECOND);
  await stage.evaluate("draw(['Ash', 'Cedar'])");
  await stage.refused('stale', 'no longer on the page', 'click', uid);
  await stage.snapshot();
  await stage.refused('stale', 'no longer on the page', 'click', uid);
  expect(await hit()).toBeUndefined();
});

test('ref-survives-insert: cards that are added and sorted', async () => {
  await stage.open(cards('name'));
  const uid = await stage.uid(SECOND);
  await change(['Alder', 'Cedar', 'Ash', 'Birch']);
  await stage.snapshot();
  await stage.act('click', uid);
  expect(await hit()).toBe('Birch');
});

test('ref-survives-rerender: a form that is drawn anew at every change', async () => {
  await stage.open(`<form id=f></form><script>draw = (town) => f.innerHTML = '<label>Town <input id=town value="' + town + '" onchange="draw(value)"></label>'
    + '<button id=send type=button onclick="hit = town.value">Send</button>'; draw('')</script>`);
  const [town, send] = [await stage.uid('Town'), await stage.uid('Send')];
  await stage.ok('act', {
    actions: [
      { do: 'fill', uid: town, value: 'Narva' },
      { do: 'click', uid: send },
    ],
  });
  expect(await hit()).toBe('Narva');
});

test('notices a row that changes by one text node, or while it is out of the page', async () => {
  await stage.open(
    '<ul id=list><li><b>Ash</b> tree <button>Delete</button><li><b>Birch</b> tree <button>Delete</button></ul>',
  );
  const [first, second] = [await stage.uid('Delete'), await stage.uid(SECOND)];
  await stage.evaluate('list.querySelector("b").firstChild.data = "Oak"');
  await stage.refused('stale', 'Oak', 'click', first);
  await stage.evaluate('row = list.lastChild; row.remove()');
  await stage.snapshot();
  await stage.evaluate('row.firstChild.textContent = "Elm"; list.append(row)');
  await stage.refused('stale', 'Elm', 'click', second);
});

test('keeps the UID of a label that only ticks', async () => {
  await stage.open('<button id=b onclick="hit = 1">Resend in 29s</button>');
  const uid = await stage.uid('Resend');
  await stage.evaluate('b.textContent = "Resend in 9s"');
  await stage.act('click', uid);
  expect(await hit()).toBe(1);
});

const button = (label, script = '') => `<button id=b onclick="hit = textContent">${label}</button>${script}`;

test.each([
  ['Ship order 12', 'Ship order 13'],
  ['Bestellung 13 löschen', 'Bestellung 12 löschen'],
  ['Book 10:30', 'Book 11:00'],
  ['Extend 30 days', 'Extend 90 days'],
  ['Refund (10412)', 'Refund (10413)'],
  ['发货 7 号', '发货 8 号'],
])('refuses "%s" once it reads "%s"', async (label, next) => {
  await stage.open(button(label));
  const uid = await stage.uid(label);
  await stage.evaluate(`b.textContent = '${next}'`);
  await stage.refused('stale', next, 'click', uid);
  expect(await hit()).toBeUndefined();
  await stage.act('click', next);
  expect(await hit()).toBe(next);
});

test('refuses a row that is recycled for another time of day', async () => {
  const row = (time) => `<li><span>${time}</span> <button onclick="hit = 1">Book</button>`;
  await stage.open(`<ul>${['9:30', '10:00', '10:30'].map(row).join('')}</ul>`);
  const uid = await stage.uid('Book');
  await stage.evaluate('document.querySelector("span").textContent = "11:00"');
  await stage.refused('stale', '11:00', 'click', uid);
});

test.each([
  ['a badge', button('Basket (2)'), 'b.textContent = "Basket (3)"'],
  ['a link to the same place', '<a id=b href=#basket onclick="hit = 1">Basket 2</a>', 'b.textContent = "Basket 3"'],
  [
    'an age, in the language of the page',
    `<html lang=de><ul><li><i id=b>vor 5 Minuten</i> Ahorn <button onclick="hit = 1">Basket</button><li><i>gestern</i> Birke</ul>`,
    'b.textContent = "vor 6 Minuten"',
  ],
  [
    'a stopwatch',
    button('Basket 0:10'),
    'new Promise((ticked) => { n = 10; setInterval(() => ticked(b.firstChild.data = "Basket 0:" + ++n), 500) })',
  ],
])('keeps a UID beside %s', async (_, html, script) => {
  await stage.open(html);
  const uid = await stage.uid('Basket');
  await stage.evaluate(script);
  await stage.snapshot();
  await stage.act('click', uid);
  expect(await hit()).toBeDefined();
});

test('counts as shown only what a reply held', async () => {
  await stage.open(button('Save draft', `${'<p>Drafts are kept for a month.'.repeat(9)}<p>Storage used`));
  const uid = await stage.uid('Save draft');
  await stage.evaluate('b.textContent = "Delete everything"');
  expect(await stage.ok('search_page', { query: 'Storage' })).not.toContain('Delete');
  await stage.refused('stale', /Save draft\] has changed.*Delete everything/s, 'click', uid);
  expect(await hit()).toBeUndefined();
  // The refusal has shown it.
  await stage.act('click', uid);
  expect(await hit()).toBe('Delete everything');
});

test('gives a frame that answers too late no UID that another has', async () => {
  const { site } = stage;
  let release;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  const asked = new Promise((resolve) =>
    site.route('/gate', (_, response) => resolve() ?? gate.then(() => response.end())),
  );
  const slow = site.page(`<script>onmessage = () => { document.body.innerHTML = '<button>Help</button>';
    const request = new XMLHttpRequest(); request.open('GET', '/gate', false); request.send() }</script>`);
  await stage.open(`<iframe src="${slow.replace(site.origin, site.other)}"></iframe><iframe srcdoc="<p>"></iframe>`);
  await stage.evaluate(
    `frames[1].document.body.innerHTML = '<button>Send money</button>'; frames[0].postMessage(0, '*')`,
  );
  await asked;
  expect(await stage.snapshot()).toContain('not read');
  const send = await stage.uid('Send money');
  release();
  expect(await stage.uid('Help')).not.toBe(send);
  expect(await stage.act('hover', send)).toContain('Send money');
});

test('refuses the UID of an earlier document, and never gives it out again', async () => {
  await stage.open('<button onclick="hit = 1">Go</button>');
  const uid = await stage.uid('Go');
  await stage.ok('navigate', { url: 'reload' });
  await stage.refused('stale', 'earlier page', 'click', uid);
  expect(await stage.uid('Go')).toBeGreaterThan(uid);
  expect(await hit()).toBeUndefined();
});

test('writes nothing into the page', async () => {
  await stage.open(`<button>Go</button><p>Text</p><script>changes = 0;
    onload = () => new MutationObserver(() => changes++).observe(document, { subtree: true, attributes: true, childList: true })</script>`);
  await stage.act('click', 'Go');
  await stage.act('click', 'Text');
  expect(await stage.evaluate('changes')).toBe(0);
});
