import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

/** A saved page must not call home, or run its scripts against a site that is not there. */
const INERT = "default-src 'none'; style-src 'unsafe-inline' data:; img-src data:; font-src data:";

/** The addresses that the arguments name: folders of saved pages, files with an address a line, or addresses. */
export async function addressesOf(inputs) {
  const urls = [];
  for (const input of inputs) {
    const found = statSync(input, { throwIfNoEntry: false });
    if (found?.isDirectory()) urls.push(...(await serve(input)));
    else urls.push(...(found ? listed(input) : [input]).map(toAddress));
  }
  if (!urls.length) throw new Error('Give a folder of .html files, a file with an address a line, or addresses.');
  return urls;
}

function listed(file) {
  const text = new TextDecoder().decode(readFileSync(file));
  if (text.includes('\0')) throw new Error(`${file} is not UTF-8 text. Save it as that.`);
  return text.match(/^[ \t]*[^\s#].*/gm)?.map((line) => line.trim()) ?? [];
}

function toAddress(text) {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new Error(`"${text.slice(0, 80)}" is no folder, file or address. An address starts with http:// or https://.`);
}

async function serve(folder) {
  const names = readdirSync(folder).filter((name) => /\.html?$/i.test(name));
  const origin = await listen((request, response) => {
    const name = names.find((each) => request.url === `/${encodeURIComponent(each)}`);
    const page = name ? readFileSync(join(folder, name)) : Buffer.of();
    const type = page.subarray(0, 4096).includes('charset') ? 'text/html' : 'text/html; charset=utf-8';
    response.writeHead(name ? 200 : 404, { 'content-type': type, 'content-security-policy': INERT }).end(page);
  });
  return names.map((name) => `${origin}/${encodeURIComponent(name)}`);
}

/** The address of a page with one button, which counts its clicks. */
export function serveCounter() {
  const page = `<!doctype html><title>Counter</title><script>let clicks = 0</script>
    <button onclick="count.textContent = 'Count is ' + ++clicks">Add one</button><p id="count"></p>`;
  return listen((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(page));
}

async function listen(answer) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
