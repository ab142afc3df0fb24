// What a person sees that no text or attribute says.
import { expect, test } from 'vitest';
import { useStage } from '../../support/stage';

const stage = useStage();
const bare = (text) => text.replace(/\[\d+/g, '[').replace(/^<page .*\n|\n<\/page>$/g, '');
const read = async (html) => bare(await stage.open(html));
const each = (items, write) => items.map(write).join('');

test('an icon is named by its symbol, its file or the class that draws it, and never by a utility class', async () => {
  const page =
    await read(`<style>button { width: 24px; height: 24px } .rounded { border-radius: 3px } .sprite { background: url(/all.png) }
    .printer { background-position: -24px 0 } .m { mask: url(/i/bookmark.svg) } .bell::before { content: "\\e901" }</style>
    <p><button class="sprite printer rounded"></button><p><button class=m></button><p><button><i class="bell rounded"></i></button>
    <p><button><i class="codicon codicon-split"></i></button><p><button class="Modal_closeButton__x1"></button>
    <p><button class="padding-sm backdrop-blur clear-both hover:add"></button><p><button class="sprite rounded"></button>
    <table><tr><td>Export<td><i class="fa fa-check"></i><tr><td>Sync<td><b style="display:block;width:9px;height:9px;background:#d11"></b></table>`);
  const names = [...page.matchAll(/\[:button ?(.*?)\]/g)].map(([, name]) => name);
  expect(names).toEqual(['printer', 'bookmark', 'bell', 'split', 'close', '', '']);
  expect(page).toContain('Export|(check)\nSync|(red)');
});

test('the one among its like that a style sets apart says so', async () => {
  const page =
    await read(`<style>.on a, .x7 { color: #05c } .w { font-weight: 700 } .picked td { background: #ffc } .off { opacity: .4 }
    .lit { color: oklch(.8 .17 85) } .bad { box-shadow: 0 0 0 1px #e11 } .frame input { border: 0 } .frame { border: 1px solid #999 }</style>
    <ul><li><a href=/a>All</a><li class=on><a href=/o>Open</a></ul>
    <div><button class=k2>Day</button><button class=x7>Week</button><button class=k2>Month</button></div>
    <p><a href=/0 class=off>Back</a> <a href=/2>2</a> <a href=/3>3</a></p>
    <section>${each(['w', '', ''], (name, n) => `<div class="mail ${name}"><div>Sender ${n}</div><div>Subject ${n}</div></div>`)}</section>
    <table>${each(['', 'picked', '', '', ''], (name, n) => `<tr class="${name}"><td>Row ${n}<td><button aria-label=Pin><i class="${n === 2 ? 'lit' : ''}">★</i></button>`)}</table>
    <div class=frame><input aria-label=Town></div><div class="frame bad" style="border-color: #e11"><input aria-label=Code></div>
    <ul>${each(['#111', '#fff', '#c12'], (colour, n) => `<li><input type=radio id=r${n} hidden><label for=r${n} style="display:block;width:20px;height:20px;background:${colour}"></label>`)}</ul>`);
  for (const text of [
    '[ All]',
    '[:link,selected Open]',
    '[:button Day][:button,blue Week][:button Month]',
    '[:link,dimmed Back]',
    '* (bold) Sender 0\nSubject 0\n* Sender 1',
    'Row 0|[:button Pin = ★]\n(highlighted) Row 1|[:button Pin = ★]\nRow 2|[:button,yellow Pin = ★]',
    '[:textbox Town]\n[:textbox,red-border Code]',
    '[:radio black]\n[:radio white]\n[:radio red]',
  ])
    expect(page).toContain(text);
});

test('a row of another build does not make the usual rows stand out', async () => {
  const row = (n) => `<tr class=comment><td><b>Reader ${n}</b><td>Comment ${n}`;
  await stage.open(`<table>${row(1)}<tr class=undo><td colspan=2>One was removed.${row(3)}${row(4)}</table>`);
  expect(await stage.snapshot()).not.toContain('bold');
});

test('a control that fills what is dragged is one element with it', async () => {
  await stage.open(`<style>div, button { width: 90px } i { cursor: grab }</style>
    <div draggable=true ondragstart="event.dataTransfer.setData('text', 'quote')"><button role=option><i>❝</i> Quote</button></div>
    <div draggable=true style="height:90px"><button>Delete</button></div>
    <p ondragover="return false" ondrop="got = event.dataTransfer.getData('text')">Canvas</p>`);
  expect(bare(await stage.snapshot())).toMatch(/^\[:option,draggable ❝ Quote]\n\[:draggable] \[:button Delete]/);
  await stage.act('drag', 'Quote', undefined, { to: { name: '', role: 'dropzone' } });
  expect(await stage.evaluate('got')).toBe('quote');
});

test('a match among the options of a select does not repeat its UID', async () => {
  await stage.open('<select aria-label=Action><option>Edit<option>Move to Trash</select>');
  expect(await stage.ok('search_page', { query: 'Trash' })).toContain('(options: Edit; Move to Trash)');
});

test('stripes, a main button, a header and a red theme add nothing', async () => {
  const html = `<div><button class="btn primary">Save</button><button class=btn>Copy</button><button class=btn>Cancel</button></div>
    <table><tr class=head><th>Part<th>Price${each([0, 1, 2, 3, 4], (n) => `<tr class="r${n % 2}"><td>Part ${n}<td>${n} €`)}</table>
    <table id=z>${each(['a', 'b', 'c', 'b', 'a', 'b', 'c'], (kind) => `<tr class="post ${kind}"><td>Post ${kind}<td>May`)}</table>
    <header class=top><p>Welcome</p><p>Back</p></header><div class=a><p>One</p><p>Two</p></div><input aria-label=A><input aria-label=B>
    <p>See <a href=/1>this</a>, then also <a href=/2 class=primary>that</a> and lastly <a href=/3>these</a>.`;
  const style =
    '.primary, .r1, .top, #z tr:nth-child(odd) { background: #05c } .head, .top { font-weight: 700 } input { border: 1px solid red }';
  expect(await read(`<style>${style}</style>${html}`)).toBe(await read(html));
});

test('struck text is marked on each of its lines, and found without the marks', async () => {
  const page =
    await read(`<style>.old, .done { text-decoration: line-through }</style><p><span class=old><b>59</b> €</span> 45 €
    <ul><li class=done><p>Buy milk<p><a href=/x>Monday</a></ul><s style="text-decoration: none">Plain</s>`);
  expect(page).toBe('~~59 €~~ 45 €\n* ~~Buy milk~~\n[ ~~Monday~~]\nPlain');
  expect(await stage.ok('search_page', { query: '59 € 45 €' })).toContain(':text');
});

test("an event has the day and the time of its place on a calendar's grid", async () => {
  const hours = ['8 AM', '9 AM', '10 AM', '11 AM', '12 PM', '1 PM'];
  const event = (name, top, height) =>
    `<a href="#" style="position:absolute;top:${top}px;height:${height}px;left:2px;right:2px">${name}</a>`;
  const columns = (cells) => each(cells, (cell) => `<div style="flex:1;position:relative">${cell}</div>`);
  const week =
    await read(`<div style="display:flex;margin-left:60px">${columns(['Mon 3', 'Tue 4'])}</div><div style="display:flex">
    <div style="width:60px">${each(hours, (hour) => `<div style="height:48px"><span style="position:relative;top:-9px">${hour}</span></div>`)}</div>
    ${columns([event('Standup', 48, 24), event('Lunch', 216, 48)])}</div>`);
  expect(week).toMatch(/\(Mon 3, 9:00–9:30\) \[ Standup\].*\(Tue 4, 12:30–13:30\) \[ Lunch\]/s);
  const grid = await read(`<div style="display:grid;grid-template-columns:90px repeat(4,120px)"><i></i>
    ${each(['14:00', '15:00', '16:00', '17:00'], (hour) => `<div>${hour}</div>`)}<div style="grid-area:2/1">Hall</div><div style="grid-area:3/1">Attic</div>
    <div style="grid-area:3/3/4/5">Choir</div></div>`);
  expect(grid).toContain('(Attic, 15:00–17:00) Choir');
  expect(await read(`<table>${each(hours, (hour) => `<tr><td>${hour}<td>Talk`)}</table>`)).not.toContain('(');
});

test('a toggle or a move that only a style shows is a change', async () => {
  await stage.open(`<style>.night { background: #000 } .focus-ring { outline: 1px solid }</style>
    <button onclick="document.body.classList.toggle('night')">Theme</button><button onclick="this.className = 'focus-ring unused'">Idle</button>
    <button onclick="note.style.width = '300px'">Widen</button><div id=note style="width:100px;height:40px">Note</div>`);
  expect(await stage.act('click', 'Theme')).toContain('+ The page (now styled "night")');
  expect(await stage.act('click', 'Theme')).toContain('no longer styled "night"');
  expect(await stage.act('click', 'Widen')).toMatch(/Note\] \(now at \d+, \d+ and 300 × 40 px\)/);
  expect(await stage.act('click', 'Idle')).toContain('Nothing changed');
});

