// A test whose title starts with the name of a case does the same thing another way.
import { expect, test } from 'vitest';
import { antd, elementPlus, FLATPICKR, SELECT2, SHOELACE } from '../../support/libraries';
import { useStage } from '../../support/stage';

const stage = useStage();
const COMBOBOX = { name: '', role: 'combobox' };

test('antd-select: a button with a role-less list in a portal', async () => {
  await stage.open(`<button id=b>Fruit: none</button><script>b.onclick = () => {
    const list = document.body.appendChild(document.createElement('div'));
    list.innerHTML = '<div>Pear</div><div>Pineapple</div><div>Apple</div>';
    list.onclick = ({ target }) => { b.textContent = 'Fruit: ' + target.textContent; list.remove() };
    onkeydown = () => list.remove() }</script>`);
  await stage.refused('refused', '<page options>\nApple', 'select', 'Fruit', 'Aple');
  await stage.act('select', 'Fruit', 'Apple');
  expect(await stage.evaluate('b.textContent')).toBe('Fruit: Apple');
});

test("antd-select-virtual: Element Plus's virtual list, which has no search", async () => {
  const options = "Array.from({ length: 300 }, (_, n) => ({ value: n, label: 'Depot ' + n }))";
  await stage.open(
    elementPlus(
      '<el-select-v2 v-model="depot" :options="options" aria-label="Depot"></el-select-v2>',
      `{ depot: 0, options: ${options} }`,
    ),
  );
  await stage.act('select', COMBOBOX, 'Depot 87');
  expect(await stage.evaluate('state.depot')).toBe(87);
});

test('adds to a select that takes several, and refuses a disabled option', async () => {
  await stage.open(
    antd(`return h(antd.Select, { mode: 'multiple', style: { width: 300 }, defaultValue: ['Red'], onChange: (value) => { window.chosen = value },
      options: [{ value: 'Red' }, { value: 'Green' }, { value: 'Blue', disabled: true }] })`),
  );
  await stage.act('select', COMBOBOX, 'Green');
  await stage.act('select', COMBOBOX, 'Red');
  await stage.refused('refused', 'disabled', 'select', COMBOBOX, 'Blue');
  expect(await stage.evaluate('chosen')).toEqual(['Red', 'Green']);
});

test("antd-cascader: Element Plus's cascader", async () => {
  const options =
    "[{ value: 'eu', label: 'Europe', children: [{ value: 'ee', label: 'Estonia', children: [{ value: 'trt', label: 'Tartu' }] }] }]";
  await stage.open(
    elementPlus(
      '<el-cascader v-model="place" :options="options" placeholder="Place"></el-cascader>',
      `{ place: [], options: ${options} }`,
    ),
  );
  for (const [name, next] of [
    ['Place', 'Europe'],
    ['Europe', 'Estonia'],
    ['Estonia', 'Tartu'],
    ['Tartu', 'Tartu'],
  ]) {
    expect(await stage.act('click', name)).toContain(next);
  }
  expect(await stage.evaluate('state.place.join()')).toBe('eu,ee,trt');
});

test("element-form: antd's checkbox, switch, radio buttons and slider", async () => {
  await stage.open(
    antd(`const item = (label, field, valuePropName) => h(antd.Form.Item, { label, name: label, valuePropName }, field);
      return h(antd.Form, { name: 'f', onValuesChange: (_, all) => { window.values = all } }, item('Agree', h(antd.Checkbox), 'checked'),
        item('Alerts', h(antd.Switch)), item('Plan', h(antd.Radio.Group, { optionType: 'button', options: ['Free', 'Team'] })), item('Seats', h(antd.Slider)))`),
  );
  for (const name of ['Agree', 'Alerts', { name: 'Team', role: 'radio' }]) await stage.act('check', name);
  await stage.act('fill', { name: '', role: 'slider' }, '12');
  expect(await stage.evaluate('values')).toEqual({ Agree: true, Alerts: true, Plan: 'Team', Seats: 12 });
});

