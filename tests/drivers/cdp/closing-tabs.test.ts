import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import { useLibrary } from '../../support/library';

const stage = useLibrary();

/** A way to the browser on which one event comes late, as it can on a busy machine. */
async function delaying(event) {
  const { webSocketDebuggerUrl } = await (await fetch(`${stage.chromium.endpoint}/json/version`)).json();
  const browser = new WebSocket(webSocketDebuggerUrl);
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', (client) => {
    client.on('message', (data) => browser.send(String(data)));
    browser.on('message', (data) => {
      const pass = () => client.send(String(data));
      if (JSON.parse(data).method === event) setTimeout(pass, 1500);
      else pass();
    });
  });
  onTestFinished(() => {
    browser.terminate();
    server.close();
  });
  await Promise.all([once(browser, 'open'), once(server, 'listening')]);
  return `ws://127.0.0.1:${server.address().port}`;
}

test('a popup that closes itself leads back to its opener, however late the browser says so', async () => {
  const { ok, act } = stage.start({ cdp: await delaying('Target.targetDestroyed') });
  const popup = stage.foreign.page('<button onclick="window.close()">Allow</button>');
  await ok('navigate', { url: stage.site.page(`<button onclick="window.open('${popup}')">Sign in</button>`) });
  await act('click', 'Sign in');
  expect(await act('click', 'Allow')).toMatch(/Tab 2 closed.*Sign in/s);
  expect((await ok('tabs', { do: 'list' })).match(/^\d+/gm)).toEqual(['1']);
});

test('a tab that the user has just closed is passed over', async () => {
  const { ok } = stage.start({ cdp: await delaying('Target.targetDestroyed') });
  await ok('navigate', { url: stage.site.page('First') });
  const { send } = stage.chromium;
  const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
  await vi.waitUntil(async () => (await ok('tabs', { do: 'list' })).match(/^\d+/gm).length === 2, 20_000);
  await send('Target.closeTarget', { targetId });
  const isGone = async () => (await send('Target.getTargets')).targetInfos.every((tab) => tab.targetId !== targetId);
  await vi.waitUntil(isGone, 20_000);
  await expect(ok('tabs', { do: 'select', id: 2 })).rejects.toThrow('There is no tab 2');
  expect(await ok('navigate', { url: stage.site.page('Second') })).toContain('Second');
});

test('a tab that has crashed is not reported as selected', async () => {
  const { ok } = stage.start();
  const url = stage.site.page('Second');
  await ok('tabs', { do: 'new', url });
  await ok('tabs', { do: 'select', id: 1 });
  const targets = await (await fetch(`${stage.chromium.endpoint}/json`)).json();
  const tab = new WebSocket(targets.find((target) => target.url === url).webSocketDebuggerUrl);
  onTestFinished(() => tab.terminate());
  await once(tab, 'open');
  tab.send(JSON.stringify({ id: 1, method: 'Page.crash' }));
  await once(tab, 'message');
  await ok('tabs', { do: 'list' });
  await expect(ok('tabs', { do: 'select', id: 2 })).rejects.toThrow('There is no tab 2');
});
