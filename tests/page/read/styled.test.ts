// Where things are drawn, and whether they are, when the markup says otherwise.
import { expect, test } from 'vitest';
import { useStage } from '../../support/stage';

const stage = useStage();
const bare = (text) => text.replace(/\[\d+/g, '[').replace(/^<page .*\n|\n<\/page>$/g, '');
const read = async (html) => bare(await stage.open(html));
const each = (items, write) => items.map(write).join('');

const panel = (style) =>
  read(`<div style="display:flex;width:500px;margin:auto;overflow:hidden"><p style="flex:none;width:100%">Results</p>
    <div style="flex:none;width:200px;${style}"><p>Filter by size</p><p>Filter by colour</p></div></div>`);

test.each([
  'margin-right:-200px',
  'position:fixed;clip-path:circle(0 at 90% 10%)',
  'position:fixed;clip-path:polygon(0 0, 100% 0, 100% 0, 0 0)',
  'position:fixed;clip-path:inset(0 100px round 4px)',
  'position:fixed;scale:0 1',
])('a panel with %s is closed', async (style) => {
  expect(await panel(style)).toContain('(closed) Filter by size');
});

test.each([
  'margin-left:-200px',
  'position:fixed;clip-path:circle(80% at 0 0)',
  'position:fixed;clip-path:polygon(0 0, 100% 0, 100% 90%, 0 100%)',
  'position:fixed;clip-path:inset(0 round 50%)',
  'position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)',
  'position:fixed;scale:.9',
])('a panel with %s is not closed', async (style) => {
  expect(await panel(style)).not.toContain('closed');
});

test('items are read in the order in which they are drawn', async () => {
  const at = (name, left, top) => `<p style="position:absolute;left:${left}px;top:${top}px">${name}</p>`;
  const page = await read(`<style>.late { order: 2 } section { position: relative; height: 120px }</style>
    <div style="display:grid"><p class=late>Third</p><p>First</p> <p>Second</p></div>
    <div><p class=late>Fourth</p><p>Fifth</p></div>
    <section>${at('Seventh', 0, 40)} ${at('Sixth', 0, 0)}</section>
    <section>${at('Oslo', 90, 40)}${at('Rome', 0, 0)}</section>`);
  expect(page.match(/\w+/g).join(' ')).toBe('First Second Third Fourth Fifth Sixth Seventh Oslo Rome');
});

test('a style that was only written anew is no change', async () => {
  await stage.open(
    `<p id=p style="color:#333;float:left">Note</p><button onclick="p.style.opacity = .5">Fade</button>`,
  );
  expect(await stage.act('click', 'Fade')).toContain('(now opacity: 0.5)');
});

test('a card that is drawn anew in another column has moved', async () => {
  await stage.open(`<h2>Open</h2><p id=card draggable=true>Call Ann</p><h2>Shipped</h2>
    <div id=end ondragover="return false" ondrop="card.remove(); end.insertAdjacentHTML('afterend', '<p draggable=true>Call Ann')">Drop here</div>`);
  const reply = bare(await stage.act('drag', 'Call Ann', undefined, { to: { name: '', role: 'dropzone' } }));
  expect(reply).toContain('+ [:draggable Call Ann] (moved: now after "Drop here")');
  expect(reply).not.toContain('\n- ');
});

test("an icon keeps the digits of its name, and is not named by its family or a bundler's hash", async () => {
  const classes = ['bi bi-badge-4k', 'ico-acme ico-acme-undo', 'icon_search__3fa9c', 'icon-size-24 icon-h1'];
  const page = await read(each(classes, (names) => `<p><button style="padding:9px"><i class="${names}"></i></button>`));
  expect([...page.matchAll(/button (.*?)]/g)].map(([, name]) => name)).toEqual([
    'badge-4k',
    'acme-undo',
    'search',
    'h1',
  ]);
});

test('a rating says how many of its signs are lit, and an ornament says nothing', async () => {
  const page = await read(`<style>b { color: #d14 } p { color: #bbb }</style>
    <p>Taste <span><b>♥♥♥</b>♥♥</span> <span><b>♥</b><i>♥</i><i>♥</i></span><p><b>◆</b> Sale ◆<p><b>●</b>■▲<p><b>★★★</b>`);
  expect(page).toBe('Taste ♥♥♥♥♥ (3 of 5 lit) ♥♥♥ (1 of 3 lit)\n◆ Sale ◆\n●■▲\n★★★');
});

