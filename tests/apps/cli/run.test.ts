import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { startShop } from '../../../examples/shop/shop';
import { chatModel } from '../../../src/node/settings/model';
import { useLibrary } from '../../support/library';
import { CLI, startMcp, testEnvironment } from '../../support/mcp';
import { act } from '../../support/model';
import { purchase } from '../../support/purchase';
import { useShell } from '../../support/shell';
import { userOf } from '../../support/user';

const stage = useLibrary();
const shell = useShell();
let shop: Awaited<ReturnType<typeof startShop>>;
beforeAll(async () => {
  shop = await startShop();
});
afterAll(() => shop.close());
const configure = (config, home = shell.home) => writeFileSync(join(home, 'config.json'), JSON.stringify(config));
afterEach(() => {
  for (const name of ['config.json', 'skills']) rmSync(join(shell.home, name), { force: true, recursive: true });
});

describe('pagehand run', () => {
  test('buys in the demo shop, with progress on stderr, and connects to nothing but the model', async () => {
    const model = await stage.model(purchase(shop.url));
    const spy = shell.write(
      'spy.cjs',
      `const { Socket } = require('node:net'), { connect } = Socket.prototype;
      Socket.prototype.connect = function (...args) {
        const [{ host, port }] = args.flat();
        require('node:fs').appendFileSync('connections', host + ':' + port + '\\n');
        return connect.apply(this, args);
      };`,
    );
    const env = { NODE_OPTIONS: `--require ./${spy}` };
    const { code, out, err } = await shell.start(['run', 'Buy the red bicycle.', ...model.flags], { env }).ended;
    expect(code, err).toBe(0);
    expect(out).toMatch(new RegExp(`^.*${shop.orders.at(-1).number}\n$`));
    expect(err).toContain('Clicked [');
    expect(err).toMatch(/\nDone: 6 steps, [\d,]+ tokens in, \d+ out, [\d.]+ s\n$/);
    expect(new Set(shell.read('connections').trim().split('\n'))).toEqual(new Set([new URL(model.origin).host]));
    expect(shell.browsers()).toEqual([]);
  });

  test('with no model, says in three lines how to set one', async () => {
    const { code, out, err } = await shell.start(['run', 'Go.'], { env: { PAGEHAND_MODEL: '' } }).ended;
    expect({ code, out }).toEqual({ code: 2, out: '' });
    expect(err).toMatch(/^No model is set.*\n.*\n.*--base-url.*\n$/);
  });

  test('--schema and --json give a validated answer, and a task that is not done exits with 1', async () => {
    const schema = shell.write(
      'schema.json',
      '\ufeff{"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}',
    );
    const model = await stage.model(['DONE: {"n": "x"}', 'DONE: {"n": 3}', 'FAILED: No \u001b[2Jway.']);
    const flags = [...model.flags, '--cdp', stage.chromium.endpoint];
    expect(JSON.parse(await shell.ok('run', 'Count.', '--schema', schema, '--json', ...flags))).toMatchObject({
      success: true,
      data: { n: 3 },
    });
    expect(await shell.run('run', 'Count.', ...flags)).toMatchObject({ code: 1, out: 'No way.\n' });
  });

  test('Ctrl+C ends the task, the browser and the process', async () => {
    const model = await stage.model(() => new Promise(() => {}));
    const { child, ended } = shell.start(['run', 'Wait.', ...model.flags]);
    await vi.waitUntil(() => model.requests.length, { timeout: 50_000 });
    expect(shell.browsers()).not.toEqual([]);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({
      code: 130,
      out: '',
      err: expect.stringContaining('Stopped before the task was done'),
    });
    expect(shell.browsers()).toEqual([]);
  });

  test('takes skills from the home folder and a secret from the environment, and prints no secret', async () => {
    mkdirSync(join(shell.home, 'skills/login'), { recursive: true });
    writeFileSync(
      join(shell.home, 'skills/login/SKILL.md'),
      '---\nname: login\ndescription: Signs in.\n---\nFill PIN.',
    );
    const url = stage.site.page(
      '<input id="pin" aria-label="Word" oninput="document.title = echo.textContent = value"><p id="echo">',
    );
    const model = await stage.model([
      (turn) => act({ do: 'fill', uid: turn.uid('Word'), value: '{{secret:PIN}}' }),
      (turn) => `DONE: ${turn.latest}`,
    ]);
    const flags = [
      '--url',
      url,
      '--secret',
      'PIN@127.0.0.1',
      '--cdp',
      stage.chromium.endpoint,
      '--yes',
      '--json',
      ...model.flags,
    ];
    expect(await shell.run('run', 'Sign in.', ...flags)).toMatchObject({
      code: 2,
      err: expect.stringContaining('environment variable PIN'),
    });
    const result = await shell.start(['run', 'Sign in with swordfish.', ...flags], { env: { PIN: 'swordfish' } }).ended;
    expect(await stage.evaluate('pin.value')).toBe('swordfish');
    expect(model.requests[0].system).toContain('login: Signs in.');
    expect(JSON.stringify([result, model.requests])).not.toContain('swordfish');
  });

  test('does not print a password that the model types as it is', async () => {
    const url = stage.site.page('<input id="pin" type="password" aria-label="Word">');
    const model = await stage.model([
      (turn) =>
        act(
          { do: 'fill', uid: turn.uid('Word'), value: 'sword' },
          { do: 'type', value: 'fish' },
          { do: 'press', value: '%' },
          { do: 'press', value: 'Tab' },
        ),
      'DONE: Signed in.',
    ]);
    const flags = ['--url', url, '--cdp', stage.chromium.endpoint, '--yes', ...model.flags];
    const { out, err } = await shell.run('run', 'Sign in.', ...flags);
    expect(await stage.evaluate('pin.value')).toBe('swordfish%');
    expect(err).toMatch(/→ act .*"fill".*"Tab"/);
    expect(out + err).not.toMatch(/sword|fish|%/);
  });

  describe('in a browser that it did not start', () => {
    const click = (turn) => act({ do: 'click', uid: turn.uid('Add') });
    async function command() {
      const url = stage.site.page('<button onclick="clicks++">Add</button><script>clicks = 0</script>');
      const verdict = ({ latest }) => `${latest.startsWith('Clicked') ? 'DONE' : 'FAILED'}: ${latest}`;
      const model = await stage.model([click, click, verdict]);
      return ['run', 'Add', '--url', url, '--cdp', stage.chromium.endpoint, ...model.flags];
    }

    test('does not act when there is no terminal to ask on', async () => {
      expect(await shell.run(...(await command()))).toMatchObject({ code: 1, err: expect.stringContaining('--yes') });
      expect(await stage.evaluate('clicks')).toBe(0);
    });

    // util-linux's script gives the command a terminal.
    test.runIf(process.platform === 'linux').each([
      ['y', 2],
      ['n', 0],
    ])('asks once about a site, and "%s" settles it', async (answer, clicks) => {
      const line = [process.execPath, CLI, ...(await command())].map((word) => `'${word}'`).join(' ');
      const child = spawn('script', ['-qec', line, '/dev/null'], { env: testEnvironment() });
      let screen = '';
      child.stdout.on('data', (text) => {
        screen += text;
        if (String(text).includes('[y/N]')) child.stdin.write(`${answer}\n`);
      });
      await once(child, 'exit');
      expect(screen.split(`Let Pagehand read and act on ${stage.site.origin}`)).toHaveLength(2);
      expect(await stage.evaluate('clicks')).toBe(clicks);
    });
  });
});

