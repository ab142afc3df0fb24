// `select` in long lists, in menus of links and in cells.
import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';
import { AG_GRID, antd, elementPlus, TABULATOR } from '../../support/libraries';

/** Draws only the rows in view, in elements that it uses again. */
const virtualList = (labels) => `<button id=b aria-controls=pane>Pick</button>
  <div id=pane role=listbox hidden style="height:200px;width:200px;overflow:auto;position:relative"><div id=room></div></div><script>
  const labels = ${labels}, rows = Array.from({ length: 11 }, () => Object.assign(pane.appendChild(document.createElement('div')), { role: 'option' }));
  room.style.height = labels.length * 20 + 'px';
  (pane.onscroll = () => rows.forEach((row, n) => { row.n = Math.min(Math.floor(pane.scrollTop / 20), labels.length - 11) + n;
    row.textContent = labels[row.n]; row.style = 'position:absolute;height:20px;top:' + row.n * 20 + 'px' }))();
  b.onclick = () => { pane.hidden = !pane.hidden; pane.onscroll() }; onkeydown = ({ key }) => { pane.hidden ||= key === 'Escape' };
  pane.onclick = ({ target }) => { chosen = target.n; b.textContent = 'Pick ' + target.textContent; pane.hidden = true }</script>`;

withBothInputs((stage, real) => {
  test('a second option with the label is found below the drawn rows', async () => {
    await stage.open(virtualList("Array.from({ length: 60 }, (_, n) => n % 50 === 2 ? 'Kim' : 'Guest ' + n)"));
    const pick = await stage.uid('Pick');
    await stage.refused('refused', /Kim #1\nKim #2/, 'select', pick, 'Kim');
    expect(await stage.evaluate('[window.chosen, pane.hidden]')).toEqual([null, true]);
    expect(await stage.act('select', pick, 'Kim #2')).not.toContain('gone again');
    expect(await stage.evaluate('chosen')).toBe(52);
    expect(await stage.act('select', 'Pick Kim', 'Guest 9')).not.toContain('too long');
    expect(await stage.evaluate('chosen')).toBe(9);
  });

  test.runIf(real)('says so where a list is too long to be searched for one', async () => {
    await stage.open(virtualList("Array.from({ length: 9000 }, (_, n) => 'Guest ' + n)"));
    expect(await stage.act('select', 'Pick', 'Guest 3')).toContain('a later option may have that label');
    expect(await stage.evaluate('chosen')).toBe(3);
  });

  test.runIf(real)("the groups of Element Plus's virtual list, whose headings scroll away", async () => {
    const group = (label) =>
      `{ label: '${label}', options: Array.from({ length: 25 }, (_, n) => ({ value: '${label}' + n, label: 'Gate ' + n })) }`;
    await stage.open(
      elementPlus(
        '<el-select-v2 v-model="gate" :options="options" aria-label="Gate"></el-select-v2>',
        `{ gate: '', options: [${group('North')}, ${group('South')}] }`,
      ),
    );
    const gate = await stage.uid({ name: '', role: 'combobox' });
    await stage.refused('refused', /North > Gate 20\nSouth > Gate 20/, 'select', gate, 'Gate 20');
    await stage.act('select', gate, 'South > Gate 20');
    expect(await stage.evaluate('state.gate')).toBe('South20');
  });

  test('menus of links that stay open: a section, a popover, and one that fades in', async () => {
    await stage.open(`<details id=a open><summary>Owner</summary><a href=#ann>Ann</a> <a href=#bo>Bo</a></details>
      <button popovertarget=b>Order</button><div popover id=b><a href=#new>Newest</a> <a href=#old>Oldest</a></div>
      <p><button onclick="c.style.opacity = 1">Size</button></p><div id=c style="opacity:0"><a href=#s>Small</a> <a href=#l>Large</a></div>`);
    for (const [menu, label, hash] of [
      ['Owner', 'Bo', '#bo'],
      ['Order', 'Oldest', '#old'],
      ['Size', 'Large', '#l'],
    ]) {
      expect(await stage.act('select', menu, label)).toContain('Selected');
      expect(await stage.evaluate('location.hash')).toBe(hash);
    }
    await stage.act('click', 'Owner');
    await stage.refused('refused', '<page options>\nAnn', 'select', 'Owner', 'Anne');
    await stage.act('select', 'Owner', 'Ann');
    expect(await stage.evaluate('[location.hash, a.open, b.matches(":popover-open")]')).toEqual(['#ann', false, false]);
  });

  test.runIf(real)('a menu under the pointer, whose own link is not followed', async () => {
    await stage.open(`<style>nav { width: 99px; margin: 30px } nav div { display: none } nav:hover div { display: grid }</style>
      <nav><a href=/elsewhere>Shop</a><div><a href=#hats>Hats</a><a href=#caps>Caps</a></div></nav>
      <nav><button>Help</button><div><a href=#faq>Questions</a><a href=#mail>Write</a></div></nav>`);
    for (const [menu, label, hash] of [
      ['Shop', 'Caps', '#caps'],
      ['Help', 'Write', '#mail'],
    ]) {
      await stage.act('hover', menu);
      await stage.act('select', menu, label);
      expect(await stage.evaluate('location.hash')).toBe(hash);
    }
  });

  test('a card that shows under the pointer is not taken for the menu', async () => {
    await stage.open(`<a id=user href=/account>Account</a><div id=card hidden style="position:absolute;left:200px"><p>Ann Lee<p>Signed in</div>
      <div id=menu hidden style="position:absolute"><a href=#bills>Bills</a> <a href=#keys>Keys</a></div><script>
      user.onmouseenter = user.onmouseleave = ({ type }) => { card.hidden = type === 'mouseleave' };
      user.onclick = () => menu.hidden = false; menu.onclick = () => { menu.hidden = true }</script>`);
    await stage.act('select', 'Account', 'Keys');
    expect(await stage.evaluate('location.hash')).toBe('#keys');
  });

  test('a tick that is lost without the button that confirms it', async () => {
    await stage.open(`<button id=b>Tags</button><div id=pop hidden style="position:absolute">
      <div id=list role=listbox aria-multiselectable=true><div role=option>bug</div><div role=option>docs</div></div><button id=ok>Apply</button></div>
      <script>saved = []; atOnce = false; onclick = ({ target }) => {
        if (target.role === 'option') target.ariaSelected = target.ariaSelected !== 'true';
        if (target === ok || atOnce) saved = [...list.querySelectorAll('[aria-selected=true]')].map((each) => each.textContent);
        if (target.role === 'option') return;
        pop.hidden = target !== b; for (const each of list.children) each.ariaSelected = saved.includes(each.textContent) }</script>`);
    await stage.refused('refused', 'button that confirms', 'select', 'Tags', 'docs');
    await stage.act('click', 'Apply');
    await stage.evaluate('atOnce = true');
    await stage.act('select', 'Tags', 'bug');
    expect(await stage.evaluate('[saved, pop.hidden]')).toEqual([['bug', 'docs'], true]);
  });

  test.runIf(real)("a tick in antd's column filter, which stays and does nothing until OK", async () => {
    await stage.open(
      antd(`return h(antd.Table, { dataSource: [{ key: 1, tint: 'red' }], onChange: (_, { tint }) => { window.tints = tint },
        columns: [{ title: 'Tint', dataIndex: 'tint', filterOnClose: false, filters: [{ text: 'Warm', value: 'red' }, { text: 'Cold', value: 'blue' }] }] })`),
    );
    expect(await stage.act('select', 'filter', 'Cold')).toMatch(/^Ticked "Cold".*button that confirms/);
    await stage.act('click', 'filter');
    await stage.act('click', 'OK');
    expect(await stage.evaluate('tints')).toEqual(['blue']);
  });

  test('an option of two lines, for which the page chooses another', async () => {
    await stage.open(`<div><button id=b role=combobox aria-label=Plan>Free</button></div><div id=list role=listbox hidden style="position:absolute">
      <div role=option>Free</div><div role=option>Team</div><div role=option>Firm<br>yearly</div></div>
      <script>b.onclick = () => { list.hidden = false }; list.onclick = () => { list.hidden = true; b.textContent = 'Team' }</script>`);
    await stage.refused('refused', 'but it shows "Team"', 'select', 'Plan', 'Firm yearly');
  });

  test('a command that leaves no sign in its menu is only said to be clicked', async () => {
    await stage.open(`<button popovertarget=menu>Sort</button><p id=out style="margin-top:99px">Ann, Bo</p>
      <div popover id=menu><button onclick="out.textContent = 'Bo, Ann'">Falling</button><button>Broken</button></div>`);
    expect(await stage.act('select', 'Sort', 'Falling')).toMatch(/^Clicked "Falling".*Bo, Ann/s);
    await stage.refused('refused', 'still shows', 'select', 'Sort', 'Broken');
  });

  test.runIf(real)("AG Grid's and Tabulator's cells that open into a list", async () => {
    await stage.open(`${AG_GRID}${TABULATOR}<div id=a style="height:200px"></div><div id=b></div><script>
      rows = [{ size: 'Small' }, { size: 'Medium' }];
      agGrid.createGrid(a, { rowData: rows, columnDefs: [{ field: 'size', editable: true, cellEditor: 'agSelectCellEditor',
        cellEditorParams: { values: ['Small', 'Medium', 'Large', 'Huge'] } }] });
      table = new Tabulator(b, { data: [{ tint: 'Red' }, { tint: 'Green' }],
        columns: [{ title: 'Tint', field: 'tint', editor: 'list', editorParams: { values: ['Red', 'Green', 'Blue', 'Grey'] } }] })</script>`);
    await stage.refused('refused', '<page options>\nLarge', 'fill', 'Small', 'Larg');
    await stage.act('fill', 'Small', 'Large');
    await stage.act('select', 'Medium', 'huge');
    await stage.act('fill', 'Red', 'Blue');
    await stage.act('select', 'Green', 'Grey');
    expect(await stage.evaluate('[...rows, ...table.getData()].flatMap(Object.values)')).toEqual([
      'Large',
      'Huge',
      'Blue',
      'Grey',
    ]);
  });

  test('a cell that opens into a select, beside a box that only shows its value', async () => {
    await stage.open(`<table><tr><td>draft<td>sent</table><script>document.querySelector('table').onclick = ({ target: cell }) => {
      const box = document.body.appendChild(document.createElement('div')); box.style = 'position:absolute;top:8px';
      box.innerHTML = '<input readonly><select><option>draft<option>sent<option>paid<option>void</select>';
      const [shown, list] = box.children; shown.value = list.value = cell.textContent; shown.focus();
      list.onkeydown = ({ key }) => { if (key === 'Enter') { cell.textContent = list.value; box.remove() } } }</script>`);
    await stage.act('fill', 'draft', 'paid');
    await stage.act('select', 'sent', 'void');
    expect(await stage.evaluate('document.body.innerText.trim()')).toBe('paid\tvoid');
  });

  test('a list that acts at once and opens with no ticks is clicked once', async () => {
    await stage.open(`<button id=b>Add labels</button><div id=pop hidden style="position:absolute">
      <div id=list role=listbox aria-multiselectable=true><div role=option>bug</div><div role=option>docs</div></div><button>Manage</button></div>
      <p id=out style="margin-top:120px">Labels:</p><script>onclick = ({ target }) => {
        if (target.role === 'option') { target.ariaSelected = true; return out.append(' ' + target.textContent) }
        pop.hidden = target !== b; for (const each of list.children) each.ariaSelected = false }</script>`);
    await stage.act('select', 'Add labels', 'docs');
    expect(await stage.evaluate('out.textContent')).toBe('Labels: docs');
  });

  test.each([
    ['Pro Plus ($20)', 'Pro Plus'],
    ['4 or more', 'More than 3'],
  ])('"%s" is chosen, though its short form holds another label', async (label, short) => {
    await stage.open(`<div><button id=b role=combobox aria-label=Plan>Free</button></div><div id=list role=listbox hidden style="position:absolute">
      <div role=option>Pro</div><div role=option>3</div><div role=option>${label}</div></div>
      <script>b.onclick = () => { list.hidden = false }; list.onclick = () => { list.hidden = true; b.textContent = '${short}' }</script>`);
    expect(await stage.act('select', 'Plan', label)).toMatch(/^Selected/);
  });

  test.runIf(real)('a link whose hover menu has plain rows is not followed', async () => {
    await stage.open(`<style>.rows { display: none; position: absolute; cursor: pointer } .sort:hover .rows { display: block }</style>
      <div class=sort><a id=a href=/away>Sort</a><div class=rows onclick="a.textContent = 'Sort: ' + event.target.textContent"><div>Price</div><div>Newest</div></div></div>`);
    await stage.act('select', 'Sort', 'Newest');
    expect(await stage.evaluate('a.textContent')).toBe('Sort: Newest');
  });
});
