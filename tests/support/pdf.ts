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
