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
  expect(await stage.refused('click', uid)).toContain('Cedar');
  expect(await hit()).toBeUndefined();
  expect(await stage.uid(SECOND)).not.toBe(uid);
});

test('ref-removed-row: the next row takes over the id of the one removed', async () => {
  await stage.open(`<table id=t></table><script>draw = (names) => t.innerHTML = names.map((name, n) =>
    '<tr><td>' + name + '<td><button id=b' + n + ' onclick="hit = 1">Delete</button>').join(''); draw(['Ash', 'Birch', 'Cedar'])</script>`);
  const uid = await stage.uid(SECOND);
  await stage.evaluate("draw(['Ash', 'Cedar'])");
  await stage.refused('click', uid);
  await stage.snapshot();
  await stage.refused('click', uid);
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
  expect(await stage.refused('click', first)).toContain('Oak');
  await stage.evaluate('row = list.lastChild; row.remove()');
  await stage.snapshot();
  await stage.evaluate('row.firstChild.textContent = "Elm"; list.append(row)');
  expect(await stage.refused('click', second)).toContain('Elm');
});

test('keeps the UID of a label that only ticks', async () => {
  await stage.open('<button id=b onclick="hit = 1">Resend in 29s</button>');
  const uid = await stage.uid('Resend');
  await stage.evaluate('b.textContent = "Resend in 9s"');
  await stage.act('click', uid);
  expect(await hit()).toBe(1);
});

test('refuses the UID of an earlier document, and never gives it out again', async () => {
  await stage.open('<button onclick="hit = 1">Go</button>');
  const uid = await stage.uid('Go');
  await stage.ok('navigate', { url: 'reload' });
  expect(await stage.refused('click', uid)).toContain('earlier page');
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
