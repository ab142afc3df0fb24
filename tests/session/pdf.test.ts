import { createCanvas, loadImage, PDFDocument } from '@napi-rs/canvas';
import { expect, test } from 'vitest';
import { useLibrary } from '../support/library';

const stage = useLibrary();

/** A PDF with a page for each of these drawings. */
function serve(path, ...pages) {
  const pdf = new PDFDocument();
  for (const draw of pages) {
    draw(pdf.beginPage(600, 300));
    pdf.endPage();
  }
  const file = pdf.close();
  return stage.site.route(path, (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(file),
  );
}

const printing = (text) => (pen) => {
  pen.font = '28px Liberation Sans, Arial';
  pen.fillText(text, 30, 80);
};

test('reads a PDF behind a link in a snapshot, a search and an extraction', async () => {
  serve('/invoice.pdf', printing('Invoice [118] comes to 412 euros'), printing('Payment is due in 14 days'));
  const user = stage.start();
  await user.ok('navigate', { url: stage.site.page('<a href=/invoice.pdf>Invoice</a>') });
  expect(await user.act('click', 'Invoice')).toContain('## Page 1\nInvoice \\[118\\] comes to 412 euros\n## Page 2');
  expect(await user.ok('search_page', { query: 'due' })).toContain('Payment is due in 14 days');
  expect((await user.call('extract')).file.text).toContain('Invoice [118] comes to 412 euros');
});

test('recognises the text of a scanned page, and says so', async () => {
  const canvas = createCanvas(600, 300);
  printing('Delivered on Monday')(canvas.getContext('2d'));
  const scan = await loadImage(canvas.toBuffer('image/png'));
  const url = serve('/scan.pdf', (pen) => pen.drawImage(scan, 0, 0));
  expect(await stage.start().ok('navigate', { url })).toMatch(/scanned.*\nDelivered on Monday/);
});

test('says why a PDF cannot be read', async () => {
  const url = stage.site.route('/cut.pdf', (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end('%PDF-1.4'),
  );
  expect(await stage.start().ok('navigate', { url })).toContain('this is a PDF, and it is damaged');
});
