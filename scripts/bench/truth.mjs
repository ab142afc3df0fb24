// npm run bench:truth [-- --pages N --seed N --browsers N]: how many generated pages get a false statement.
import { parseArgs } from 'node:util';
import { Pagehand } from '../../dist/node/index.js';
import { falsehoodOn, samplePages, servePages } from './generated-pages.mjs';

const number = (value) => ({ type: 'string', default: String(value) });
const { values } = parseArgs({ options: { pages: number(1000), seed: number(1), browsers: number(4) } });
const queue = samplePages(Number(values.seed), Number(values.pages));
const site = await servePages();
let wrong = 0;

async function work() {
  const tools = new Pagehand({
    browserArgs: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'],
  });
  for (let page = queue.shift(); page; page = queue.shift()) {
    const { text } = await tools.call('navigate', { url: site.addressOf(page) });
    const fault = /still loading/.test(text) ? `The page never rests:\n${text}` : await falsehoodOn(page, tools);
    if (fault) console.error(`${++wrong}. ${JSON.stringify(page)}\n${fault}\n`);
  }
  await tools.close();
}

await Promise.all(Array.from({ length: Number(values.browsers) }, work));
site.close();
console.log(JSON.stringify({ pages: Number(values.pages), seed: Number(values.seed), falseStatements: wrong }));
process.exitCode = wrong ? 1 : 0;
