// Dates and numbers as pages of other countries write them.
import { expect, test } from 'vitest';
import { decimalMarkOf, readNumber } from '../../../src/tools/act/widgets/numerals';
import { inHintedForm } from '../../../src/utils/dates';
import { withBothInputs } from '../../support/both-inputs';
import { FLATPICKR, JQUERY_UI } from '../../support/libraries';

test.each([
  ['pp.kk.vvvv', '04.03.2031'],
  ['pp.kk.vv', '04.03.31'],
  ['GG.AA.YYYY', '04.03.2031'],
  ['dd.mm.rrrr', '04.03.2031'],
  ['éééé.hh.nn', '2031.03.04'],
  ['ηη/μμ/εεεε', '04/03/2031'],
  ['e.g. 12/31/2030', '03/04/2031'],
  ['MM/DD/RRRR', '03/04/2031'],
  ['Start (ISO 8601, not before 31.12.2024)', '2031-03-04'],
  ['Start (YYYYMMDD, not before 31.12.2024)', '2031-03-04'],
  ['xx.xx.xxxx', '2031-03-04'],
  ['hh.mm.ss', '2031-03-04'],
])('the hint %j gives %j', (hint, typed) => expect(inHintedForm('2031-03-04', { hint })).toBe(typed));

test.each([
  [['1.500'], '2000', 'en', 1500],
  [['1.500', '950'], '700', 'en', 1500],
  [['1.500'], '700', 'de', 1500],
  [['1.500'], '2', 'en', 1.5],
  [['1.500'], '2', undefined, 1.5],
  [['1,500'], '2', undefined, 1500],
  [['1.500'], '1.75', undefined, 1.5],
  [['1,500', '0,995'], '2', 'en', 1.5],
  [['1.234.500'], '2', 'en', 1_234_500],
  [["1'234.5"], '2', 'de', 1234.5],
  [['−1 234,5'], '2', undefined, -1234.5],
])('of %j, with %j asked for on a page in %s, the first is %d', (shown, asked, language, number) =>
  expect(readNumber(shown[0], decimalMarkOf({ shown, asked, language, isMoney: false }))).toBe(number),
);

withBothInputs((stage) => {
  test('a hint is followed, and one that cannot be read is named', async () => {
    await stage.open(
      '<input id=a aria-label=Tarih placeholder=gg.aa.yyyy><input aria-label=Due placeholder=01/02/2030>',
    );
    await stage.act('fill', 'Tarih', '2031-03-04');
    expect(await stage.evaluate('a.value')).toBe('04.03.2031');
    expect(await stage.act('fill', 'Due', '2031-03-04')).toContain('needs the form of "01/02/2030"');
  });

  test('calendars in other languages than the page: "listopad" is October in one and November in the other', async () => {
    const locales = ['hr', 'pl', 'fr'].map((code) => `<script src="/vendor/flatpickr/dist/l10n/${code}.js"></script>`);
    await stage.open(`<html lang=en>${FLATPICKR}${locales.join('')}<input aria-label=hr><input aria-label=pl><input aria-label=fr><script>
      pickers = [...document.querySelectorAll('input')].map((field) => flatpickr(field, { locale: field.ariaLabel, defaultDate: '2031-10-02', dateFormat: 'Y-m-d',
        ariaDateFormat: 'j', onChange: () => { window.picked = field.value } }))</script>`);
    for (const name of ['hr', 'pl', 'fr']) {
      await stage.evaluate('picked = null');
      expect(await stage.act('fill', name, '2031-11-20')).not.toContain('gone again');
      expect(await stage.evaluate('picked')).toBe('2031-11-20');
    }
  });

  test('a calendar that opens from the button beside its field; an unknown button is only named', async () => {
    await stage.open(`${JQUERY_UI}<p><input id=a aria-label=From readonly value="05/02/2031"></p>
      <p><input id=b aria-label=Until readonly value="05/02/2031"><button id=c>Valitse</button></p>
      <script>$(a).datepicker({ showOn: 'button', showAnim: '' }); $(b).datepicker({ showOn: 'none', showAnim: '' });
      c.onclick = () => { pressed = true; $(b).datepicker('show') }</script>`);
    await stage.act('fill', 'From', '2031-06-09');
    await stage.refused('refused', /If \[\d+:button Valitse\] opens one/, 'fill', 'Until', '2031-07-01');
    expect(await stage.evaluate('window.pressed ?? false')).toBe(false);
    await stage.act('click', 'Valitse');
    await stage.act('fill', 'Until', '2031-07-01');
    expect(await stage.evaluate('[a.value, b.value]')).toEqual(['06/09/2031', '07/01/2031']);
  });

  test('a slider that shows 2.000, and is put back when it cannot take a value', async () => {
    await stage.open(`<html lang=it>${JQUERY_UI}<body style="margin:30px"><div><p id=out>2.000 km<div id=a style="width:400px"></div></div>
      <div id=b style="width:400px;margin-top:40px"></div><script>
      $(a).slider({ min: 1000, max: 40000, step: 500, value: 2000, slide: (_, { value }) => { out.textContent = value.toLocaleString('it', { useGrouping: true }) + ' km' } }).children().attr('title', 'Range');
      $(b).slider({ max: 10, value: 4 }).children().attr('title', 'Mood')</script>`);
    await stage.act('fill', 'Range', '12500');
    for (const value of ['90000', '30'])
      await stage.refused('refused', 'It is at 12500, as before', 'fill', 'Range', value);
    await stage.refused('refused', 'back where it was', 'fill', 'Mood', '7');
    expect(await stage.evaluate('[$(a).slider("value"), $(b).slider("value")]')).toEqual([12500, 4]);
  });
});
