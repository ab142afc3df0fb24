import { expect, test } from 'vitest';
import { useStage } from '../../support/stage';

const stage = useStage();
const table = (cells) =>
  `<table><tr><th>Way<th>Value${Object.entries(cells)
    .map(([way, html]) => `<tr><td>${way}<td>${html}`)
    .join('')}</table>`;

/** The second column, as a snapshot and an extraction give it. */
async function readBoth(cells) {
  const page = await stage.open(table(cells));
  const rows = await stage.ok('extract', { format: 'csv' });
  const column = (text, border) =>
    Object.keys(cells).map((way) => new RegExp(`^${way}${border}(.*)`, 'm').exec(text)?.[1]);
  return [column(page, '\\|'), column(rows, ',')];
}

test('a raised number does not run into the one before it, however it is raised', async () => {
  const cells = {
    sup: '$19<sup>99</sup>',
    nested: '<b>$19</b><sup><i>99</i></sup>',
    align: '$19<span style="vertical-align:top;font-size:60%">99</span>',
    length: '$19<span style="vertical-align:6px">99</span>',
    relative: '$19<span style="position:relative;top:-.4em">99</span>',
    absolute: '<span style="position:relative">$19<span style="position:absolute;font-size:9px">99</span></span>',
    transform: '$19<span style="display:inline-block;transform:translateY(-5px)">99</span>',
    flex: '<div style="display:flex;align-items:flex-start"><b style="font-size:30px">$19</b>\n  <span>99</span></div>',
    boxes: '<b style="display:inline-block;font-size:30px">$19</b><span style="vertical-align:top">99</span>',
  };
  for (const column of await readBoth(cells)) expect(column).toEqual(Object.keys(cells).map(() => '$19^99'));
});

test('digits on one line stay one number, and formulas keep their meaning', async () => {
  const cells = {
    split: '<span>19</span><b>99</b>',
    stacked: '<div>19</div><div style="font-size:9px">99</div>',
    area: '4 m<sup>2</sup>',
    mixed: '<math><mn>2</mn><mfrac><mn>3</mn><mn>7</mn></mfrac></math>',
    root: '<math><msqrt><msup><mi>x</mi><mn>2</mn></msup><mo>+</mo><mn>1</mn></msqrt></math>',
    typeset: '<span><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math></span><span aria-hidden=true>21</span>',
  };
  for (const column of await readBoth(cells))
    expect(column).toEqual(['1999', '19 99', '4 m^2', '2 3/7', '√(x^2+1)', '1/2']);
});

test("a cell keeps its text when that is the label of another cell's checkbox", async () => {
  const page = await stage.open('<table><tr><td><input type=checkbox id=c><th><label for=c>title</label><td>varchar');
  expect(page).toContain(':checkbox title]|title|varchar');
});

test('a fraction of raised and lowered digits is no power, and scripts before a symbol stay apart', async () => {
  const page = await stage.open(`<p>1<sup>1</sup>⁄<sub>2</sub> cups<p>10<sup>3</sup>/5
    <p><math><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts></math>`);
  expect(page).toContain('1 1⁄2 cups\n10^3/5\n_6^14 C');
});