test('a closed section is marked, and a search names the control that opens it', async () => {
  const page =
    await read(`<aside style="position:fixed;top:0;right:-250px;width:240px;height:100%"><p>Your basket<p>Two bicycles</aside>
    <h3><button>Returns</button></h3><div style="max-height:0;overflow:hidden">Within thirty days</div>
    <details><summary>Shipping</summary>By sea freight</details><button aria-controls=w>Warranty</button><p>Other</p><div id=w hidden>Five years</div>`);
  expect(page).toContain('(closed, off screen) Your basket\nTwo bicycles\n(end of closed)');
  expect(page).toContain('(closed) Within thirty days');
  for (const [query, opener] of [
    ['thirty', 'Returns'],
    ['by sea', 'Shipping'],
    ['five', 'Warranty'],
  ]) {
    const reply = bare(await stage.ok('search_page', { query }));
    expect(reply).toContain(`in a closed section, which [:button ${opener}] opens`);
    expect(reply).not.toMatch(/freight|years/);
  }
  expect(await stage.ok('search_page', { query: 'Other' })).not.toContain('closed section');
});

test("an editor's formats and selection follow its text", async () => {
  await stage.open('<div contenteditable aria-label=Memo id=memo>Pay <b>before <i>May</i></b> please</div>');
  await stage.evaluate('getSelection().selectAllChildren(memo.querySelector("i"))');
  expect(bare(await stage.snapshot())).toBe(
    '[:textbox Memo = Pay before May please] (bold: "before May"; italic: "May"; selected: "May")',
  );
});

