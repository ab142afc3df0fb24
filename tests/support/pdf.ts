import { createCanvas, loadImage, PDFDocument } from '@napi-rs/canvas';

/** A PDF with a page for each of these drawings. */
export function servePdf(site, path, ...pages) {
  const pdf = new PDFDocument();
  for (const draw of pages) {
    draw(pdf.beginPage(600, 300));
    pdf.endPage();
  }
  const file = pdf.close();
  return site.route(path, (_, response) => response.writeHead(200, { 'content-type': 'application/pdf' }).end(file));
}

export const printing = (text) => (pen) => {
  pen.font = '28px Liberation Sans, Arial';
  pen.fillText(text, 30, 80);
};

/** A page that holds the text only as a picture. */
export async function scanOf(text) {
  const canvas = createCanvas(600, 300);
  printing(text)(canvas.getContext('2d'));
  const scan = await loadImage(canvas.toBuffer('image/png'));
  return (pen) => pen.drawImage(scan, 0, 0);
}

/** A PDF of one page with each text at its `[x, y]`, and with these annotations, which a canvas cannot draw. */
export function serveLaidOut(site, path, texts, annotations: string[] = []) {
  const content = texts.map(([x, y, text]) => `BT /F 12 Tf ${x} ${y} Td (${text}) Tj ET`).join('\n');
  const references = annotations.map((_, n) => `${n + 5} 0 R`).join(' ');
  const objects = [
    `<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[${references}]>>>>`,
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Annots[${references}]
      /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>`,
    `<</Length ${content.length}>>stream\n${content}\nendstream`,
    ...annotations.map((entries) => `<</Type/Annot${entries}>>`),
  ];
  const body = objects.map((object, n) => `${n + 1} 0 obj\n${object}\nendobj\n`).join('');
  const file = `%PDF-1.4\n${body}trailer<</Root 1 0 R>>\n%%EOF`;
  return site.route(path, (_, response) => response.writeHead(200, { 'content-type': 'application/pdf' }).end(file));
}
