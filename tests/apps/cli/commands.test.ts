import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { parseSkill } from '../../../src/agent/skills/parse';
import { VERBS } from '../../../src/tools/act/verbs';
import { TOOLS } from '../../../src/tools/all';
import { startChromium } from '../../support/chromium';
import { CLI } from '../../support/mcp';
import { uidIn, useShell } from '../../support/shell';
import { ROOT, serve } from '../../support/site';

const site = await serve();
afterAll(() => site.close());
const shell = useShell();
const { run, ok } = shell;
afterEach(() => run('close', '--all'));
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });

const sent = [];
site.route('/send', (request, response) => {
  sent.push(Object.fromEntries(new URL(request.url, site.origin).searchParams));
  response.end('Thank you');
});
const form = site.page(`<title>Form</title><form action="/send">
  <label>Name <input name="name"></label><label>Notes <textarea name="notes"></textarea></label>
  <label>Size <select name="size"><option>S<option>M</select></label>
  <label><input type="checkbox" name="gift"> Gift</label><label>Receipt <input type="file" name="receipt"></label>
  <button>Send</button><button disabled>Pay</button></form>`);

describe('tools as commands', () => {
  test('keep their browser and UIDs from one to the next', async () => {
    const page = await ok('open', form);
    await ok('fill', uidIn(page, 'Name'), '007 $HOME 李');
    await shell.start(['fill', uidIn(page, 'Notes'), '--stdin'], { input: '- one\n- two\n' }).ended;
    await ok('select', `[${uidIn(page, 'Size')}]`, 'M');
    await ok('act', JSON.stringify([{ do: 'check', uid: uidIn(page, 'Gift') }]));
    mkdirSync(join(shell.cwd, 'below'));
    writeFileSync(join(shell.cwd, 'below/paid.txt'), 'paid');
    const upload = shell.start(['upload', uidIn(page, 'Receipt'), 'paid.txt'], { cwd: join(shell.cwd, 'below') });
    expect(await upload.ended).toMatchObject({ code: 0 });
    expect(await ok('click', uidIn(await ok('search', 'send'), 'Send'), '--query', 'thank')).toMatch(
      /:text Thank\] you/,
    );
    expect(sent.at(-1)).toEqual({
      name: '007 $HOME 李',
      notes: '- one\r\n- two',
      size: 'M',
      gift: 'on',
      receipt: 'paid.txt',
    });
    expect(await ok('tabs', 'new', form)).toContain('Opened tab 2');
    expect(await ok('tabs', 'close', 2)).not.toContain('2:');
    await ok('close');
    expect(shell.browsers()).toEqual([]);
    expect(readdirSync(shell.temporary)).toEqual([]);
  });

  test('tell failures apart by exit code, and give them as JSON', async () => {
    expect(await run('click', 1)).toMatchObject({
      code: 4,
      out: '',
      err: expect.stringContaining('pagehand open URL'),
    });
    const page = await ok('open', form);
    expect(await run('click', uidIn(page, 'Pay'))).toMatchObject({ code: 1, err: expect.stringContaining('disabled') });
    for (const args of [['click', 'Pay'], ['fill', 1], ['fill', 1, 'two', 'words'], ['clik'], ['tabs', 'fly']]) {
      expect(await run(...args), args.join(' ')).toMatchObject({ code: 2, out: '' });
    }
    expect(await run('open', form, '--headed')).toMatchObject({
      code: 2,
      err: expect.stringContaining('Close it first'),
    });
    expect((await run('evaluate', '1')).err).toContain('--enable evaluate');
    expect((await run('upload', uidIn(page, 'Receipt'), join(ROOT, 'LICENSE'))).code).toBe(5);
    const stale = await run('click', 999, '--json');
    expect([stale.code, JSON.parse(stale.out)]).toMatchObject([3, { isError: true, code: 'stale' }]);
    expect(JSON.parse((await run('click', '--json', '--nonsense')).out)).toMatchObject({
      isError: true,
      code: 'input',
    });
  });

  test('reach an open browser with no other file of the program', async () => {
    const bin = join(shell.cwd, 'alone.cjs');
    copyFileSync(CLI, bin);
    const alone = (args, options) => shell.start(args, { bin, env: { PAGEHAND_NAME: 'warm' }, ...options }).ended;
    await ok('open', form, '--name', 'warm');
    const folder = join(shell.cwd, 'near');
    mkdirSync(folder);
    writeFileSync(
      join(folder, 'page.html'),
      '<input aria-label="Flag"><table><tr><th>A<th>B<tr><td>1<td>2<tr><td>3<td>4',
    );
    const uid = uidIn((await alone(['open', 'page.html'], { cwd: folder })).out, 'Flag');
    expect((await alone(['fill', uid, '--', '-x'])).out).toContain('Flag = -x]');
    expect(await alone(['extract', '--format=csv', '--name=warm'], { env: {} })).toMatchObject({
      code: 0,
      out: expect.stringMatching(/A,B\r?\n1,2/),
    });
    const stale = await alone(['click', 999]);
    expect(stale).toMatchObject({ code: 3, out: '', err: expect.stringContaining('no UID 999') });
    expect(stale.err).not.toMatch(/take_snapshot|search_page/);
    // A value that looks like the flag does not choose the browser.
    expect((await run('fill', uid, '--', '--name=warm')).err).toContain('No browser is open');
  });

  test('keep to the rules that their browser was started with', async () => {
    const page = await ok('open', form, '--read-only', '--block-site', 'localhost');
    expect((await run('click', uidIn(page, 'Send'))).code).toBe(5);
    expect((await run('open', site.other)).code).toBe(5);
    await ok('open', form, '--read-only', '--block-site', 'localhost');
  });

  test("do not wait for a shared worker's script", async () => {
    site.route('/worker.js', (_, response) => response.setHeader('content-type', 'text/javascript').end(''));
    expect(await ok('open', site.page('Ready<script>new SharedWorker("/worker.js")</script>'))).not.toContain(
      'still loading',
    );
  });

  test('cover every tool and verb, with examples in their help', async () => {
    const help = await ok('--help');
    for (const { name: verb } of VERBS) expect(help).toMatch(new RegExp(`^  ${verb} `, 'm'));
    for (const { name } of TOOLS) expect(await ok(name, '--help'), name).toContain('Examples:');
  });

  test('snapshot reads a file, by either source, and leaves nothing running', async () => {
    const lines = Array.from({ length: 900 }, (_, n) => `<p>Line ${n} of the report`).join('');
    const file = shell.write(
      '报告 #1.html',
      `<!doctype html><meta charset=utf-8><button>\x1b[31mPrint</button>${lines}`,
    );
    const first = await ok('snapshot', file);
    expect(first).not.toMatch(/Line 899 /);
    expect(first).not.toContain('\x1b');
    const [, from] = /\nMore: pagehand snapshot '报告 #1.html' --from (\d+)\n$/.exec(first);
    expect(await ok('snapshot', file, '--from', from)).toContain(`\nLine ${from - 2} of the report`);
    expect(await ok('snapshot', file, '--full', '--source', 'ax')).toContain('Line 899 ');
    expect(await run('snapshot', 'absent.html')).toMatchObject({ code: 2, err: expect.stringContaining('no file') });
    expect(shell.browsers()).toEqual([]);
  });

  test('a page with many frames is read with no warning from Node', async () => {
    const url = site.page('<iframe srcdoc="Inside"></iframe>'.repeat(15));
    expect(await run('snapshot', url)).toMatchObject({ code: 0, out: expect.stringContaining('Inside'), err: '' });
  });
});

