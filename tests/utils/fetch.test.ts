import dns from 'node:dns';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { testModel } from '../../src/agent/models/test';
import { fetch } from '../../src/utils/fetch.node';

// It answers for every host itself, and reaches none.
const proxy = createServer(({ url, headers }, response) => response.end(`${url} ${headers['proxy-authorization']}`));
const tunnels = [];
proxy.on('connect', ({ url }, socket) => {
  tunnels.push(url);
  socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
});
await once(proxy.listen(0, '127.0.0.1'), 'listening');
const address = `127.0.0.1:${proxy.address().port}`;
afterAll(() => proxy.close().closeAllConnections());
afterEach(() => vi.unstubAllEnvs());

function use(variables) {
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) {
    for (const each of [name, name.toUpperCase()]) vi.stubEnv(each, undefined);
  }
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}
const get = async (url) => (await fetch(url)).text();

test('a proxy gets the request and its password, and loopback goes past it', async () => {
  use({ HTTP_PROXY: `ann:pw@${address}` });
  expect(await get('http://model.test/v1')).toBe(`http://model.test/v1 Basic ${btoa('ann:pw')}`);
  expect(await get(`http://${address}/direct`)).toBe('/direct undefined');
});

test('a host in NO_PROXY goes past it', async () => {
  const lookup = dns.lookup;
  vi.spyOn(dns, 'lookup').mockImplementation((_, ...rest) => lookup('127.0.0.1', ...rest));
  use({ HTTP_PROXY: `http://${address}`, NO_PROXY: 'other.test, .office.test' });
  expect(await get(`http://model.office.test:${proxy.address().port}/direct`)).toBe('/direct undefined');
});

test("a proxy's refusal is named, without its password", async () => {
  use({ HTTPS_PROXY: `http://ann:hunter2@${address}` });
  const { message } = await testModel({ model: 'm', baseURL: 'https://model.test/v1' });
  expect(tunnels).toEqual(['model.test:443']);
  expect(message).toMatch(/407.*HTTPS_PROXY/);
  expect(message).not.toContain('hunter2');
});
