// The browser's own prompts, which take all input while they are up.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useLibrary } from '../../support/library';

const stage = useLibrary();
const PRESS = `<button onclick="this.after(' Pressed')">Press</button>`;
const PASSKEY = 'navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } })';

/** An address that wants `ann:Tr0ub4dor`, and the logins that it was sent. */
function wall(path) {
  const sent = [];
  const url = stage.site.route(path, ({ headers: { authorization, host } }, response) => {
    if (authorization) sent.push(host);
    if (authorization === `Basic ${btoa('ann:Tr0ub4dor')}`)
      return response.writeHead(200, { 'content-type': 'text/html' }).end('Orders');
    response
      .writeHead(401, { 'www-authenticate': `Basic realm="${path}"`, 'content-type': 'text/html' })
      .end('Keep out');
  });
  return { url, sent };
}

async function open(html, options) {
  const user = stage.start(options);
  await user.ok('navigate', { url: stage.site.page(html).replace(stage.site.origin, stage.site.other) });
  return user;
}

test.each([
  ['a passkey', `${PASSKEY}.catch(({ name }) => this.after(name))`, /asked for a passkey.*NotAllowedError/s],
  ['the screen', 'navigator.mediaDevices.getDisplayMedia().catch(() => {})', /asked to share the screen/],
  ['printing', 'print()', /asked to print/],
  ['an application', `location = 'someapp://open'`, /another application \("someapp:\/\/open"\)/],
  ['an application by a redirect', `location = '/to-app'`, /another application \("someapp:"\)/],
  [
    'a login by a request',
    `fetch('/api/walled').then(({ status }) => this.after('Got ' + status))`,
    /--http-auth.*Got 401/s,
  ],
  ['a permission', 'navigator.geolocation.getCurrentPosition(() => {})', /--grant geolocation/],
])('a page that asks for %s is told of, and still takes input', async (_, code, said) => {
  stage.site.route('/to-app', (_, response) => response.writeHead(302, { location: 'someapp://token' }).end());
  wall('/api/walled');
  const user = await open(`<button onclick="${code}">Ask</button>${PRESS}`);
  await user.act('click', 'Ask');
  await user.act('click', 'Press');
  expect(user.replies.join('\n')).toMatch(said);
  expect(await stage.evaluate('document.body.innerText')).toContain('Pressed');
});

describe('HTTP authentication', () => {
  const login = (password) => ({ httpAuth: { username: 'ann', password, sites: [new URL(stage.site.origin).host] } });

  test('is named, with the flag that answers it', async () => {
    const user = await open(`<a href="${wall('/a/').url}">Admin</a>`);
    expect(await user.act('click', 'Admin')).toMatch(/HTTP 401.*--http-auth.*Keep out/s);
  });

  test('gives up on a wrong password, and says so', async () => {
    const { url, sent } = wall('/b/');
    expect((await stage.start(login('wrong')).call('navigate', { url })).text).toContain('did not take the user name');
    expect(sent).toHaveLength(1);
  });

  test('is answered on the named site only', async () => {
    const { url, sent } = wall('/c/');
    const user = stage.start(login('Tr0ub4dor'));
    expect(await user.ok('navigate', { url: url.replace(stage.site.origin, stage.site.other) })).toContain('Keep out');
    expect(await user.ok('navigate', { url })).toContain('Orders');
    expect(sent).toEqual([new URL(url).host]);
  });
});

test('the permission to read the clipboard is named when it is missed, and not for a paste', async () => {
  const read = "navigator.clipboard.readText().then((text) => this.after('Got ' + text), () => {})";
  const user = await open(`<input aria-label=Code value=QX><button onclick="${read}">Read</button>
    <p tabindex=0 role=gridcell onkeydown="event.key === 'v' && ${read}">Cell</p>`);
  await user.act('selecttext', 'Code', 'QX');
  await user.act('press', undefined, 'Control+C');
  const pasted = await user.act('press', 'Cell', 'Control+V');
  expect(pasted).toContain('Got QX');
  expect(pasted).not.toContain('permission');
  expect(await user.act('click', 'Read')).toContain('--grant clipboard-read');
});

test.each(['clipboard.readText()', "permissions.query({ name: 'camera' })"])(
  'a reply waits for the answers to %s',
  async (call) => {
    const ask = `(async () => { for (let n = 0; n < 60; n++) await navigator.${call}.catch(() => {}); this.after('Answered') })()`;
    const user = await open(`<button onclick="${ask}">Ask</button>`);
    expect(await user.act('click', 'Ask')).toMatch(/Answered|still loading/);
  },
);

test('a named permission is granted, and an unknown one is refused', async () => {
  const user = await open('Shops', { grant: ['notifications'] });
  expect(await stage.evaluate('Notification.permission')).toBe('granted');
  await user.pagehand.close();
  const refusal = await stage.start({ grant: ['everything'] }).call('take_snapshot');
  expect(refusal).toMatchObject({ code: 'input', text: expect.stringContaining('cannot grant "everything"') });
});

test('a download whose name is too long for the disk is saved', async ({ onTestFinished }) => {
  const downloads = mkdtempSync(join(tmpdir(), 'pagehand-downloads-'));
  onTestFinished(() => rmSync(downloads, { recursive: true }));
  const disposition = `attachment; filename*=UTF-8''${encodeURIComponent('年度财务报告'.repeat(15))}.csv`;
  stage.site.route('/report', (_, response) =>
    response.writeHead(200, { 'content-disposition': disposition }).end('year'),
  );
  const user = await open('<a href="/report">Report</a>', { downloads });
  const notices = [];
  const note = (reply) =>
    notices.push(...(reply.notices ?? []), ...(reply.outcomes ?? []).flatMap((each) => each.notices ?? []));
  note(await user.attempt('click', 'Report'));
  while (!notices.some(({ path }) => path)) note(await user.attempt('wait'));
  const { path } = notices.find(({ path }) => path);
  expect(path).toMatch(/报告.*\.csv$/);
  expect(readFileSync(path, 'utf8')).toBe('year');
});
