// A test whose title starts with the name of a case does the same thing another way.
import { expect, test } from 'vitest';
import { antd, elementPlus, IMASK, react } from '../../support/libraries';
import { useStage } from '../../support/stage';

const stage = useStage();

test('react-controlled: a text area that changes case, and a field that takes only digits', async () => {
  await stage.open(
    react(`const [note, setNote] = useState('OLD'), [age, setAge] = useState('7'); window.state = [note, age];
      return [h('textarea', { 'aria-label': 'Note', value: note, onChange: (e) => setNote(e.target.value.toUpperCase()) }),
        h('input', { 'aria-label': 'Age', value: age, onChange: (e) => /^\\d*$/.test(e.target.value) && setAge(e.target.value) })]`),
  );
  expect(await stage.act('fill', 'Note', 'one\ntwo')).toContain('it now holds "ONE TWO"');
  await stage.act('fill', 'Age', '41');
  expect(await stage.evaluate('state')).toEqual(['ONE\nTWO', '41']);
  await stage.refused('refused', 'rejected', 'fill', 'Age', 'many');
});

test('mask-phone: a money mask, and a hand-written one that formats on blur or cuts', async () => {
  await stage.open(`${IMASK}<input id=a aria-label=Amount value=99><input id=b aria-label=Code maxlength=4>
    <input id=c aria-label=Plate value="AB-12" oninput="value = value.replace(/\\W/g, '').toUpperCase().replace(/^(..)(.)/, '$1-$2')">
    <script>IMask(a, { mask: Number, thousandsSeparator: ',', radix: '.' })</script>`);
  expect(await stage.act('fill', 'Amount', '1234567.5')).toContain('"1,234,567.5"');
  expect(await stage.act('fill', 'Plate', 'xy987')).toContain('"XY-987"');
  await stage.refused('refused', 'maxlength 4', 'fill', 'Code', '123456');
});

test('gives a page the events of typing, and one change', async () => {
  await stage.open(`<input id=a aria-label=City><button>Next</button><script>heard = [];
    for (const type of ['keydown', 'keypress', 'beforeinput', 'input', 'keyup', 'change']) a.addEventListener(type, () => heard.push(type))</script>`);
  await stage.act('fill', 'City', 'x');
  await stage.act('click', 'Next');
  expect(await stage.evaluate('heard.join()')).toBe('keydown,keypress,beforeinput,input,keyup,change');
});

test("otp-boxes: antd's boxes, and boxes that leave the focus where it is", async () => {
  await stage.open(antd('return h(antd.Input.OTP, { onChange: (code) => { window.code = code } })'));
  await stage.act('fill', { name: '', role: 'textbox' }, '482913');
  expect(await stage.evaluate('code')).toBe('482913');
  await stage.open(`<form>${'<input maxlength=1 size=1 aria-label=Digit>'.repeat(4)}</form>`);
  await stage.act('fill', 'Digit', '70-51');
  expect(await stage.evaluate('[...document.forms[0]].map((box) => box.value).join("")')).toBe('7051');
});

test('native-inputs: time, month, colour and a list that takes several', async () => {
  await stage.open(`<form onchange="(window.changed ??= []).push(event.target.value)"><input type=time aria-label=At><input type=month aria-label=Month>
    <input type=color aria-label=Tint><input type=range max=10 aria-label=Level><select multiple aria-label=Days><option>Mon<option>Tue</select></form>`);
  for (const [name, value] of Object.entries({ At: '14:30', Month: '2031-02', Tint: '#ff8800' }))
    await stage.act('fill', name, value);
  await stage.act('select', 'Days', 'Tue');
  await stage.refused('refused', '2031-11', 'fill', 'Month', 'February');
  await stage.refused('refused', 'max 10', 'fill', 'Level', '11');
  expect(await stage.evaluate('changed')).toEqual(['14:30', '2031-02', '#ff8800', 'Tue']);
});

test('type-cjk-emoji: typed after what an editable box and a Vue field hold', async () => {
  const text = '東京タワー 한글 e\u0301 👩🏽‍🚀🇪🇪 مرحبا';
  await stage.open(
    elementPlus(
      '<el-input v-model="name" aria-label="Name"></el-input><div id="box" contenteditable aria-label="Bio">Hi</div>',
      "{ name: '→' }",
    ),
  );
  await stage.act('type', 'Name', text);
  await stage.act('type', 'Bio', text);
  expect(await stage.evaluate('[state.name, box.textContent]')).toEqual([`→${text}`, `Hi${text}`]);
});

