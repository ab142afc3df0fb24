// A test whose title starts with the name of a case does the same thing another way.
import { expect, test } from 'vitest';
import { react, SORTABLE } from '../../support/libraries';
import { useStage } from '../../support/stage';

const stage = useStage();
const hit = () => stage.evaluate('window.hit');
const tall = (px) => `<div style="height:${px}px"></div>`;

test('click-listener-only: handlers set as properties, on pointerdown, and after the first snapshot', async () => {
  await stage.open(`<span id=a>Alpha</span> <div id=b>Beta</div> <div id=c>Gamma</div>
    <script>a.onclick = () => hit = 'a'; b.addEventListener('pointerdown', () => hit = 'b')</script>`);
  await stage.act('click', { name: 'Alpha', role: 'clickable' });
  await stage.evaluate('c.addEventListener("click", () => hit += "c")');
  expect((await stage.snapshot()).match(/:clickable/g)).toHaveLength(3);
  await stage.act('click', 'Gamma');
  expect(await hit()).toBe('ac');
});

test('finds the listener of an element that was made earlier and attached later', async () => {
  await stage.open(`<p>Menu</p><script>kept = document.createElement('div'); kept.append('Rename');
    kept.addEventListener('click', () => {})</script>`);
  await stage.evaluate('document.body.append(kept)');
  expect(await stage.snapshot()).toContain(':clickable Rename]');
});

