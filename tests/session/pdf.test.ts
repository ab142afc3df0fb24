import { expect, test } from 'vitest';
import { useLibrary } from '../support/library';
import { printing, scanOf, servePdf } from '../support/pdf';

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
