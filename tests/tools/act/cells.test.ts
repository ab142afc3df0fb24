// Cells that open into an editor, and controls that only stand in a cell.
import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';

/** A dropdown whose options come with typing in its search box. */
const searchBox = (name) => `<div id=pick tabindex=0 style="cursor:pointer">Nobody</div><script>pick.onclick = () => {
  const box = document.body.appendChild(document.createElement('div')); box.style = 'position:absolute;top:90px';
  box.innerHTML = '<input><div></div>'; const [search, list] = box.children; search.focus();
  search.oninput = () => { list.innerHTML = '<div role=option>Ann</div><div role=option>Anton</div>' };
  list.onclick = ({ target }) => { chosen = target.textContent; pick.textContent = ${name}; box.remove() } }</script>`;

withBothInputs((stage) => {
  test('a choice in the combobox that a cell opens into is saved, or refused', async () => {
    await stage.open(`<table><tr><td id=cell>draft</table><script>saved = 'draft'; cell.onclick = ({ target }) => {
      if (target !== cell) return;
      cell.innerHTML = '<input role=combobox aria-controls=list><div id=list role=listbox style="position:absolute">' +
        ['draft', 'paid', 'void'].map((label) => '<div role=option>' + label + '</div>').join('') + '</div>';
      const [box] = cell.children; box.value = saved; box.focus();
      list.onmousedown = (event) => event.preventDefault();
      list.onclick = ({ target }) => { box.value = target.textContent; list.hidden = true };
      box.onkeydown = ({ key }) => { if (key === 'Enter') cell.textContent = saved = box.value === 'void' ? saved : box.value } }</script>`);
    await stage.act('select', 'draft', 'paid');
    expect(await stage.evaluate('saved')).toBe('paid');
    await stage.refused('refused', 'once closed, it shows "paid"', 'select', 'paid', 'void');
  });

  test.each([
    ['beside other text', `Owner of the order ${searchBox('chosen')}`],
    ['that shows more than the label', searchBox("chosen + ' (owner)'")],
  ])('a search dropdown in a layout table, %s', async (_, content) => {
    await stage.open(`<table><tr><td>${content}</table>`);
    await stage.act('select', 'Nobody', 'Anton');
    expect(await stage.evaluate('chosen')).toBe('Anton');
  });

  test('a menu with roles that a cell holds', async () => {
    await stage.open(`<table><tr><td id=cell><span id=shown>Low</span><div id=list role=listbox hidden style="position:absolute">
      <div role=option>Low</div><div role=option>High</div></div></table><script>cell.onclick = ({ target }) => {
      list.hidden = target.role === 'option'; if (list.hidden) shown.textContent = target.textContent }</script>`);
    await stage.act('select', 'Low', 'High');
    expect(await stage.evaluate('[shown.textContent, list.hidden]')).toEqual(['High', true]);
  });

  test('a row that opens whole, with the focus in its first field', async () => {
    await stage.open(`<table><tr id=row><td>Bolt<td>Steel</table><script>row.ondblclick = () => {
      for (const cell of row.cells) cell.innerHTML = '<input value=' + cell.textContent + '>';
      row.querySelector('input').focus() };
      row.onkeydown = ({ key }) => { if (key === 'Enter') for (const cell of row.cells) cell.textContent = cell.firstChild.value }</script>`);
    await stage.act('fill', 'Steel', 'Brass');
    expect(await stage.evaluate('row.innerText')).toBe('Bolt\tBrass');
  });

  test('in a form for the whole row, only the field that holds the text is written to', async () => {
    await stage.open(`<table><tr id=row><td>Bolt<td>Steel<td>In stock</table>
      <dialog id=box><form method=dialog><input id=a><input id=b><button>Save</button></form></dialog><script>
      row.onclick = () => { [a.value, b.value] = [...row.cells].map((cell) => cell.textContent); box.showModal() };
      box.onsubmit = () => { row.cells[0].textContent = a.value; row.cells[1].textContent = b.value }</script>`);
    await stage.act('fill', 'Steel', 'Brass');
    await stage.refused('refused', 'a form opened', 'fill', 'In stock', 'Sold');
    expect(await stage.evaluate('[row.innerText, a.value, b.value]')).toEqual([
      'Bolt\tBrass\tIn stock',
      'Bolt',
      'Brass',
    ]);
  });

  test('a cell that a click switches is clicked once', async () => {
    await stage.open(`<table><tr><td id=cell>Open</table><script>clicks = 0;
      cell.onclick = () => { cell.textContent = ['Open', 'Doing', 'Done', 'Shut'][++clicks % 4] }</script>`);
    await stage.act('select', 'Open', 'Doing');
    await stage.refused('refused', 'from "Doing" to "Done"', 'fill', 'Doing', 'Open');
    expect(await stage.evaluate('clicks')).toBe(2);
  });

  test('the line break that Enter adds to a cell is not saved', async () => {
    await stage.open(`<table><tr><td id=cell>Twine</table><button>Next</button><script>cell.ondblclick = () => {
      cell.innerHTML = '<textarea>Twine</textarea>'; const [editor] = cell.children; editor.focus();
      editor.onblur = () => { cell.textContent = saved = editor.value } }</script>`);
    await stage.act('fill', 'Twine', 'Wire');
    expect(await stage.evaluate('saved')).toBe('Wire');
  });

  test.each(['Not Approved', 'Open, as Approved is not allowed', 'Open (Approved is not allowed)'])(
    'a cell that answers a choice with "%s"',
    async (answer) => {
      await stage.open(`<table><tr><td id=cell>Open</table><script>cell.onclick = () => { cell.onclick = null;
      cell.innerHTML = '<select><option>Open<option>Approved</select>'; cell.firstChild.focus();
      cell.firstChild.onchange = () => { cell.textContent = '${answer}' } }</script>`);
      await stage.refused('refused', answer, 'select', 'Open', 'Approved');
    },
  );

  test("a form's field is found by the cell's amount, and not by a text that another cell has too", async () => {
    await stage.open(`<table><tr id=row><td>$1,200.00<td>seven<td>seven boxes</table>
      <dialog id=box><form method=dialog><input id=a value=1200><input id=b value=seven><button>Save</button></form></dialog><script>
      row.onclick = () => box.showModal(); box.onsubmit = () => { row.cells[0].textContent = '$' + a.value }</script>`);
    await stage.act('fill', '$1,200.00', '900');
    await stage.refused('refused', 'a form opened', 'fill', 'seven', 'nine');
    expect(await stage.evaluate('[a.value, b.value]')).toEqual(['900', 'seven']);
  });
});