test('one of two tabs, rows with a dot and a red row say so', async () => {
  const page = await read(`<style>a { color: #555; text-decoration: none } .k { color: #000; border-bottom: 3px solid }
    .rule { border-bottom: 1px solid } .p::after { content: ""; display: inline-block; width: 8px; height: 8px; background: #1a4 }
    .e { color: #d11 }</style>
    <div><a href=/in class=k>Sign in</a><a href=/up>Register</a></div>
    <div><a href=/a class=rule>Terms</a><a href=/b>Privacy</a></div>
    <ul>${each(['p', '', 'p', ''], (name, n) => `<li class="${name}">Chat ${n}`)}</ul>
    <ul>${each(['', '', 'e', ''], (name, n) => `<li class="${name}">File ${n}`)}</ul>`);
  expect(page).toContain('[:link,highlighted Sign in][ Register]');
  expect(page.match(/highlighted|\(.*/g)).toEqual([
    'highlighted',
    '(green dot) Chat 0',
    '(green dot) Chat 2',
    '(red) File 2',
  ]);
});

test('a line reaches as far as it is drawn', async () => {
  const page = await read(`<style>.x, .u, .r { position: relative } .r { text-align: center }
    .x::before, .u::before, .r::before { content: ""; position: absolute; left: -2px; right: -2px; top: 45%; border-top: 2px solid }
    .u::before { top: 100% }</style>
    <p><s>Sold out <button>Notify me</button> <i style="float:right">New</i> today</s>
    <p><b class=x><i>$</i>80</b> <b class=u>$60</b><p class=r>2024<p><del><b style="display:inline-block">$9</b></del>`);
  expect(page.match(/~~.*?~~/g)).toEqual(['~~Sold out~~', '~~today~~', '~~$80~~', '~~$9~~']);
});

test("a box with no attribute is closed by its parent's class", async () => {
  const answer = (name) => `<section class=${name}><h3>Returns</h3><p>Within thirty days</p></section>`;
  const page = await read(
    `<style>.shut p { max-height: 0 } p { overflow: hidden }</style>${answer('shut')}${answer('open')}`,
  );
  expect(page.match(/.*Within/g)).toEqual(['(closed) Within', 'Within']);
});

test("an icon is not named by its library's prefix or a module's hash", async () => {
  const buttons = [
    '<button class="back-button back-medium back-button-normal">',
    '<button><i class="acme-icon acme-icon-upload"></i>',
    '<button><i class="Bar_iconPrint__aBcDe"></i>',
    '<button><i class="_trashIcon_1k9zq_12"></i>',
    '<button><i class="size-4 i-[ph--map-pin]"></i>',
    '<button class="next-btn">',
  ];
  const page = await read(each(buttons, (button) => `<p>${button}</button>`));
  expect([...page.matchAll(/button ?(.*?)]/g)].map(([, name]) => name)).toEqual([
    '',
    'upload',
    'print',
    'trash',
    'map-pin',
    'next',
  ]);
});

test('a box beside a list of times is no event', async () => {
  const beside = (time, box) =>
    read(`<style>p { margin: 0; height: 60px } aside { position: absolute; top: 60px; height: 60px }</style><div style="display:flex">
      <div>${each([6, 7, 8, 9, 10], (hour) => `<p>${time(`${hour}:00`)}`)}</div><div style="position:relative;flex:1">${box}</div></div>`);
  const placed = '<aside style="top:120px">Yoga</aside>';
  expect(await beside(String, '<aside>Try our app</aside>')).not.toContain('–');
  expect(await beside((time) => `<a href=/book>${time}</a>`, placed)).not.toContain('–');
  expect(await beside(String, placed)).toContain('(8:00–9:00) Yoga');
});