test('areas, shapes, objects, option groups and suggestions are read', async () => {
  const inner = stage.site.page('<p>Meter 4210');
  const page =
    await read(`<img alt=Plan src=/plan.png width=200 height=90 usemap=#m><div hidden><map name=m><area href=/a alt=Attic coords=0,0,9,9></map></div>
    <p><svg width=99 height=99><rect width=9 height=9><title>May: 40</title></rect></svg><object data="${inner}"></object><embed type=text/html src="${inner}">
    <select aria-label=Time><option>Any<optgroup label=Mon><option>9<option>14</optgroup><optgroup label=Tue><option selected>9</select>
    <p><input aria-label=Depot list=d><datalist id=d><option value=Riga><option value=OSL>Oslo</datalist>`);
  for (const text of [
    '[ Attic]',
    '[:img = svg][:shape May: 40]',
    '= Tue > 9] (options: Any; Mon > (9; 14); Tue > (9))',
    '(suggestions: Riga; OSL (Oslo))',
  ])
    expect(page).toContain(text);
  expect(page.match(/Meter 4210/g)).toHaveLength(2);
});

test.each([
  ['application/json', '{"order": {"sum": 420}}', '"sum": 420'],
  [
    'application/xml',
    '<order id="7"><sum>420</sum><note><![CDATA[by sea]]></note></order>',
    /<order id="7">\s*<sum>420<\/sum>.*by sea/s,
  ],
])('a document of type %s is read', async (type, body, text) => {
  const url = stage.site.route(`/${type}`, (_, response) =>
    response.writeHead(200, { 'content-type': type }).end(body),
  );
  expect(await stage.go(url)).toMatch(text);
});

