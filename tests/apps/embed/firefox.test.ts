// The page drives itself and posts what it saw, so no protocol for Firefox is needed.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { PANEL, SCRIPT } from '../../support/in-page';
import { act, startModel } from '../../support/model';
import { serve } from '../../support/site';

const FIREFOX = [process.env.FIREFOX_PATH, 'firefox-esr', 'firefox'].find(
  (name) => name && spawnSync(name, ['--version']).status === 0,
);

/** Opens the address that `build` gives, and resolves to what a page passes to `report`. */
async function inFirefox(build) {
  const site = await serve();
  const reported = new Promise((resolve) =>
    site.route('/report', (request, response) =>
      json(request)
        .then(resolve)
        .then(() => response.end()),
    ),
  );
  const head = `<script>report = (value) => fetch('/report', { method: 'POST', body: JSON.stringify(value) });
    onerror = (message) => report(message); onunhandledrejection = ({ reason }) => report(String(reason))</script>${SCRIPT}`;
  const profile = mkdtempSync(join(tmpdir(), 'pagehand-test-'));
  // Whatever is not loopback goes to the test's own server, which refuses it.
  const { port } = new URL(site.origin);
  const proxy = {
    type: 1,
    http: '127.0.0.1',
    ssl: '127.0.0.1',
    http_port: +port,
    ssl_port: +port,
    failover_direct: false,
    allow_bypass: false,
  };
  const prefs = Object.entries(proxy).map(
    ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});`,
  );
  writeFileSync(join(profile, 'user.js'), prefs.join('\n'));
  const url = build((html) => site.page(head + html));
  const child = spawn(FIREFOX, ['--headless', '--no-remote', '--profile', profile, url], {
    stdio: 'ignore',
    detached: true,
  });
  onTestFinished(() => {
    process.kill(-child.pid, 'SIGKILL');
    site.close();
    rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  });
  return reported;
}

test.skipIf(!FIREFOX)('snapshot, fill and click work in Firefox', { timeout: 120_000 }, async () => {
  const seen = await inFirefox((page) =>
    page(`<meta charset=utf-8><h1>Sign up</h1><label>Name <input id=field value=old></label>
      <button onclick="setTimeout(() => this.after(' Hello, ' + field.value), 100)">Join</button>
      <script type=module>
        const agent = new Pagehand({ panel: false });
        const snapshot = await agent.call('take_snapshot');
        const fill = await agent.call('act', { actions: [{ do: 'fill', uid: 1, value: 'Mari 玛丽' }] });
        const click = await agent.call('act', { actions: [{ do: 'click', uid: 2 }] });
        report({ snapshot, fill, click, text: document.body.innerText });
      </script>`),
  );
  expect(seen).toMatchObject({
    snapshot: { text: expect.stringMatching(/# Sign up\n\[1:textbox Name = old\] ?\[2:button Join\]/) },
    fill: { text: expect.stringContaining('Filled') },
    click: { text: expect.stringContaining('Hello, Mari 玛丽') },
    text: expect.stringContaining('Hello, Mari 玛丽'),
  });
});

test.skipIf(!FIREFOX)('a task goes on across a page load in Firefox', { timeout: 120_000 }, async () => {
  const model = await startModel([(turn) => act({ do: 'click', uid: turn.uid('Next') }), 'DONE: Arrived.']);
  onTestFinished(model.close);
  const seen = await inFirefox((page) => {
    const agent = `new Pagehand(${JSON.stringify(model.config)})`;
    const next = page(`<p>Second</p><script>${agent};
      setInterval(() => ${PANEL}?.querySelector('.end') && report(${PANEL}.querySelector('.log').innerText), 100)</script>`);
    return page(`<a href="${next}">Next</a><script>${agent}.execute('Go')</script>`);
  });
  expect(seen).toMatch(/Click “Next”.*Arrived.*Done/s);
  expect(model.requests).toHaveLength(2);
});
