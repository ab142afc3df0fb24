// Widgets that take more than typing, each in one call.
import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';
import {
  AG_GRID,
  antd,
  elementPlus,
  FLATPICKR,
  JQUERY_UI,
  NOUISLIDER,
  TABULATOR,
  XTERM,
} from '../../support/libraries';

withBothInputs((stage, real) => {
  test.runIf(real)("AG Grid's and Tabulator's cells", async () => {
    await stage.open(`${AG_GRID}${TABULATOR}<div id=a style="height:200px"></div><div id=b></div><script>
      rows = [{ part: 'Chain', shelf: 'Top', price: 12 }];
      agGrid.createGrid(a, { rowData: rows, columnDefs: [{ field: 'part' }, { field: 'shelf', editable: true },
        { field: 'price', editable: true, valueParser: ({ newValue }) => Math.min(newValue, 50), valueFormatter: ({ value }) => '$' + value.toFixed(2) }] });
      table = new Tabulator(b, { data: [{ tool: 'Hoe' }], columns: [{ title: 'Tool', field: 'tool', editor: 'input' }] })</script>`);
    await stage.act('fill', 'Top', 'Cellar');
    expect(await stage.act('fill', '$12.00', '14.5')).toContain('now shows "$14.50"');
    await stage.refused('refused', 'shows "$50.00"', 'fill', '$14.50', '80');
    await stage.refused('refused', 'cannot be edited', 'fill', 'Chain', 'Rope');
    await stage.act('fill', 'Hoe', 'Rake');
    expect(await stage.evaluate('[rows[0].part, rows[0].shelf, table.getData()[0].tool]')).toEqual([
      'Chain',
      'Cellar',
      'Rake',
    ]);
  });

  test('a cell with an editor that floats over it; a button in a cell is not clicked', async () => {
    await stage.open(`<table><tr><td id=cell>Twine<td><button onclick="hit = 1">Delete</button></table><script>cell.ondblclick = () => {
      const editor = document.body.appendChild(document.createElement('textarea')); editor.style = 'position:absolute;top:8px'; editor.value = cell.textContent; editor.focus();
      editor.onkeydown = ({ key }) => { if (key === 'Enter') { cell.textContent = editor.value; editor.remove() } } }</script>`);
    await stage.act('fill', 'Twine', 'Wire');
    await stage.refused('refused', 'not a field', 'fill', 'Delete', 'x');
    expect(await stage.evaluate('[cell.textContent, window.hit]')).toEqual(['Wire', null]);
  });

  test("flatpickr's and jQuery UI's calendars", async () => {
    await stage.open(`${FLATPICKR}${JQUERY_UI}<input id=a aria-label=Born><input id=b aria-label=Due readonly value="05/02/2031">
      <input aria-label=Issued readonly><script>flatpickr(a, { defaultDate: '2031-05-02', disable: ['1985-07-15'] });
      $(b).datepicker({ showAnim: '', numberOfMonths: 2, maxDate: new Date(2031, 8, 20) })</script>`);
    await stage.act('fill', 'Born', '1985-07-01');
    await stage.refused('refused', 'disabled in its calendar', 'fill', 'Born', '1985-07-15');
    await stage.act('press', undefined, 'Escape');
    expect(await stage.act('select', 'Due', '2031-02-28')).toContain('"02/28/2031"');
    await stage.refused('refused', 'goes no further', 'fill', 'Due', '2032-01-01');
    await stage.act('press', undefined, 'Escape');
    await stage.refused('refused', 'no calendar', 'fill', 'Issued', '2031-01-01');
    expect(await stage.evaluate('[a.value, b.value]')).toEqual(['1985-07-01', '02/28/2031']);
  });

  test.runIf(real)("antd's and Element Plus's calendars, years away", async () => {
    await stage.open(
      antd(`return h(antd.DatePicker, { inputReadOnly: true, placeholder: 'Day', defaultValue: dayjs('2031-05-02'),
      onChange: (_, text) => { window.day = text } })`),
    );
    await stage.act('fill', 'Day', '2028-03-30');
    expect(await stage.evaluate('day')).toBe('2028-03-30');
    await stage.open(
      elementPlus(
        '<el-date-picker v-model="day" :editable="false" value-format="YYYY-MM-DD" aria-label="Day"></el-date-picker>',
        "{ day: '2031-05-02' }",
      ),
    );
    await stage.act('fill', 'Day', '2033-06-01');
    expect(await stage.evaluate('state.day')).toBe('2033-06-01');
  });

  test("sliders far from their value: noUiSlider's, and jQuery UI's, which has no role", async () => {
    await stage.open(`${NOUISLIDER}${JQUERY_UI}<body style="margin:30px"><div id=a style="height:300px"></div>
      <p>Budget: <span id=out>$500</span><div id=b style="width:500px"></div><script>
      noUiSlider.create(a, { start: 10, step: 1, orientation: 'vertical', direction: 'rtl', range: { min: 0, max: 5000 }, keyboardDefaultStep: 5000, handleAttributes: [{ 'aria-label': 'Loan' }] });
      $(b).slider({ max: 9000, step: 5, value: 500, slide: (_, { value }) => { out.textContent = '$' + value.toLocaleString('en') } }).children().attr('title', 'Handle')</script>`);
    await stage.act('fill', 'Loan', '4207');
    await stage.refused('refused', 'max 5000', 'fill', 'Loan', '6000');
    await stage.act('fill', 'Handle', '7345');
    expect(await stage.evaluate('[a.noUiSlider.get(), $(b).slider("value")]')).toEqual(['4207.00', 7345]);
    await stage.refused('refused', 'stopped at 7345', 'fill', 'Handle', '7346');
  });

  test.runIf(real)(
    "antd's sliders: a handle does not push the other, and a value in another unit is told",
    async () => {
      await stage.open(
        antd(`return [h(antd.Slider, { range: true, defaultValue: [20, 40], ariaLabelForHandle: ['Low', 'High'], onChange: (ends) => { window.ends = ends } }),
        h(antd.Slider, { max: 30, defaultValue: 2, ariaLabelForHandle: 'Disk', ariaValueTextFormatterForHandle: (n) => n * 5 + ' GB', onChange: (n) => { window.disk = n } })]`),
      );
      await stage.refused('refused', 'other handle, which is at 40', 'fill', 'Low', '50');
      await stage.act('fill', 'Low', '25');
      expect(await stage.act('fill', 'Disk', '5')).toContain('now shows "25 GB"');
      expect(await stage.evaluate('[ends, disk]')).toEqual([[25, 40], 5]);
    },
  );

  test('a click reaches what a pane has moved out of view, which follows the wheel a notch at a time', async () => {
    await stage.open(`<div id=pane style="width:300px;height:60px;overflow:clip"><div id=strip style="white-space:nowrap;position:relative;left:-400px">
      ${Array.from({ length: 10 }, (_, n) => `<button style="width:100px;height:50px" onclick="hit.push(${n})">Song ${n}</button>`).join('')}</div></div>
      <script>hit = []; let left = -400;
      pane.addEventListener('wheel', ({ deltaY }) => { strip.style.left = (left -= Math.sign(deltaY) * 100) + 'px' }, { passive: true })</script>`);
    for (const name of ['Song 1', 'Song 8']) await stage.act('click', name);
    expect(await stage.evaluate('hit')).toEqual([1, 8]);
  });

  test('a map that the wheel zooms is left as it was by a click that cannot reach its marker', async () => {
    await stage.open(`<div id=map tabindex=0 style="width:300px;height:200px;overflow:clip;position:relative">
      <button id=pin style="position:absolute;left:120px;top:-200px">Depot</button></div><script>zoom = 0; turns = 0;
      map.onwheel = (event) => { event.preventDefault(); turns++; zoom -= Math.sign(event.deltaY); pin.style.top = 100 - 300 * 1.2 ** zoom + 'px' }</script>`);
    expect(await stage.refused('refused', /cut off|covered/, 'click', 'Depot')).not.toContain('a click first');
    expect(await stage.evaluate('[zoom, turns]')).toEqual([0, 2]);
  });

  test.runIf(real)('a terminal gets the keys of fill, and nothing else', async () => {
    await stage.open(`${XTERM}<div id=box></div><script>got = ''; const terminal = new Terminal({ rows: 5 }); terminal.open(box);
      terminal.onData((keys) => { got += keys })</script>`);
    expect(await stage.act('fill', 'Terminal', 'wc -l\n')).toContain('Sent the keys');
    await stage.act('press', 'Terminal', 'Control+C');
    expect(await stage.evaluate('got')).toBe('wc -l\r\x03');
  });

  test('a menu of links beside a ticking time, also when it is open already', async () => {
    await stage.open(`<div style="position:relative;width:90px" onclick="menu.hidden = !menu.hidden">Label<div id=menu hidden style="position:absolute">
      <a href="#bug">bug</a> <a href="#docs"><b>docs</b></a></div></div><p id=age style="margin:60px"></p>
      <script>setInterval(() => { age.innerHTML = '<span>1 minute ago</span>' }, 5)</script>`);
    await stage.act('select', 'Label', 'docs');
    expect(await stage.evaluate('location.hash')).toBe('#docs');
    await stage.act('click', 'Label');
    await stage.act('select', 'Label', 'bug');
    expect(await stage.evaluate('location.hash')).toBe('#bug');
  });

  test('an option that only a tick shows as chosen stays chosen', async () => {
    await stage.open(`<style>.on::before { content: '✓' }</style><div id=box role=combobox aria-label=Labels aria-controls=menu tabindex=0>Labels
      <div id=menu role=listbox hidden style="position:absolute"><div role=option>bug</div><div role=option class=on>docs</div></div></div>
      <script>onclick = ({ target }) => { if (target.role === 'option') target.classList.toggle('on'); else menu.hidden = target !== box }</script>`);
    for (const label of ['docs', 'bug']) await stage.act('select', 'Labels', label);
    expect(await stage.evaluate('[menu.querySelectorAll(".on").length, menu.hidden]')).toEqual([2, true]);
  });

  test('options with one label, and suggestions', async () => {
    await stage.open(`<select id=a aria-label=Office><option>None<optgroup label=Maine><option value=e>Portland</optgroup>
      <optgroup label=Oregon><option value=w>Portland</optgroup><option value=1>Kim<option value=2>Kim<option>Oslo<option>Oslo</select>
      <input id=b aria-label=Depot list=depots><datalist id=depots><option value=Riga><option value=TKU label=Turku></datalist>`);
    await stage.refused('refused', /Maine > Portland\nOregon > Portland/, 'select', 'Office', 'Portland');
    await stage.refused('refused', 'Kim #2', 'select', 'Office', 'Kim');
    for (const [name, value] of [
      ['Oregon > Portland', 'w'],
      ['Kim #2', '2'],
      ['Oslo', 'Oslo'],
    ]) {
      await stage.act('select', 'Office', name);
      expect(await stage.evaluate('a.value')).toBe(value);
    }
    await stage.act('select', 'Depot', 'Turku');
    expect(await stage.evaluate('b.value')).toBe('TKU');
  });

  test.runIf(real)("options with one label in antd's groups", async () => {
    await stage.open(
      antd(`const day = (label) => ({ label, options: [{ label: '14:00', value: label }] });
      return h(antd.Select, { style: { width: 200 }, 'aria-label': 'Time', options: [day('Monday'), day('Tuesday')], onChange: (value) => { window.day = value } })`),
    );
    const time = { name: 'Time', role: 'combobox' };
    await stage.refused('refused', 'Tuesday > 14:00', 'select', time, '14:00');
    await stage.act('select', time, 'Tuesday > 14:00');
    await stage.act('select', time, 'Monday > 14:00');
    expect(await stage.evaluate('day')).toBe('Monday');
  });
});