test('select2-search: options that come from the server as one types', async () => {
  stage.site.route('/towns', (request, response) => {
    const term = new URL(request.url, 'http://site').searchParams.get('term').toLowerCase();
    const results = ['Tartu', 'Tallinn', 'Narva'].filter((text) => text.toLowerCase().includes(term));
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ results: results.map((text) => ({ id: text, text })) }));
  });
  await stage.open(`${SELECT2}<select id=town style="width:200px"></select>
    <script>$(town).select2({ placeholder: 'Town', minimumInputLength: 2, ajax: { url: '/towns', delay: 250 } })</script>`);
  await stage.act('select', { name: 'Town', role: 'combobox' }, 'Tallinn');
  expect(await stage.evaluate('town.value')).toBe('Tallinn');
});

test('shoelace-form: a text area, radio buttons, a range and a menu', async () => {
  await stage.open(`${SHOELACE}<sl-textarea id=a label=Story></sl-textarea><sl-range id=c label=Volume></sl-range>
    <sl-radio-group id=b label=Size><sl-radio value=s>Small</sl-radio><sl-radio value=l>Large</sl-radio></sl-radio-group>
    <sl-dropdown><sl-button slot=trigger caret>Edit</sl-button><sl-menu id=d><sl-menu-item>Cut</sl-menu-item><sl-menu-item>Paste</sl-menu-item></sl-menu></sl-dropdown>
    <script>d.addEventListener('sl-select', ({ detail }) => chosen = detail.item.textContent)</script>`);
  await stage.act('fill', 'Story', 'Once');
  await stage.act('check', 'Large');
  await stage.act('fill', 'Volume', '30');
  await stage.act('select', 'Edit', 'Paste');
  expect(await stage.evaluate('[a.value, b.value, c.value, chosen]')).toEqual(['Once', 'l', 30, 'Paste']);
});

test('flatpickr-readonly: a range, picked in the next month', async () => {
  await stage.open(
    `${FLATPICKR}<input id=a aria-label=Stay><script>flatpickr(a, { mode: 'range', defaultDate: ['2031-03-02', '2031-03-04'] })</script>`,
  );
  await stage.refused('refused', 'read-only', 'fill', 'Stay', 'April');
  await stage.act('click', 'Stay');
  await stage.act('select', 'Month', 'April');
  await stage.act('click', 'April 10, 2031');
  await stage.act('click', 'April 17, 2031');
  expect(await stage.evaluate('a.value')).toBe('2031-04-10 to 2031-04-17');
});

test('autocomplete-debounced: suggestions by XMLHttpRequest on keyup, taken with the keys', async () => {
  await stage.open(`<input id=a aria-label=Street><ul id=list></ul><script>let timer;
    a.onkeyup = ({ key }) => { if (key === 'ArrowDown') return a.value = list.textContent; clearTimeout(timer); timer = setTimeout(() => {
      const request = new XMLHttpRequest(); request.open('GET', '/slow?ms=300'); request.onload = () => list.innerHTML = '<li>Mill Lane'; request.send() }, 500) }</script>`);
  expect(await stage.act('fill', 'Street', 'Mil')).toContain('+ Mill Lane');
  await stage.act('press', undefined, 'ArrowDown');
  expect(await stage.evaluate('a.value')).toBe('Mill Lane');
});

test('lists a short select, counts a long one, and opens that by its UID', async () => {
  await stage.open(
    `<select aria-label=Size><option>S<option>M</select><select aria-label=Year>${Array.from({ length: 90 }, (_, n) => `<option>${1940 + n}`).join('')}</select>`,
  );
  const page = await stage.snapshot();
  expect(page).toContain('(options: S; M)');
  expect(page).toContain('(90 options)');
  expect(await stage.snapshot({ uid: await stage.uid('Year') })).toContain('2028; 2029');
});
