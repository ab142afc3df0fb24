// The package as a stranger gets it, in a folder that knows nothing of the checkout. The git URL installs HEAD.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startChromium } from '../support/chromium';
import { testEnvironment } from '../support/mcp';
import { startModel } from '../support/model';
import { uidIn } from '../support/shell';
import { ROOT, serve } from '../support/site';

const PAGE = `<!doctype html><title>Sale</title><button onclick="this.after('Thanks')">Buy</button><img src="code.png">`;
const NOTICES = 'THIRD-PARTY-NOTICES.txt';
const PRINTED = 'Use code KX7P42';

// `npm test` puts the checkout's own tools on the PATH, and its settings in the environment.
const env = Object.fromEntries(
  Object.entries(testEnvironment()).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name)),
);
env.PATH = env.PATH.split(delimiter)
  .filter((folder) => !folder.startsWith(ROOT))
  .join(delimiter);

async function run(cwd, program, ...args) {
  const failed = ({ message, stdout }) => Promise.reject(new Error(`${message}\n${stdout}`));
  return (await promisify(execFile)(program, args, { cwd, env }).catch(failed)).stdout;
}

const sources = {
  async 'npm pack'(folder) {
    await run(ROOT, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
    return `./pagehand-${JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version}.tgz`;
  },
  'a git URL': () => `git+${pathToFileURL(ROOT)}`,
};

describe.each(Object.keys(sources))('installed from %s', (source) => {
  const folder = mkdtempSync(join(tmpdir(), 'pagehand-user-'));
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const bin = join(folder, 'node_modules/.bin/pagehand');
  const pagehand = (...args) => run(folder, bin, ...args);

  beforeAll(async () => {
    write('package.json', '{"type": "module", "private": true}');
    write('page.html', PAGE);
    copyFileSync(join(ROOT, 'tests/fixtures/images/code.png'), join(folder, 'code.png'));
    await run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', await sources[source](folder));
  });
  afterAll(async () => {
    await pagehand('close', '--all').catch(() => {});
    rmSync(folder, { recursive: true, force: true });
  });

  const installed = (...parts) => join(folder, 'node_modules/pagehand', ...parts);

  test('is at most 45 MB without its dependencies, with the recognition models once', () => {
    const files = readdirSync(installed(), { recursive: true }).filter((path) => !path.includes('node_modules'));
    expect(files.reduce((sum, path) => sum + statSync(installed(path)).size, 0)).toBeLessThan(45_000_000);
    const models = files.filter((path) => /\.(onnx|zip)$/.test(path));
    expect(new Set(models.map(dirname))).toEqual(new Set([join('dist', 'ocr')]));
  });

  test('each bundle has the notices of the code in it, and no folder of types is empty', () => {
    const notices = (path) => readFileSync(path, 'utf8');
    for (const [path, packages] of [
      [installed('dist/node', NOTICES), ['commander', 'ws', 'undici', 'zod']],
      [installed('dist/pagehand', NOTICES), ['preact', 'ai', 'zod']],
      [installed('dist/embed', NOTICES), ['preact', 'ai']],
      [installed('dist/pagehand.user.js'), ['preact', 'ai']],
      [installed('dist/ocr', NOTICES), ['onnxruntime-web']],
      [join(ROOT, 'dist/extension', NOTICES), ['preact', '@noble/hashes']],
    ]) {
      for (const name of packages) expect(notices(path), path).toMatch(new RegExp(`^(// )?${name} \\d`, 'm'));
      expect(notices(path), path).toContain('Permission is hereby granted');
    }
    expect(notices(installed('dist/pagehand.iife.js'))).toContain(`pagehand/${NOTICES}`);
    const folders = readdirSync(installed('dist/types'), { recursive: true }).filter((path) => !path.endsWith('.d.ts'));
    expect(folders.filter((path) => !readdirSync(installed('dist/types', path)).length)).toEqual([]);
  });

  test('the command reads and acts, and installs its Skill', async () => {
    const uid = uidIn(await pagehand('open', 'page.html'), 'Buy');
    expect(await pagehand('click', String(uid))).toContain('Thanks');
    await pagehand('skill', 'install', '--project');
    expect(readFileSync(join(folder, '.agents/skills/pagehand/SKILL.md'), 'utf8')).toContain('name: pagehand');
  });

  test('the command runs the agent', async ({ onTestFinished }) => {
    const model = await startModel([{ call: ['take_snapshot', {}] }, (turn) => `DONE: ${turn.uid('Buy')}`]);
    onTestFinished(model.close);
    expect(await pagehand('run', 'Find the button', '--url', 'page.html', ...model.flags)).toMatch(/^\d+\n$/);
  });

  test('the command serves MCP', async ({ onTestFinished }) => {
    const client = new Client({ name: 'tests', version: '1' });
    await client.connect(new StdioClientTransport({ command: bin, args: ['mcp'], cwd: folder, env }));
    onTestFinished(() => client.close());
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('take_snapshot');
  });

  test('the command recognises text', async () => {
    expect(await pagehand('recognize', 'code.png')).toContain(PRINTED);
  });

  test('the library compiles against its types, and runs', async ({ onTestFinished }) => {
    const site = await serve(folder);
    onTestFinished(site.close);
    write(
      'use.ts',
      `import { Pagehand, recognizeImage, type SnapshotResult } from 'pagehand';
      import type { Pagehand as InPage } from 'pagehand/embed';
      const browser = new Pagehand({ source: 'dom' });
      await browser.call('navigate', { url: '${site.origin}/page.html' });
      const { title }: SnapshotResult = await browser.takeSnapshot();
      await browser.close();
      console.log(title, (await recognizeImage('code.png')).text);
      export async function wrong(inPage: InPage) {
        // @ts-expect-error
        new Pagehand({ source: 'guess' });
        // @ts-expect-error
        const success: string = (await browser.execute('Buy')).success;
        // @ts-expect-error
        const text: number = (await inPage.call('take_snapshot')).text;
      }`,
    );
    const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022'];
    await run(folder, join(ROOT, 'node_modules/.bin/tsc'), ...flags, 'use.ts');
    expect(await run(folder, process.execPath, 'use.js')).toBe(`Sale Winter Sale\n${PRINTED}\n`);
  });

  test('the script tag reads, acts and recognises text', async ({ onTestFinished }) => {
    const [site, chromium] = await Promise.all([serve(folder), startChromium()]);
    onTestFinished(() => chromium.close().then(site.close));
    write('tagged.html', `${PAGE}<script src="node_modules/pagehand/dist/pagehand.iife.js"></script>`);
    await chromium.send('Page.navigate', { url: `${site.origin}/tagged.html` });
    await vi.waitFor(() => chromium.evaluate('void (window.hand = new Pagehand({ panel: false }))'), 30_000);
    const call = async (...args) => (await chromium.evaluate(`hand.call(...${JSON.stringify(args)})`)).text;
    await vi.waitFor(async () => expect(await chromium.evaluate('document.readyState')).toBe('complete'), 30_000);
    const snapshot = await call('take_snapshot');
    await call('act', { actions: [{ do: 'click', uid: uidIn(snapshot, 'Buy') }] });
    expect(await chromium.evaluate('document.body.innerText')).toContain('Thanks');
    expect(await call('recognize_image', { uid: Number(/\[(\d+):img/.exec(snapshot)[1]) })).toContain(PRINTED);
  });
});