test('password-values: a revealed password, a card number and a one-time code', async () => {
  await stage.open(`<input id=p type=password aria-label=Secret><button onclick="p.type='text'">Show</button>
    <input autocomplete="billing cc-number" aria-label=Card value=4111111111111111><input autocomplete=one-time-code aria-label=Code>`);
  await stage.act('fill', 'Secret', 'tr0ub4dor');
  await stage.act('click', 'Show');
  await stage.act('fill', 'Code', '918273');
  await stage.snapshot({ hidden: true });
  await stage.ok('search_page', { query: '/\\d{6}|tr.ub/' });
  expect(await stage.evaluate('p.type + p.value')).toBe('texttr0ub4dor');
  expect(stage.replies.join()).not.toMatch(/tr0ub4dor|41111111|918273/);
});

test('antd-modal-date: a date picker in an Element Plus drawer', async () => {
  await stage.open(
    elementPlus(
      `<el-button @click="open = true">Plan</el-button><el-drawer v-model="open" title="Trip">
      <el-date-picker v-model="day" value-format="YYYY-MM-DD" aria-label="Start"></el-date-picker><el-button @click="saved = day">Save</el-button></el-drawer>`,
      "{ open: false, day: '2030-01-05', saved: '' }",
    ),
  );
  await stage.act('click', 'Plan');
  await stage.act('fill', 'Start', '2031-07-19');
  await stage.act('press', undefined, 'Enter');
  await stage.act('click', 'Save');
  expect(await stage.evaluate('state.saved')).toBe('2031-07-19');
});

test('ag-grid-edit: a hand-made virtual table whose cell turns into a field', async () => {
  await stage.open(`<div id=grid role=grid aria-label=Stock style="height:150px;overflow:auto;position:relative"><div id=rows style="height:3000px"></div></div>
    <script>data = Array.from({ length: 100 }, (_, n) => 'Qty' + n);
    const draw = () => { const first = Math.floor(grid.scrollTop / 30); rows.innerHTML = data.slice(first, first + 6).map((text, n) =>
      '<div role=row style="position:absolute;top:' + (first + n) * 30 + 'px"><span role=gridcell data-n=' + (first + n) + '>' + text + '</span></div>').join('') };
    grid.onscroll = draw; draw();
    grid.ondblclick = ({ target }) => { target.innerHTML = '<input aria-label=Cell>'; target.firstChild.focus();
      target.onkeydown = (event) => { if (event.key === 'Enter') { data[target.dataset.n] = event.target.value; draw() } } }</script>`);
  await stage.act('scroll', 'Stock', '8');
  await stage.act('dblclick', 'Qty40');
  expect(await stage.act('type', undefined, '12')).toContain(':textbox Cell]');
  expect(await stage.act('press', undefined, 'Enter')).toContain(':textbox Cell]');
  expect(await stage.evaluate('data[40]')).toBe('12');
});

test("the click that sends a form gives its error, the page's own or the browser's", async () => {
  await stage.open(`<form onsubmit="fetch('/slow?ms=200').then(() => out.textContent = 'That name is taken'); return false">
    <input aria-label=Mail type=email required><button>Join</button></form><p id=out></p>`);
  expect((await stage.attempt('click', 'Join')).text).toMatch(/Mail\].*fill/s);
  await stage.act('fill', 'Mail', 'a@example.org');
  expect(await stage.act('click', 'Join')).toContain('+ That name is taken');
});

test('fills one number after another in a popover that closes when the focus leaves it', async () => {
  await stage.open(`<div tabindex=-1 id=box><input id=hour aria-label=Hour><input id=minute aria-label=Minute></div>
    <script>box.addEventListener('focusout', ({ relatedTarget }) => box.contains(relatedTarget) || (box.hidden = true))</script>`);
  await stage.act('fill', 'Hour', '9');
  await stage.act('fill', 'Minute', '45');
  expect(await stage.evaluate('[hour.value, minute.value, box.hidden]')).toEqual(['9', '45', false]);
});
