import { expect, test } from 'vitest';
import { useLibrary } from '../support/library';
import { printing, scanOf, serveLaidOut, servePdf } from '../support/pdf';

const stage = useLibrary();

test('reads a PDF behind a link in a snapshot, a search and an extraction', async () => {
  servePdf(
    stage.site,
    '/invoice.pdf',
    printing('Invoice [118] comes to 412 euros'),
    printing('Payment is due in 14 days'),
  );
  const user = stage.start();
  await user.ok('navigate', { url: stage.site.page('<a href=/invoice.pdf>Invoice</a>') });
  expect(await user.act('click', 'Invoice')).toContain('## Page 1\nInvoice \\[118\\] comes to 412 euros\n## Page 2');
  expect(await user.ok('search_page', { query: 'due' })).toContain('Payment is due in 14 days');
  expect((await user.call('extract')).file.text).toContain('Invoice [118] comes to 412 euros');
});

test('recognises the text of a scanned page, and says so', async () => {
  const url = servePdf(stage.site, '/scan.pdf', await scanOf('Delivered on Monday'));
  expect(await stage.start().ok('navigate', { url })).toMatch(/scanned.*\nDelivered on Monday/);
});

test('says why a PDF cannot be read', async () => {
  const url = stage.site.route('/cut.pdf', (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end('%PDF-1.4'),
  );
  expect(await stage.start().ok('navigate', { url })).toContain('this is a PDF, and it is damaged');
});

test("keeps a table's cells apart, and its empty ones in place", async () => {
  const rows = [['Item', 'Count', 'Price'], ['Bolt', '1', '250'], ['Sale'], ['Nut', '', '4'], ['All prices are net']];
  const texts = rows.flatMap((row, y) => row.map((text, x) => [50 + 120 * x, 700 - 20 * y, text]));
  const url = serveLaidOut(stage.site, '/table.pdf', texts);
  expect(await stage.start().ok('navigate', { url })).toContain(
    'Item|Count|Price\nBolt|1|250\nSale\nNut||4\nAll prices are net\n',
  );
});

test('reads what was entered in a form or typed on the page, but no password', async () => {
  const captions = ['Name', 'Member', 'Guest', 'Code'].map((text, n) => [50, 700 - 30 * n, text]);
  const field = (n, entries) => `/Subtype/Widget/T(f${n})/Rect[120 ${695 - 30 * n} 300 ${715 - 30 * n}]${entries}`;
  const url = serveLaidOut(stage.site, '/form.pdf', captions, [
    field(0, '/FT/Tx/V(Ada Lovelace)'),
    field(1, '/FT/Btn/V/Yes'),
    field(2, '/FT/Btn/V/Off'),
    field(3, '/FT/Tx/Ff 8192/V(hunter2)'),
    '/Subtype/FreeText/Contents(Approved)/DA(/F 12 Tf)/Rect[50 500 300 520]',
  ]);
  expect(await stage.start().ok('navigate', { url })).toContain(
    'Name|Ada Lovelace\nMember|☑\nGuest|☐\nCode|••••\nApproved',
  );
});

test('reads right-to-left text that was drawn a letter at a time from the left', async () => {
  const drawn = [...'םולש', '25', ...'ריחמ'];
  const url = servePdf(stage.site, '/hebrew.pdf', (pen) => {
    // A change of size keeps the library from joining the letters itself.
    for (const [n, text] of drawn.entries()) {
      pen.font = `${20 + (n % 2)}px Liberation Sans, DejaVu Sans, Arial`;
      pen.fillText(text, 30 + 12 * n + (n > 4 ? 20 : n > 3 ? 4 : 0), 80);
    }
  });
  expect((await stage.start().ok('navigate', { url })).replaceAll(' ', '')).toContain('מחיר25שלום');
});