test("finds React's handlers on their elements, and takes its root for no control", async () => {
  await stage.open(
    react(
      "return [h('p', null, 'Plain'), h('div', { onMouseDown() {} }, 'Press'), h('div', { onDrop() {} }, 'Inbox')]",
    ),
  );
  expect((await stage.snapshot()).replace(/\[\d+/g, '[')).toContain('>\nPlain\n[:clickable Press]\n[:dropzone]\nInbox');
});

test('covered-by-banner: a transparent layer, and a modal dialog', async () => {
  await stage.open(`<button onclick="hit=1">Buy</button><div style="position:fixed;inset:0" onclick="hit=2"></div>`);
  await stage.refused('refused', 'covered by [', 'click', 'Buy');
  expect(await hit()).toBeUndefined();
  await stage.open(`<input aria-label=Note><dialog aria-label=Terms><button>Agree</button></dialog>
    <script>document.querySelector('dialog').showModal()</script>`);
  await stage.refused('refused', ':dialog Terms]', 'fill', 'Note', 'x');
});

test("covered-by-sticky: bars at both ends of a pane, and a button's free corner", async () => {
  const bar = (side) => `<div style="position:sticky;${side}:0;height:130px;background:#ccc">Bar</div>`;
  await stage.open(`<div style="height:320px;overflow:auto">${bar('top')}${tall(900)}
    <button onclick="hit=1">Apply</button>${tall(900)}${bar('bottom')}</div>
    <button style="position:fixed;right:0;bottom:0;width:200px;height:80px" onclick="hit++">Chat</button>
    <div style="position:fixed;right:0;bottom:0;width:170px;height:80px;background:red"></div>`);
  await stage.act('click', 'Apply');
  await stage.act('click', 'Chat');
  expect(await hit()).toBe(2);
});

test('hits a wrapped link, a rotated button, a ring and a moving target', async () => {
  await stage.open(`<script>hit = ''</script><p style="width:200px;line-height:3">Some words go before <a href="#" onclick="hit+='w'">the wrapped link</a></p>
    <button style="transform:rotate(40deg) scale(.6);clip-path:polygon(0 0,35% 0,0 100%);width:200px;height:90px" onclick="hit+='r'">Turn</button>
    <svg width=200 height=200><circle role=button aria-label=Ring cx=100 cy=100 r=80 fill=none stroke=red stroke-width=4 onclick="hit+='o'"/></svg>
    <style>@keyframes slide{to{left:300px}}</style><button style="position:relative;left:0;animation:slide 4s linear infinite alternate" onclick="hit+='m'">Catch</button>`);
  for (const name of ['the wrapped link', 'Turn', 'Ring', 'Catch']) await stage.act('click', name);
  expect(await hit()).toBe('wrom');
});

test('disabled-refused: a disabled fieldset, aria-disabled and inert', async () => {
  await stage.open(`<fieldset disabled><input aria-label=Name><select aria-label=Size><option>S<option>M</select></fieldset>
    <div role=button aria-disabled=true onclick="hit=1">Send</div><div inert><button onclick="hit=1">Later</button></div>
    <textarea readonly aria-label=Log onclick="opened=true">x</textarea>`);
  await stage.refused('refused', 'disabled', 'fill', 'Name', 'x');
  await stage.refused('refused', 'disabled', 'select', 'Size', 'M');
  await stage.refused('refused', 'disabled', 'click', 'Send');
  await stage.refused('refused', 'inert', 'click', 'Later');
  await stage.refused('refused', 'read-only', 'type', 'Log', 'y');
  await stage.act('click', 'Log');
  expect(await stage.evaluate('[window.hit, opened]')).toEqual([null, true]);
});

test('styled-checkbox: inputs that are not drawn, and an ARIA switch that says no', async () => {
  await stage.open(`<input id=a type=checkbox hidden><label for=a>Newsletter</label>
    <label><input id=b type=radio style="position:absolute;left:-9999px"><i></i>Express</label>
    <div role=switch aria-checked=false tabindex=0>Locked</div>`);
  await stage.act('check', 'Newsletter');
  await stage.act('check', 'Express');
  expect(await stage.act('check', 'Newsletter')).toContain('already');
  await stage.refused('refused', 'did not let it', 'check', 'Locked');
  expect(await stage.evaluate('[a.checked, b.checked]')).toEqual([true, true]);
});

test('hover-css-menu: a menu that a script opens after a delay and closes on leave', async () => {
  await stage.open(`<div id=m style="width:120px"><a href="#">Account</a><ul id=u hidden><li><a href="#" onclick="hit=1">Sign out</a></ul></div>
    <script>m.onmouseenter = () => t = setTimeout(() => u.hidden = false, 300); m.onmouseleave = () => { clearTimeout(t); u.hidden = true }</script>`);
  expect(await stage.act('hover', 'Account')).toContain('Sign out');
  await stage.act('click', 'Sign out');
  expect(await hit()).toBe(1);
});

test('clicks an action that slides into its row on hover', async () => {
  await stage.open(`<style>li { position: relative; width: 300px; height: 40px; clip-path: inset(0) }
    li span { position: absolute; left: 100%; transition: left .1s } li:hover span { left: 60% }</style>
    <ul><li>Invoice<span><b><button onclick="hit = 1">Snooze</button></b></span></ul>`);
  await stage.act('click', 'Snooze');
  expect(await hit()).toBe(1);
});

test('double-clicks, right-clicks and clicks a point of a canvas', async () => {
  await stage.open(`<script>hit = []</script><button ondblclick="hit.push('double')" oncontextmenu="hit.push('right'); return false">File</button>
    ${tall(1500)}<canvas aria-label=Map width=300 height=200 onclick="hit.push(event.offsetX, event.offsetY)"></canvas>`);
  await stage.act('dblclick', 'File');
  await stage.act('rightclick', 'File');
  await stage.act('click', 'Map', undefined, { at: [40, 150] });
  expect(await hit()).toEqual(['double', 'right', 40, 150]);
  await stage.refused('refused', 'outside', 'click', 'Map', undefined, { at: [400, 10] });
});

test('scroll-inner-pane: a pane in a shadow root that loads more at its end', async () => {
  await stage.open(`<div id=host></div>${tall(3000)}<script>
    host.attachShadow({ mode: 'open' }).innerHTML = '<div aria-label=Feed style="height:200px;overflow:auto"><p style="height:350px">First</p></div>';
    const pane = host.shadowRoot.firstChild;
    pane.onscroll = () => { pane.onscroll = null; fetch('/slow?ms=150').then(() => pane.append('Second')) }</script>`);
  expect(await stage.act('scroll', 'Feed', '1')).toContain('Second');
  expect(await stage.evaluate('scrollY')).toBe(0);
  await stage.act('scroll', 'Feed', '-5');
  await stage.refused('refused', 'at the start already', 'scroll', 'Feed', '-1');
});

test('sortable-drag: native drag and drop between two lists', async () => {
  await stage.open(`${SORTABLE}<style>ul{min-height:80px;width:200px;float:left}li{padding:10px}</style>
    <ul id=a aria-label=Todo><li>Wash<li>Cook</ul><ul id=b aria-label=Done></ul>
    <script>for (const list of [a, b]) Sortable.create(list, { group: 'jobs' })</script>`);
  await stage.act('drag', 'Cook', undefined, { to: 'Done' });
  expect(await stage.evaluate('[a.textContent, b.textContent]')).toEqual(['Wash', 'Cook']);
});

test('drags onto an item that is level with it in another list', async () => {
  await stage.open(`${SORTABLE}<style>ul{width:200px;float:left;padding:0}li{height:40px}</style>
    <ul id=a><li>Wash<li>Cook</ul><ul id=b><li>Shop<li>Mend</ul>
    <script>for (const list of [a, b]) Sortable.create(list, { group: 'jobs' })</script>`);
  await stage.act('drag', 'Cook', undefined, { to: 'Mend' });
  expect(await stage.evaluate('[a.textContent, b.textContent]')).toEqual(['Wash', 'ShopCookMend']);
});

test('drops at a position, and says so when nothing takes the drop', async () => {
  await stage.open(`<div draggable=true ondragstart="event.dataTransfer.setData('text', 'lamp')">Lamp</div><p>Plain text</p>
    <div aria-label=Room style="height:200px;background:#eee" ondragover="return false"
      ondrop="hit = [event.dataTransfer.getData('text'), event.offsetX, event.offsetY]; return false"></div>`);
  await stage.refused('refused', 'did not take the drop', 'drag', 'Lamp', undefined, { to: 'Plain text' });
  await stage.act('drag', 'Lamp', undefined, { to: { name: 'Room', role: 'dropzone' }, at: [120, 60] });
  expect(await hit()).toEqual(['lamp', 120, 60]);
});

test('stops at the first failure, and says what was applied', async () => {
  await stage.open(
    '<button onclick="hit=1">One</button><button disabled>Two</button><button onclick="hit=3">Three</button>',
  );
  const actions = [];
  for (const name of ['One', 'Two', 'Three']) actions.push({ do: 'click', uid: await stage.uid(name) });
  const { text, isError } = await stage.call('act', { actions });
  expect([isError, await hit()]).toEqual([true, 1]);
  expect(text).toContain('Applied 1 of 3');
});

test('names the shapes of a diagram by their classes', async () => {
  await stage.open(
    `<svg width=200 height=100><g class="chart-port-output"><rect class="chart-port" width=12 height=12 style="cursor:crosshair"/></g></svg>`,
  );
  expect(await stage.snapshot()).toContain(':draggable port-output]');
});

test('names the popup that is in the way, and not the fixed shell that holds everything', async () => {
  await stage.open(`<div style="position: fixed; inset: 0"><h1>Garden planner</h1><button>Sow</button>
    <div style="position: absolute; inset: 60px auto auto 0; width: 300px; height: 99px">Pick a day <p>1 2 3</p></div></div>`);
  const reply = await stage.refused('refused', /covered by \[\d+:overlay Pick a day 1 2 3\]/, 'click', 'Sow');
  expect(reply).not.toContain('Garden');
});

test('gives a UID to the locked part that takes the clicks of a control in it', async () => {
  await stage.open(`<div tabindex=0 style="padding: 30px" onfocus="inner.style = ''">Banner
    <p id=inner style="pointer-events: none"><button onclick="hit = 1">Rename</button></p></div>`);
  const reply = await stage.refused('refused', 'may need a click first', 'click', 'Rename');
  await stage.act('click', Number(/meets \[(\d+)/.exec(reply)[1]));
  await stage.act('click', 'Rename');
  expect(await stage.evaluate('window.hit')).toBe(1);
});
