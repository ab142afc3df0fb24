// Calendars that take more than one click, and the buttons beside a date.
import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';
import { antd, elementPlus, FLATPICKR, JQUERY_UI } from '../../support/libraries';

withBothInputs((stage, real) => {
  test('a button that only speaks of a date is not pressed; one that looks like an opener is, once', async () => {
    const buttons = [
      '<button>Update date</button>',
      '<button class=calendar-link>Put in my calendar</button>',
      '<input type=button class=date value=Extend>',
      '<button aria-label="Add to calendar">📅</button>',
      '<button aria-label=Show><i class=icon-calendar>▦</i></button>',
    ];
    await stage.open(`${buttons.map((button, n) => `<p><input readonly aria-label="Day ${n}">${button}</p>`).join('')}
      <script>pressed = []; onclick = ({ target }) => { if (!target.readOnly) pressed.push(target.closest('p').firstChild.ariaLabel) }</script>`);
    for (const n of [0, 1, 2, 3]) await stage.refused('refused', 'opens one', 'fill', `Day ${n}`, '2031-07-01');
    await stage.refused('refused', /\[\d+:button Show\] was pressed/, 'fill', 'Day 4', '2031-07-01');
    expect(await stage.evaluate('pressed')).toEqual(['Day 4']);
  });

  test("flatpickr's range, also after one end of another", async () => {
    await stage.open(`${FLATPICKR}<input id=a aria-label=Stay><input id=b aria-label=Due><script>
      flatpickr(a, { mode: 'range', defaultDate: ['2031-05-02', '2031-05-04'] }); flatpickr(b, { defaultDate: '2031-05-02' })</script>`);
    await stage.refused('refused', 'a second day', 'fill', 'Stay', '2031-05-20');
    expect(await stage.act('fill', 'Stay', '2031-05-28 to 2031-06-03')).not.toContain('gone again');
    expect(await stage.evaluate('a.value')).toBe('2031-05-28 to 2031-06-03');
    await stage.act('fill', 'Stay', '2031-06-05 to 2031-06-05');
    await stage.refused('input', 'earlier day', 'fill', 'Stay', '2031-06-09 to 2031-06-07');
    expect(await stage.evaluate('a.value')).toBe('2031-06-05');
    await stage.refused('refused', 'takes one day', 'fill', 'Due', '2031-05-28 to 2031-06-03');
  });

  test("another field's calendar that always shows nearby is left alone", async () => {
    await stage.open(`${FLATPICKR}<div style="position:absolute;top:0"><input id=a aria-label=Start></div>
      <input id=b aria-label=Days style="position:absolute;left:320px;top:150px;width:60px"><script>
      flatpickr(a, { inline: true, defaultDate: '2031-05-02' }); flatpickr(b, { mode: 'multiple', defaultDate: '2031-04-02' })</script>`);
    await stage.act('fill', 'Days', '2031-05-20');
    await stage.act('fill', 'Start', '2031-06-01');
    expect(await stage.evaluate('[a.value, b.value]')).toEqual(['2031-06-01', '2031-04-02, 2031-05-20']);
  });

  test.runIf(real)("antd's range, with a field for each end", async () => {
    await stage.open(
      antd(`return h(antd.DatePicker.RangePicker, { inputReadOnly: true, defaultValue: [dayjs('2031-05-02'), dayjs('2031-05-04')],
        onChange: (_, texts) => { window.days = texts } })`),
    );
    await stage.act('fill', 'Start date', '2031-05-28 to 2031-08-03');
    expect(await stage.evaluate('days')).toEqual(['2031-05-28', '2031-08-03']);
    expect(await stage.act('fill', 'Start date', '2031-06-10')).toContain('waits for the other end');
    await stage.act('fill', 'End date', '2031-06-12');
    expect(await stage.evaluate('days')).toEqual(['2031-06-10', '2031-06-12']);
  });

  test.runIf(real)("Element Plus's range", async () => {
    await stage.open(
      elementPlus(
        '<el-date-picker v-model="days" type="daterange" :editable="false" value-format="YYYY-MM-DD" start-placeholder="From"></el-date-picker>',
        "{ days: ['2031-05-02', '2031-05-04'] }",
      ),
    );
    await stage.act('fill', 'From', '2031-05-28 to 2031-08-03');
    expect(await stage.evaluate('[...state.days]')).toEqual(['2031-05-28', '2031-08-03']);
  });

  test.runIf(real)("a day that antd's field shows, and takes only on OK", async () => {
    await stage.open(
      antd(`return h(antd.DatePicker, { inputReadOnly: true, needConfirm: true, placeholder: 'Day', defaultValue: dayjs('2031-05-02'),
        onChange: (_, text) => { window.day = text } })`),
    );
    await stage.refused('refused', 'a button that confirms', 'fill', 'Day', '2031-05-20');
    await stage.act('click', 'OK');
    expect(await stage.evaluate('day')).toBe('2031-05-20');
  });

  test('a calendar with no field takes a day, unless a click leaves that as it was', async () => {
    const days = Array.from({ length: 31 }, (_, n) => `<button>${n + 1}</button>`).join('');
    await stage.open(`${FLATPICKR}${JQUERY_UI}<div style="display: flex"><div role=application aria-label=Start><div id=a></div></div>
      <div role=application aria-label=End id=b></div><div role=application aria-label=Shut style="width: 200px"><p>May 2031</p><div>${days}</div></div></div>
      <script>start = flatpickr(a, { inline: true, defaultDate: '2031-05-02' }); $(b).datepicker({ defaultDate: '05/02/2031' })</script>`);
    await stage.act('fill', 'Start', '2031-07-14');
    await stage.act('fill', 'End', '2031-03-09');
    expect(await stage.evaluate('[start.selectedDates[0].toDateString(), $(b).val()]')).toEqual([
      'Mon Jul 14 2031',
      '03/09/2031',
    ]);
    await stage.refused('refused', 'not a field', 'fill', 'Start', '2031-07-01 to 2031-07-04');
    await stage.refused('refused', 'looks as before', 'fill', 'Shut', '2031-05-20');
  });

  test("jQuery UI's button is pressed whatever it says", async () => {
    await stage.open(
      `${JQUERY_UI}<input id=a readonly aria-label=Due><script>$(a).datepicker({ showOn: 'button', buttonText: 'Add a date', defaultDate: '05/02/2031' })</script>`,
    );
    await stage.act('fill', 'Due', '2031-05-09');
    expect(await stage.evaluate('a.value')).toBe('05/09/2031');
  });

  test('a range in a calendar that stays open and takes one day', async () => {
    await stage.open(
      `${FLATPICKR}<input id=a aria-label=Due><script>flatpickr(a, { enableTime: true, defaultDate: '2031-05-02' })</script>`,
    );
    await stage.refused('refused', 'takes one day', 'fill', 'Due', '2031-05-05 to 2031-05-09');
  });
});
