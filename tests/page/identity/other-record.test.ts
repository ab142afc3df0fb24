// The page changes behind the model's back, and an old UID must not act on what it now stands for.
import { describe, expect, test } from 'vitest';
import { react } from '../../support/libraries';
import { useStage } from '../../support/stage';

const stage = useStage();
const hit = () => stage.evaluate('window.hit');
const each = (items, write) => items.map(write).join('');
const PRESS = 'onclick="hit = 1; return false"';
const picture = (name) =>
  stage.site.route(`/${name}.svg`, (_, response) =>
    response.writeHead(200, { 'content-type': 'image/svg+xml' }).end('<svg xmlns="http://www.w3.org/2000/svg"/>'),
  );

async function change(html, target, script) {
  await stage.open(html);
  const uid = await stage.uid(target);
  await stage.evaluate(`${script}; 0`);
  return uid;
}

const PANE = `<section><div id=top><h2 id=title>Invoice for Ash</h2></div><p id=note>Due in May</p>
  <label>Remark <input></label><footer><button ${PRESS}>Pay</button></footer></section>`;

test.each([
  [
    'the words under a label that stays',
    `<a id=b href=# aria-label=Proceed ${PRESS}>Keep it</a>`,
    'Proceed',
    "b.textContent = 'Bin it'",
    'Bin it',
  ],
  [
    'its icon',
    `<button ${PRESS}><svg width=16 height=16><use id=u href=#pause /></svg></button>`,
    'pause',
    "u.setAttribute('href', '#stop')",
    'stop',
  ],
  [
    'the text of the component that it is in',
    `${each(['Ash', 'Birch'], (name) => `<tree-row><template shadowrootmode=open><b>${name}</b><button ${PRESS}>Fell</button></template></tree-row>`)}`,
    'Fell',
    "document.querySelector('tree-row').shadowRoot.querySelector('b').textContent = 'Elm'",
    'Elm',
  ],
  [
    'the text on its line of a grid with no rows',
    `<div style="display: grid; grid-template-columns: 1fr 1fr">${each(['Ash', 'Birch'], (name) => `<div id=${name}>${name}</div><div><button ${PRESS}>Fell</button></div>`)}</div>`,
    'Fell',
    "Ash.textContent = 'Elm'",
    'Elm',
  ],
  [
    'the term above it',
    `<dl>${each(['Ash', 'Birch'], (name) => `<dt id=${name}>${name}<dd><button>Keep</button><button ${PRESS}>Fell</button>`)}</dl>`,
    'Fell',
    "Ash.textContent = 'Elm'",
    'Elm',
  ],
  [
    'the head of its column',
    `<table><tr><th id=Ash>Ash<th>Birch<tr><td>3 m<td>9 m<tr>${each([1, 2], () => `<td><button ${PRESS}>Fell</button>`)}</table>`,
    'Fell',
    "Ash.textContent = 'Elm'",
    'Elm',
  ],
  [
    'the heading above its own',
    `<h1 id=title>Ash</h1><h2>Actions</h2><button ${PRESS}>Fell</button>`,
    'Fell',
    "title.textContent = 'Elm'",
    'Elm',
  ],
  [
    'the heading below its toolbar',
    `<article><p><button ${PRESS}>Fell</button></p><h1 id=title>Ash</h1></article>`,
    'Fell',
    "title.textContent = 'Elm'",
    'Elm',
  ],
  ['the heading of its pane', PANE, 'Pay', "title.firstChild.data = 'Invoice for Elm'", 'Invoice for Elm'],
  [
    'the block that holds that heading',
    PANE,
    'Remark',
    "title.parentNode.innerHTML = '<h2>Invoice for Elm</h2>'",
    'Invoice for Elm',
  ],
  [
    'its heading, amid thousands of other changes',
    `${PANE}<div id=cells>${'<i>0</i>'.repeat(3000)}</div>`,
    'Pay',
    "title.textContent = 'Invoice for Elm'; for (const cell of cells.children) cell.textContent = 'x'",
    'Invoice for Elm',
  ],
  [
    'the blocks of its pane, one at a time',
    `<section id=pane><h2>Ash</h2><p>3 m</p><p>Sound</p><button ${PRESS}>Fell</button></section>`,
    'Fell',
    "for (const old of pane.querySelectorAll('h2, p')) old.outerHTML = old.outerHTML.replace(/>.*</, '>Elm<')",
    '## Elm',
  ],
])('refuses a control after a change to %s', async (_, html, target, script, now) => {
  await stage.refused('stale', now, 'click', await change(html, target, script));
  expect(await hit()).toBeUndefined();
});

test('refuses the button of a card that has only another picture', async () => {
  const [ash, birch, elm] = ['ash', 'birch', 'elm'].map(picture);
  const cards = each([ash, birch], (src) => `<li><img src=${src} width=90 height=90><button ${PRESS}>Fell</button>`);
  const uid = await change(`<ul>${cards}</ul>`, 'Fell', `document.images[0].src = '${elm}'`);
  await stage.refused('stale', 'elm.svg', 'click', uid);
});

test('refuses once under a heading that React keys by its record, also after a search', async () => {
  const pane = react(`const [name, set] = useState('Ash'); window.set = set;
    return h('main', null, h('h1', { key: name }, name), h('button', { onClick: () => { window.hit = name } }, 'Fell'))`);
  const uid = await change(pane, 'Fell', "ReactDOM.flushSync(() => set('Elm'))");
  await stage.ok('search_page', { query: 'nothing of the kind' });
  await stage.refused('stale', '# Elm', 'click', uid);
  await stage.act('click', uid);
  expect(await hit()).toBe('Elm');
});

