// A loopback web server for tests.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const ROOT = join(import.meta.dirname, '../..');
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.wasm': 'application/wasm',
};
const MOUNTS = { vendor: 'node_modules', dist: 'dist' };

/**
 * Serves `folder`, npm packages under /vendor/, the build under /dist/, /slow?ms=N, and whatever `page` and `route`
 * add. `other` is the same server as another site.
 */
export async function serve(folder = join(ROOT, 'tests/cases')) {
  const routes = new Map();
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://site');
    if (routes.has(url.pathname)) return routes.get(url.pathname)(request, response);
    if (url.pathname === '/slow') {
      await sleep(Number(url.searchParams.get('ms')), undefined, { ref: false });
      return response.end('ok');
    }
    const [, first, ...rest] = normalize(decodeURIComponent(url.pathname)).split('/');
    const path = MOUNTS[first] ? join(ROOT, MOUNTS[first], ...rest) : join(folder, first, ...rest);
    const body = await readFile(path).catch(() => undefined);
    // The browser then keeps a library, and its compiled code, from one page to the next.
    if (body && first === 'vendor') response.setHeader('cache-control', 'max-age=3600');
    response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' });
    response.end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const origin = `http://127.0.0.1:${port}`;
  const route = (path, handler) => {
    routes.set(path, handler);
    return origin + path;
  };
  return {
    origin,
    other: `http://localhost:${port}`,
    route,
    /** Gives the address of a page with this markup. */
    page: (html, path = `/page-${routes.size}.html`) =>
      route(path, (_, response) =>
        response.writeHead(200, { 'content-type': TYPES['.html'] }).end(`<!doctype html>${html}`),
      ),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** A file whose server answers only at `send`, and then ends it a while after its start. */
export function heldFile(site, name) {
  let url;
  const asked = new Promise((resolve) => {
    url = site.route(`/${name}`, (_, response) => resolve(response));
  });
  const send = async () => {
    const response = await asked;
    response.writeHead(200, { 'content-type': 'text/csv', 'x-content-type-options': 'nosniff' }).write('a,');
    await sleep(300);
    setTimeout(() => response.end('b'), 3000);
  };
  return { url, send };
}