test('rows that come in many colours are not highlighted', async () => {
  const colours = ['#fcc', '#fcc', '#fcc', '#cfc', '#cfc', '#ccf', '#ccf', '#ffc'];
  const page = await read(`<ul>${each(colours, (colour, n) => `<li style="background:${colour}">Part ${n}`)}</ul>`);
  expect(page).toContain('Part 7');
  expect(page).not.toContain('highlighted');
});

test('nothing is said twice, and nothing is named by its neighbour', async () => {
  const page =
    await read(`<p><span id=t>Town</span> <input aria-labelledby=t><div style="display:flex"><input type=checkbox><span>Offers</span></div>
    <p><a href=/b><img alt=Browse src=/dot.gif width=16 height=16> Browse</a><div role=link tabindex=0><a href=/1>Ann</a> | <a href=/2>Story</a></div>
    <ul><li><b>long.ipynb</b><i>2m ago</i><li><input value=notes.md><i>now</i></ul>
    <table><tr><td>125<td><code style="white-space:pre">    <b>attempts</b>: 5\n</code></table>`);
  for (const text of [
    '[:textbox Town]\n[:checkbox Offers]\n[ Browse]\n[ Ann | Story][ Ann][ Story]',
    '[:textbox = notes.md]',
    '125|    attempts: 5',
  ])
    expect(page).toContain(text);
});

test('a field in a table is named by its column, and not by a row action or by the label of another', async () => {
  const icon = (name) => `<img alt="${name}" src=/dot.gif width=16 height=16>`;
  const row = `<tr><td><input type=checkbox name=k><td><a href=/c>Copy</a><td><input name="f[0]">`;
  const page = await read(`<table><tr><th>Keep<th><th>${icon('Width')} Width${row}${row}</table>
    <p><input type=checkbox id=all><label for=all>All</label><select name=bulk><option>Drop</select>
    <p><a href=/p>${icon('Plan')} Plan (3)</a><p><a href=/q>${icon('Plan')} Planets</a>`);
  for (const text of [
    'Keep||Width\n[:checkbox Keep]|[ Copy]|[:textbox Width]',
    '[:checkbox All][:combobox bulk',
    '[ Plan (3)]',
    '[ Plan Planets]',
  ])
    expect(page).toContain(text);
});

test('a reply with a budget folds a heat map and the repeats of a title, and a full one does not', async () => {
  const days = each(
    [...Array(200).keys()],
    (n) => `<rect x=${n * 3} width=2 height=9 style="cursor:pointer"><title>${n} commits</title></rect>`,
  );
  const actions = each(
    ['Edit', 'Trash', 'View', 'Copy'],
    (verb) => `<a href=/${verb} aria-label="${verb} “Spring planting plan”">${verb}</a> `,
  );
  const page = await stage.open(
    `<svg width=600 height=60>${days}</svg><table><tr><td><a href=/p>Spring planting plan</a> ${actions}<td>May</table>`,
  );
  expect(bare(page)).toContain('[ Spring planting plan][ Edit “…”][ Trash “…”]');
  const [, uid] = /197 more like these; open by uid (\d+)/.exec(page);
  expect(await stage.ok('take_snapshot', { uid: Number(uid) })).toContain('150 commits');
  expect(await stage.snapshot()).toMatch(/150 commits.*Trash “Spring planting plan”/s);
});

test('a search crosses emoji and direction marks', async () => {
  await stage.open('<button>Pay 💳 by card</button><p>Sum &rlm;120.00&nbsp;&rlm;₪ due');
  for (const query of ['pay*card', 'pay ? by', '/Pay . by/'])
    expect(await stage.ok('search_page', { query })).toContain('by card]');
  for (const query of ['120.00 ₪', '/0\\s₪/'])
    expect(await stage.ok('search_page', { query })).toMatch(/:text .*₪\] due/);
});