test('refuses again after a second new heading, but never for good', async () => {
  const uid = await change(PANE, 'Pay', "title.textContent = 'Invoice for Elm'");
  await stage.refused('stale', 'Elm', 'click', uid);
  await stage.evaluate("title.textContent = 'Invoice for Ash'");
  await stage.refused('stale', 'Ash', 'click', uid);
  expect(await hit()).toBeUndefined();
  await stage.evaluate("title.textContent = 'Invoice for Oak'");
  expect(await stage.act('click', uid)).toContain('Oak');
  expect(await hit()).toBe(1);
});

test('a refusal in one pane does not clear a control of another', async () => {
  await stage.open(
    each(['Ash', 'Birch'], (name) => `<section><h2 id=${name}>${name}</h2><button ${PRESS}>Fell</button></section>`),
  );
  const [first, second] = [await stage.uid('Fell'), await stage.uid({ name: 'Fell', nth: 1 })];
  await stage.evaluate("Ash.textContent = 'Elm'; Birch.textContent = 'Oak'");
  await stage.refused('stale', 'Elm', 'click', first);
  await stage.refused('stale', 'Oak', 'click', second);
  expect(await hit()).toBeUndefined();
});

test('says whose button each new UID is, where the names only moved up', async () => {
  await stage.open(
    react(`const [names, set] = useState(['Ash', 'Birch', 'Cedar']);
    return h('ul', null, names.map((name, key) => h('li', { key }, h('p', null, name),
      h('menu', null, h('li', null, h('button', { onClick: () => set(names.toSpliced(key, 1)) }, 'Fell'))))))`),
  );
  const second = await stage.uid({ name: 'Fell', nth: 1 });
  const reply = await stage.act('click', 'Fell');
  expect(reply).toMatch(/^\+ .*Fell\] \(after "Birch"\)$.*^\+ .*Fell\] \(after "Cedar"\)$/ms);
  await stage.refused('stale', /There now.*Cedar/s, 'click', second);
});

describe('still acts', () => {
  test.each([
    ['other text of its pane changed', PANE, 'Pay', "note.textContent = 'Due in June'"],
    ['its heading was drawn anew', PANE, 'Pay', "title.parentNode.innerHTML = '<h2>Invoice for Ash</h2><i>new</i>'"],
    ['its heading has loaded', PANE.replace('Invoice for Ash', 'Lädt…'), 'Pay', "title.textContent = 'Rechnung'"],
    [
      'its row was drawn anew around it',
      `<ul><li id=r0>Ash <button id=b ${PRESS}>Fell</button></ul>`,
      'Fell',
      "const kept = b; r0.outerHTML = '<li id=r0>Ash '; r0.append(kept)",
    ],
    [
      'its heading is animated',
      PANE,
      'Pay',
      "(async () => { for (const text of ['In', 'Inv', 'Invo']) await (title.textContent = text) })()",
    ],
    ['the heading of another section changed', `<h2 id=news>Rain</h2>${PANE}`, 'Pay', "news.textContent = 'Sunshine'"],
    [
      'the heading of a sidebar changed',
      `<aside><h2 id=news>Rain</h2></aside><button ${PRESS}>Pay</button>`,
      'Pay',
      "news.textContent = 'Sunshine'",
    ],
    [
      'the count in its heading went up',
      `<h1 id=title>Basket (2)</h1><button ${PRESS}>Pay</button>`,
      'Pay',
      "title.textContent = 'Basket (3)'",
    ],
    [
      'the badge under its label went up',
      `<button aria-label=Alerts ${PRESS}><i id=n>2</i></button>`,
      'Alerts',
      'n.textContent = 3',
    ],
    [
      'the icon under its tooltip changed',
      `<button title=Sound ${PRESS}><i id=i class="fa fa-volume-up"></i></button>`,
      'Sound',
      "i.className = 'fa fa-volume-off'",
    ],
  ])('where %s', async (_, html, target, script) => {
    await stage.act('click', await change(html, target, script));
    expect(await hit()).toBe(1);
  });

  test('under a heading that a snapshot has shown, or that the action before it changed', async () => {
    const html = `<button onclick="window.title.textContent = 'Invoice for Oak'">Next one</button>${PANE}`;
    const pay = await change(html, 'Pay', "title.textContent = 'Invoice for Elm'");
    await stage.snapshot();
    await stage.act('click', pay);
    const actions = [await stage.uid('Next one'), pay].map((uid) => ({ do: 'click', uid }));
    expect(await stage.ok('act', { actions })).toContain('Invoice for Oak');
  });

  test('on a countdown that passes a whole minute', async () => {
    await stage.open(`<html lang=fr><button id=b ${PRESS}></button><script>left = 121;
      (draw = () => b.textContent = 'Renvoyer dans ' + (left / 60 | 0) + ' min ' + left % 60 + ' s')()</script>`);
    const uid = await stage.uid('Renvoyer');
    await stage.evaluate('setInterval(() => draw(left--), 300)');
    await expect.poll(() => stage.evaluate('left'), { timeout: 10_000 }).toBeLessThan(118);
    await stage.act('click', uid);
    expect(await hit()).toBe(1);
  });
});