describe('the background process', () => {
  const visits = site.route('/visits', (request, response) => {
    const count = Number(/n=(\d+)/.exec(request.headers.cookie)?.[1] ?? 0) + 1;
    response.writeHead(200, { 'set-cookie': `n=${count}`, 'content-type': 'text/html' });
    response.end(`Visit ${count}`);
  });
  const instances = async () => JSON.parse(await ok('list', '--json'));

  test('runs named browsers side by side, behind sockets that only their user can open', async () => {
    await Promise.all([
      ok('open', visits, '--name', 'a'),
      ok('open', visits, '--name', 'a'),
      ok('open', form, '--name', 'b'),
    ]);
    expect(await instances()).toMatchObject([
      { name: 'a', url: visits },
      { name: 'b', url: form },
    ]);
    expect(readdirSync(shell.temporary).filter((name) => name.startsWith('pagehand-profile'))).toHaveLength(2);
    expect(await ok('open', 'reload', '--name', 'a')).toContain('Visit 3');
    expect(await ok('open', visits, '--name', 'b')).toContain('Visit 1');
    expect(statSync(join(shell.home, 'run')).mode & 0o777).toBe(0o700);
    expect(statSync(join(shell.home, 'run/a.sock')).mode & 0o777).toBe(0o600);
    expect((await run('open', form, '--name', '../a')).code).toBe(2);
  });

  test('does not outlive a browser that fails to start', async () => {
    expect((await run('open', form, '--cdp', site.origin)).code).toBe(4);
    expect(await ok('open', visits)).toContain('Visit 1');
  });

  test('keeps logins in a profile', async () => {
    expect(await ok('open', visits, '--profile', 'work')).toContain('Visit 1');
    await ok('close');
    expect(await ok('open', visits, '--profile', 'work')).toContain('Visit 2');
    expect(existsSync(join(shell.home, 'profiles/work'))).toBe(true);
  });

  test('ends when idle, and says so', async () => {
    await ok('open', form, '--idle', '0.01');
    await eventually(async () => expect(await instances()).toEqual([]));
    expect(shell.browsers()).toEqual([]);
    expect((await run('snapshot')).err).toContain('was idle and closed');
  });

  test('killed in the middle of a step: a clear error, nothing left behind, and a fresh start', async () => {
    let held = false;
    site.route('/hold', () => (held = true));
    const slow = site.page('<a href="/hold">Slow</a>');
    const uid = uidIn(await ok('open', slow), 'Slow');
    const [{ pid }] = await instances();
    expect(shell.browsers()).not.toEqual([]);
    const click = run('click', uid);
    await eventually(() => expect(held).toBe(true));
    process.kill(pid, 'SIGKILL');
    expect(await click).toMatchObject({ code: 4, err: expect.stringContaining('may or may not have taken effect') });
    await eventually(() => expect(shell.browsers()).toEqual([]));
    await eventually(() => expect(readdirSync(shell.temporary)).toEqual([]));

    expect(await run('snapshot')).toMatchObject({ code: 4, err: expect.stringContaining('pagehand open URL') });
    expect(uidIn(await ok('open', slow), 'Slow')).toBeGreaterThan(uid);
    expect((await run('click', uid)).code).toBe(3);
  });

  test('drops the work of a command that is interrupted, and serves the next', async () => {
    let held = false;
    const url = site.route('/never', () => (held = true));
    await ok('open', form);
    const opening = shell.start(['open', url]);
    await eventually(() => expect(held).toBe(true));
    opening.child.kill('SIGINT');
    await opening.ended;
    expect(await ok('open', visits)).toContain('Visit 1');
  });

  test('borrows a running browser, and leaves it running', async ({ onTestFinished }) => {
    const chromium = await startChromium();
    onTestFinished(chromium.close);
    await chromium.send('Page.navigate', { url: form });
    await eventually(async () => expect(await chromium.evaluate('document.forms.length')).toBe(1));
    await ok('fill', uidIn(await ok('snapshot', '--cdp', chromium.endpoint), 'Name'), 'Ann');
    await ok('close');
    expect(await chromium.evaluate('document.forms[0].name.value')).toBe('Ann');
  });
});

describe('the Skill', () => {
  const text = readFileSync(join(ROOT, 'skills/pagehand/SKILL.md'), 'utf8');

  test('is well formed and under 900 tokens', () => {
    const { name, description } = parseSkill({ 'SKILL.md': text });
    expect(name).toBe('pagehand');
    expect(description.length).toBeLessThanOrEqual(1024);
    expect(encode(text).length).toBeLessThan(900);
  });

  test('names only commands that exist', async () => {
    const help = await ok('--help');
    const named = [
      ...text.matchAll(/(?:^|[ ])(?:`(?:pagehand )?|pagehand )(?!pagehand|command)([a-z][a-z-]*)[ `]/gm),
    ].map(([, name]) => name);
    expect(named.length).toBeGreaterThan(20);
    for (const name of named) expect(help, name).toMatch(new RegExp(`^  ${name} `, 'm'));
  });

  test('is installed where assistants look', async () => {
    await ok('skill', 'install');
    await ok('skill', 'install', '--dir', 'elsewhere');
    for (const folder of ['.claude/skills', '.agents/skills', 'elsewhere']) {
      expect(shell.read(`${folder}/pagehand/SKILL.md`)).toBe(text);
    }
  });
});