test("a lane's name does not take in its event", async () => {
  const lane = (inner) => `<div style="display:flex;position:relative;height:40px">${inner}</div>`;
  const page =
    await read(`<style>i, u { width: 90px }</style>${lane(`<i></i>${each([6, 7, 8, 9], (hour) => `<u>${hour}:00</u>`)}`)}
    ${lane('<i>Pool</i><b style="position:absolute;left:180px;width:90px">Swim</b>')}${lane('<i>Gym</i>')}`);
  expect(page).toContain('(Pool, 7:00–8:00) Swim');
});

test('a field in a row of data is named by its column, and one in a form by its caption', async () => {
  const cells = (role, texts) =>
    `<div role=row style="display:flex">${each(texts, (text) => `<div role=${role} style="width:200px">${text}</div>`)}</div>`;
  const page =
    await read(`<div role=grid>${cells('columnheader', ['Town', 'Stock'])}${cells('gridcell', ['Riga', '<input value=1>'])}</div>
    <div role=grid>${cells('gridcell', ['Oslo', '<input value=2>'])}</div>
    <div><div><table><tr><th>Part<th>Maker<th>Count</table></div><div><table><tr><td>Bell<td>Acme<td><input value=3></table></div></div>
    <table><tr><th>Setting<th>Value<tr><td>Timeout<td><input value=4></table>`);
  expect(page.match(/(?<=textbox ).*?\d/g)).toEqual(['Stock = 1', '= 2', 'Count = 3', 'Timeout = 4']);
});

test('a selected row says so where its list listens for it, and it has controls of its own', async () => {
  const row = (name) =>
    `<li class="${name === 'Birch' ? 'picked' : ''} row"><a href=#${name}>${name}</a> 3 m <button>Fell</button>`;
  const page = await read(`<style>.picked { background: #1976d2; color: #fff }</style>
    <ul onmousedown="0">${each(['Ash', 'Birch', 'Cedar', 'Elm'], row)}</ul>`);
  expect(page.split('\n').filter((line) => line.includes('('))).toEqual([expect.stringContaining('Birch')]);
});

test("a button goes by its tooltip, and not by the labels of its icon's strokes", async () => {
  const page = await read(
    '<button title=Italic><svg aria-hidden=true width=9 height=9><path aria-label=I /></svg></button>',
  );
  expect(page).toMatch(/button Italic\]/);
});

test('a transparent slide that waits beside its box is closed', async () => {
  const slide = (style, words) =>
    `<div style="position: absolute; width: 100%; ${style}"><h2>${words}</h2><p>Some more words</p></div>`;
  const page =
    await read(`<div style="position: relative; margin-left: 400px; width: 300px; height: 200px; overflow: hidden">
    ${slide('right: 100%; opacity: 0', 'Earlier')}${slide('', 'Present')}</div>`);
  expect(page).toMatch(/\(closed\) .*Earlier.*end of closed\)\n[^(]*Present/s);
});

test('a wrapper that only listens does not repeat the state of what is in it', async () => {
  const wrap = (inner) => `<div tabindex=0 aria-disabled=true>${inner}</div>`;
  const page = await read(wrap('<button disabled>Up</button>') + wrap(wrap('<a href=#1>Down</a> now')));
  expect(page).toBe('[:button,disabled Up]\n(disabled) [ Down] now');
});

const DRAWER = 'position:fixed;top:0;right:-250px;width:240px;height:100%';

test('a drawer with few words is closed too', async () => {
  expect(await read(`<aside style="${DRAWER}"><button>Pay</button></aside>`)).toBe(
    '(closed, off screen) [:button Pay]',
  );
});

test.each([
  ['one of several buttons', '<div><button>Save</button><button>Print</button></div>', undefined],
  ['a region', '<nav><a href=/>Home</a></nav>', undefined],
  ['a button of another drawer', `<aside style="${DRAWER}"><button>Pay</button></aside>`, undefined],
  ['the one that is folded', '<div><button>Help</button><button aria-expanded=false>More</button></div>', 'More'],
])('before a closed section is %s, and a search names only a sure opener', async (_, before, opener) => {
  await stage.open(`${before}<div style="height:0;overflow:hidden">Within thirty days</div>`);
  const reply = await stage.ok('search_page', { query: 'thirty' });
  expect(reply).toContain('in a closed section');
  expect(/which \[\d+:?\w* ?(.*)\] opens/.exec(reply)?.[1]).toBe(opener);
});

