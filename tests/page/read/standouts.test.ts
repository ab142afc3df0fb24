// What a style sets apart is said truly, and decoration is at most given by its colour.
import { expect, test } from 'vitest';
import { useStage } from '../../support/stage';

const stage = useStage();
const bare = (text) => text.replace(/\[\d+/g, '[').replace(/^<page .*\n|\n<\/page>$/g, '');
const read = async (html) => bare(await stage.open(html));
const each = (items, write) => items.map(write).join('');
/** Each state or note, with the word after it. */
const marks = async (html) =>
  [...(await read(html)).matchAll(/\[:\w+,([\w,-]+) ([^\]]*)|\(([a-z ]+)\) (?:\d )?(\w+)/g)].map(
    ([, state, name, note, word]) => `${state ?? note} ${name ?? word}`,
  );

const NAMES = ['Ash', 'Elm', 'Fir', 'Oak', 'Yew'];
const FLAT = 'button { border: 0; background: none; color: inherit; padding: 8px; position: relative }';
/** Buttons, of which those at an `x` in the pattern have the class `k`. */
const row = (pattern, css) =>
  `<style>${FLAT} ${css}</style><div>${each([...pattern], (sign, n) => `<button class="b ${sign === 'x' ? 'k' : ''}">${NAMES[n]}</button>`)}</div>`;
const DARK = 'html { background: #111; color: #eee }';

test.each([
  [
    'most are filled',
    'xx-x',
    '.k { background: #222; color: #fff }',
    'highlighted Ash,highlighted Elm,highlighted Oak',
  ],
  ['half are filled', 'x--x', '.k { background: #d9f2dd }', 'highlighted Ash,highlighted Oak'],
  [
    'the one that is off has the class',
    '-x-',
    `${DARK} .b { background: #a5f } .k { background: #222 }`,
    'highlighted Ash,highlighted Fir',
  ],
  [
    'most are outlined in colour',
    'xx-',
    '.b { border: 1px solid #ccc } .k { border-color: #06d; color: #06d }',
    'highlighted Ash,highlighted Elm',
  ],
  ['one is pale on a dark page', '--x', `${DARK} .k { color: #666 }`, 'dimmed Fir'],
  ['one is bright on a dark page', '-x-', `${DARK} .b { color: #666 } .k { color: #ccc }`, 'highlighted Elm'],
  [
    'one of two is a thumb on a track',
    'x-',
    `${DARK} div { background: #222 } .k { background: #444 }`,
    'highlighted Ash',
  ],
  [
    'one of two has a bar',
    '-x',
    '.k { color: #c05 } .k::after { content: ""; position: absolute; inset: auto 0 0; height: 2px; background: #c05 }',
    'highlighted Elm',
  ],
  ['one in the middle is solid', '-x-', '.k { background: #06d; color: #fff }', 'highlighted Elm'],
  ['the last is solid', '--x', '.k { background: #181; color: #fff }', 'green Fir'],
  ['one has its own ink', '-x--', '.k { color: #c11 }', 'red Elm'],
  ['one has another tint', '-x-', '.b { background: #cdf } .k { background: #fe9 }', 'light-yellow Elm'],
  ['one of two is the main button', '-x', 'div { background: #eee } .k { background: #06d; color: #fff }', ''],
  ['all but the last have a rule', '---x', '.b { border-bottom: 1px solid } .k { border: 0 }', ''],
  ['they are striped', '-x-x-', '.b { display: block } .k { background: #def }', ''],
  ['one has nearly the same ink', '-x-', '.k { color: #333 }', ''],
])('where %s', async (_, pattern, css, said) => {
  expect(String(await marks(row(pattern, css)))).toBe(said);
});

test('where most rows are tinted, the plain one is not the highlighted one', async () => {
  const rows = each(NAMES, (name, n) => `<tr style="background:${n === 2 ? '#fff' : '#ffc'}"><td>${name}<td>${n} kg`);
  expect(await marks(`<table>${rows}</table>`)).toEqual(
    ['Ash', 'Elm', 'Oak', 'Yew'].map((name) => `highlighted ${name}`),
  );
});

test('a tab is marked by a bar inside it, and not by an icon or a badge', async () => {
  const tabs = (extra) =>
    `<nav>${each(NAMES, (name, n) => `<a href=/${n} class=t>${n === 3 ? extra : ''}${name}</a>`)}</nav>`;
  const css = `<style>.t { display: inline-block; width: 70px; text-decoration: none } .u { display: block; height: 2px; background: #000 }
    .n { background: #d00; color: #fff } .i { display: inline-block; width: 14px; height: 14px; background: #d00 }</style>`;
  expect(await marks(css + tabs('<i class=u></i>'))).toEqual(['highlighted Oak']);
  expect(await marks(css + tabs('<i class=n>3</i> ') + tabs('<i class=i></i>'))).toEqual([]);
});

test('a swatch with a ring is highlighted, and a white one with a hairline is not', async () => {
  const swatches = (last) =>
    `<p>${each(['#d11', '#11d', '#1a1', '#fd0', `#fff;${last}`], (paint) => `<button style="border:0;width:24px;height:24px;background:${paint}"></button>`)}`;
  expect(await marks(swatches('box-shadow:0 0 0 2px #fff, 0 0 0 4px #111'))).toEqual(['highlighted white']);
  expect(await marks(swatches('border:1px solid #ccc'))).toEqual([]);
  const radios = each(
    ['#d11', '#11d'],
    (paint, n) =>
      `<input type=radio name=c id=c${n} style="opacity:0"><label for=c${n} style="display:inline-block;width:24px;height:24px;background:${paint}"></label>`,
  );
  expect(await read(`<div>${radios}</div>`)).toMatch(/radio red.*radio blue/s);
});

test('a switch with no role and an icon with a fill give their colour', async () => {
  const css = `<style>.s { display: flex; width: 36px; background: #bbb; cursor: pointer } .s b { width: 18px; height: 18px; background: #fff }
    .z { background: #16e; justify-content: end } button { display: flex }</style>`;
  const list = (write) => `${css}<ul>${each(NAMES.slice(0, 3), (name, n) => `<li>${name} ${write(n)}`)}</ul>`;
  expect(await marks(list((n) => `<span class="s ${n ? 'z' : ''}" title=Alerts><b></b></span>`))).toEqual([
    'blue Alerts',
    'blue Alerts',
  ]);
  const heart = (fill) => `<button aria-label=Like><svg width=16 height=16><circle r=8 fill="${fill}"/></svg></button>`;
  expect(await marks(list((n) => heart(n === 1 ? '#e12' : '#999')))).toEqual(['red Like']);
  expect(await marks(list(() => heart('#e12')))).toEqual([]);
});

test('an attribute that is only a flag sets a row apart, if a style follows it', async () => {
  const rows = `<ul>${each(NAMES, (name, n) => `<li ${n % 4 ? '' : 'data-fresh'}>${name} wrote`)}</ul>`;
  expect(await marks(`<style>[data-fresh] { font-weight: 600 }</style>${rows}`)).toEqual(['bold Ash', 'bold Yew']);
  expect(await marks(rows)).toEqual([]);
});

test('a red row says so with no other to compare it with, and a red heading or cell does not', async () => {
  const table = (rows) =>
    `<style>.e { color: #c11 } .p { background: #fdd }</style><table><tr class=e><th>File<th>Size<th>By${rows}</table>`;
  expect(await marks(table('<tr class=e><td>Plan<td>9 MB<td>Ann'))).toEqual(['red Plan']);
  expect(await marks(table('<tr><td class=p>Plan<td class=p>9 MB<td class=p>Ann<tr><td>Memo<td>1 MB<td>Bo'))).toEqual([
    'red Plan',
  ]);
  expect(await marks(table('<tr><td>Plan<td class=e>9 MB<td>Ann'))).toEqual([]);
});

test('numbered steps give their colours, where these change along the way', async () => {
  const steps = (classes) => `<style>.a b { background: #1a4 } .b b { background: #16e } .c { color: #999 }</style>
    <div style="display:flex">${each(classes, (name, n) => `<div class=${name}><b>${n + 1}</b> ${NAMES[n]}</div>`)}</div>`;
  expect(await marks(steps(['a', 'b', 'c', 'c']))).toEqual(['green Ash', 'blue Elm', 'grey Fir', 'grey Oak']);
  expect(await marks(steps(['a', 'b', 'a', 'b']))).toEqual([]);
});

test('a red border is found on what is laid over a field, and not on a notice around it', async () => {
  const page =
    await marks(`<style>input { border: 0 } .w { position: relative; width: 200px } .far { border: 1px solid #d11 }
    .w::after { content: ""; position: absolute; inset: auto 0 0; border-bottom: 2px solid #888 } .bad::after { border-color: #d11 }
    .idle::after { border-color: #d11; transform: scaleX(0) }</style>
    <div class=w><input aria-label=Town></div><div class="w bad"><input aria-label=Code></div><div class="w idle"><input aria-label=Street></div>
    <div class=far><div><div><div><input aria-label=Land style="border:1px solid transparent"></div></div></div></div>
    <div class=far><h2>Danger</h2><p>This cannot be undone.</p><input aria-label=Confirm></div>`);
  expect(page).toEqual(['red-border Code', 'red-border Land']);
});

test('a red and a green one among plain ones give their colours', async () => {
  const css = '<style>.b { background: #fff } .p { background: #bbf7d0 } .q { background: #fecaca }</style>';
  const styles = ['q', 'p', '', '', ''];
  const answers = each(styles, (name, n) => `<button class="b ${name}">${NAMES[n]}</button>`);
  expect(await marks(`${css}<div>${answers}</div>`)).toEqual(['red Ash', 'green Elm']);
  const lines = each(styles, (name, n) => `<tr class="b ${name}"><td>${NAMES[n]}<td>x`);
  expect(await marks(`${css}<table>${lines}</table>`)).toEqual(['red Ash', 'green Elm']);
});

test('a cell that a tag makes bold says so, and a bold word or menu item does not', async () => {
  const subjects = ['Ash', '<b>Elm</b>', 'Fir', '<b>Oak</b> tree'];
  const table = each(subjects, (subject) => `<tr><td>${subject}<td>9:00`);
  const menu = each(subjects.slice(0, 3), (subject, n) => `<li><a href=/${n}>${subject}</a>`);
  expect(await marks(`<table>${table}</table><ul>${menu}</ul>`)).toEqual(['bold Elm']);
});

test('a field with a red fill says so, unless all have one', async () => {
  const fields = (...fills) => each(fills, (fill, n) => `<input aria-label=${NAMES[n]} style="background:${fill}">`);
  expect(await marks(fields('#fff', '#fdd', '#ffc'))).toEqual(['red Elm']);
  expect(await marks(fields('#fdd', '#fdd'))).toEqual([]);
});

test('a separator before a link, and a count that ends a row of links, give no colours', async () => {
  const crumbs = `<style>li { display: inline-block; color: #444 } li + li::before { content: '»' } li:nth-child(3) { color: #445 } a { color: #06c }</style>
    <ol style="display: flex">${each(NAMES.slice(0, 3), (name, n) => `<li class=c${n}><a href=/${name}>${name}</a>`)}</ol>`;
  expect(await read(crumbs)).not.toMatch(/blue|grey/);
  const links = `<div><a class=title href=/a>Pruning</a><a class=view href=/b>View</a>
    <a class=count href=/c style="background: #d22; color: #fff">3 pending</a></div>`;
  expect(await read(links)).not.toContain('blue');
});

test("a control is not given the colour of its like, which only that one's row lights", async () => {
  const cell = (name, kind, state = '') =>
    `<li class="cell ${state}"><button class="fold ${kind}" aria-label=Fold></button> <p>${name}</p>`;
  const text =
    await read(`<style>.fold { border: 0; background: none; width: 9px; height: 30px } .open .fold { background: #17d }</style>
    <ul>${cell('Ash', 'code', 'open')}${cell('Elm', 'code')}${cell('Fir', 'prose')}${cell('Oak', 'prose')}</ul>`);
  expect(text.match(/blue/g)).toHaveLength(1);
});

test('the solid half of a switch has its colour, and a main button beside Cancel has none', async () => {
  const pair = (
    gap,
  ) => `<style>button { border: 1px solid #07b; background: #fff; color: #07b } .primary { background: #07b; color: #fff }</style>
    <div style="display: flex; gap: ${gap}px"><button class=primary>AM</button><button class=secondary>PM</button></div>`;
  expect(await marks(pair(0))).toEqual(['blue AM']);
  expect(await marks(pair(8))).toEqual([]);
});

test('a selected row is told once, also where rows are inline boxes', async () => {
  const list = (
    display,
    link,
  ) => `<style>li { display: ${display}; width: 100% } .selected { background: #17d; color: #fff }</style>
    <ul>${each(NAMES, (name, n) => `<li class="file ${n === 1 ? 'selected' : ''}"><a href=/${name} ${n === 1 ? link : ''}>${name}</a> <span>today</span>`)}</ul>`;
  expect(await read(list('inline-grid', ''))).toContain('(selected) [ Elm]');
  expect(await read(list('block', 'aria-current=page'))).not.toContain('selected');
});