test("the flags' rules and the config file's hold over MCP", async () => {
  configure({ blockedSites: ['localhost'] });
  const mcp = await startMcp(['--cdp', stage.chromium.endpoint, '--read-only'], { env: { PAGEHAND_HOME: shell.home } });
  try {
    const user = userOf(mcp);
    expect((await user.call('navigate', { url: stage.foreign.page('Private') })).text).toContain('blocked');
    await user.ok('navigate', { url: stage.site.page('<button>Add</button>') });
    await user.refused('forbidden', 'read-only', 'click', 'Add');
  } finally {
    await mcp.close();
  }
});

test('flags win over the environment, which wins over the config file, and a key goes only to its own address', () => {
  const [file, env, flag] = ['file', 'env', 'flag'].map((name) => `https://${name}.example/v1`);
  for (const name of ['MODEL', 'BASE_URL', 'API_KEY']) vi.stubEnv(`PAGEHAND_${name}`, '');
  configure({ model: 'of-file', baseURL: file, apiKey: 'stored' }, process.env.PAGEHAND_HOME);
  expect(chatModel()).toMatchObject({ model: 'of-file', baseURL: file, apiKey: 'stored' });
  vi.stubEnv('PAGEHAND_MODEL', 'of-env');
  vi.stubEnv('PAGEHAND_BASE_URL', env);
  expect(chatModel()).toMatchObject({ model: 'of-env', baseURL: env, apiKey: undefined });
  expect(chatModel({ model: 'of-flag', baseUrl: flag })).toMatchObject({ model: 'of-flag', baseURL: flag });
  vi.stubEnv('DEEPSEEK_API_KEY', 'usual');
  expect(chatModel({ model: 'deepseek/x' })).toMatchObject({
    provider: 'deepseek',
    baseURL: undefined,
    apiKey: 'usual',
  });
  for (const name of ['MODEL', 'BASE_URL']) vi.stubEnv(`PAGEHAND_${name}`, '');
  configure({}, process.env.PAGEHAND_HOME);
});

describe('pagehand doctor', () => {
  test('passes a browser and a model that work', async () => {
    const model = await stage.model([{ call: ['ping', { word: 'ready' }] }]);
    expect(await shell.ok('doctor', ...model.flags)).toMatch(
      /✓ browser +Version \d+.*\n✓ model .*called a tool.*\n- bridge .*pagehand pair/,
    );
  });

  test('names each fault and its remedy', async () => {
    const model = await stage.model([{ status: 404, error: 'model "qwen3" not found, try pulling it first' }]);
    configure({ blockedSites: ['example.com/admin'] });
    const args = ['doctor', '--json', '--model', 'ollama/qwen3', '--base-url', model.baseURL];
    const { code, out } = await shell.start(args, { env: { CHROME_PATH: join(shell.cwd, 'missing') } }).ended;
    expect(code).toBe(1);
    expect(
      JSON.parse(out)
        .filter(({ state }) => state === 'failed')
        .map(({ message }) => message),
    ).toEqual([
      expect.stringContaining('with no path'),
      expect.stringContaining('CHROME_PATH'),
      expect.stringContaining('ollama pull qwen3'),
    ]);
  });
});