test("a line through a label is in its field's name", async () => {
  const page = await read(`<p><label><input type=radio> Yearly <s>$40</s> $25</label>
    <p><input type=radio id=m><label for=m style="text-decoration:line-through">Medium</label>
    <p style="text-decoration:line-through"><label><input type=checkbox> Buy milk</label>`);
  expect(page).toBe('[:radio Yearly ~~$40~~ $25]\n[:radio ~~Medium~~]\n[:checkbox ~~Buy milk~~]');
});

test("an icon is named by all the words of its file, or by its custom element's attribute", async () => {
  const pictures = ['thumb_down_24.png', 'ico_print@2x.png', 'search-BxTa9Kd1.svg'];
  const page = await read(`${each(pictures, (file) => `<button><img src=/${file} width=16 height=16></button>`)}
    <button><ion-icon name=share></ion-icon></button><button><iconify-icon icon=mdi:bell-off></iconify-icon></button>
    <input type=image src=/remove.gif width=16 height=16>`);
  expect(page.match(/(?<=button )[^\]]+/g).join()).toBe('thumb_down,ico_print,search,share,bell-off,remove');
});

test("an area with no text goes by where it leads, and a link in a drawing by its shape's title", async () => {
  const page = await read(`<img usemap=#m width=99 height=99><map name=m><area coords=0,0,9,9 href=/rooms/bath></map>
    <svg width=99 height=99><a href=/e><rect width=50 height=50><title>East</title></rect></a></svg>`);
  expect(page).toContain('[ bath]');
  expect(page).toContain('[:img = svg][ East]');
});

test('a legend is said once, an editor is no caption, and an option that is out says so', async () => {
  const page = await read(`<fieldset><legend>Size</legend><select aria-label=Shoe><option disabled selected>Choose
    <option>38<option disabled>39</select></fieldset><div contenteditable>Hello</div><textarea></textarea>`);
  expect(page).toBe(
    '[:group Size]\n[:combobox Shoe = Choose] (options: Choose; 38; 39 (disabled))\n[:textbox = Hello]\n[:textbox]',
  );
});

test.each([
  ['11 Uhr', '12 Uhr', '13 Uhr', '14 Uhr'],
  ['kl. 11', 'kl. 12', 'kl. 13', 'kl. 14'],
  ['오전 11시', '오후 12시', '오후 1시', '오후 2시'],
  ['上午11:00', '下午12:00', '下午1:00', '下午2:00'],
])('a scale that begins with %s gives an event its time', async (...hours) => {
  const page =
    await read(`<div style="position:relative">${each(hours, (hour) => `<div style="height:60px">${hour}</div>`)}
    <div style="position:absolute;left:150px;top:90px;height:90px">Dentist</div></div>`);
  expect(page).toContain('(12:30–14:00) Dentist');
});

test('an attribute that a style follows is a change, and one that none follows or that tells the focus is not', async () => {
  const button = (name, attribute) =>
    `<button onclick="document.body.toggleAttribute('${attribute}')">${name}</button>`;
  await stage.open(`<style>[data-night] { background: #000 } [data-focused] { outline: 1px solid }</style>
    ${button('Night', 'data-night')}${button('Count', 'data-nigh')}${button('Focus', 'data-focused')}
    <button onclick="p.style.transform = 'rotate(90deg)'">Turn</button><p id=p style="width:99px">Plan</p>`);
  expect(await stage.act('click', 'Night')).toContain('(now data-night)');
  expect(await stage.act('click', 'Night')).toContain('(no longer data-night)');
  expect(await stage.act('click', 'Count')).not.toContain('data-');
  expect(await stage.act('click', 'Focus')).not.toContain('data-');
  expect(await stage.act('click', 'Turn')).toContain('(now transform: rotate(90deg))');
});

test('a bar over a number that is not drawn does not strike it', async () => {
  const page = await read(`<style>.bar { position: relative } .bar::after { content: ""; position: absolute; left: 0;
    top: 50%; width: 100%; height: 2px; background: #000 }</style>
    <p><span class=bar>40</span><p><span class=bar style="color:transparent">1</span>`);
  expect(page).toBe('~~40~~\n1');
});
