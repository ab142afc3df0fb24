// Each MCP server with its default settings, on a browser of its own.
import { execFileSync, execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CDP_WEBSOCKET_ENDPOINT_REGEX, launch } from '@puppeteer/browsers';
import { Pagehand } from '../../dist/node/index.js';

const PEER_FOLDER = resolve('node_modules/.cache/bench');
const PEER_PACKAGES = '@playwright/mcp@0.0.86 chrome-devtools-mcp@1.13.0';

function peer(name, command) {
  const folder = join(PEER_FOLDER, 'node_modules', name);
  return join(folder, JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).bin[command]);
}

const ours = (source) => ({
  args: (endpoint) => [resolve('dist/node/cli.js'), 'mcp', '--cdp', endpoint, '--source', source],
  open: (url) => ['navigate', { url }],
  whole: ['take_snapshot', { full: true }],
  usual: ['take_snapshot', {}],
});

export const OURS = { Pagehand: ours('dom'), 'Pagehand, ax source': ours('ax') };
export const PEERS = {
  'Playwright MCP': {
    args: (endpoint) => [peer('@playwright/mcp', 'playwright-mcp'), '--cdp-endpoint', endpoint],
    open: (url) => ['browser_navigate', { url }],
    whole: ['browser_snapshot', {}],
  },
  'Chrome DevTools MCP': {
    args: (endpoint) => [
      peer('chrome-devtools-mcp', 'chrome-devtools-mcp'),
      ...['--browserUrl', endpoint, '--no-usage-statistics', '--no-performance-crux', '--no-page-id-routing'],
    ],
    open: (url) => ['navigate_page', { type: 'url', url }],
    whole: ['take_snapshot', {}],
  },
};

export function installPeers() {
  mkdirSync(PEER_FOLDER, { recursive: true });
  const flags = '--prefix . --ignore-scripts --no-audit --no-fund --loglevel=error';
  execSync(`npm install ${flags} ${PEER_PACKAGES}`, { cwd: PEER_FOLDER, stdio: ['ignore', 2, 2] });
}

export async function start({ args, open, whole, usual = whole }) {
  const folder = mkdtempSync(join(tmpdir(), 'pagehand-bench-'));
  const browser = launch({
    executablePath: execFileSync(process.execPath, ['dist/node/cli.js', 'install-browser'], {
      encoding: 'utf8',
    }).trim(),
    args: [
      ...['--headless', '--no-first-run', '--disable-background-networking', '--disable-component-update'],
      ...['--window-size=1280,800', '--remote-debugging-port=0', `--user-data-dir=${folder}`],
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...(process.env.PAGEHAND_BROWSER_ARGS?.split('\n') ?? []),
      'about:blank',
    ],
    env: process.env,
  });
  const endpoint = `http://${new URL(await browser.waitForLineOutput(CDP_WEBSOCKET_ENDPOINT_REGEX)).host}`;
  const client = new Client({ name: 'bench', version: '1' });
  const env = { ...process.env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: args(endpoint), cwd: folder, env, stderr: 'ignore' }),
  );
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => part.text ?? '').join('\n');
    if (isError) throw new Error(text);
    return text;
  };
  return {
    schemas: JSON.stringify((await client.listTools()).tools),
    open: (url) => call(...open(url)),
    whole: () => call(...whole),
    usual: () => call(...usual),
    async html() {
      const reader = new Pagehand({ cdp: endpoint, enable: ['evaluate'], maxTokens: 1e8 });
      // A saved page carries its style sheets and pictures inside it, which a live one does not.
      const script = `{ const copy = document.documentElement.cloneNode(true);
        for (const each of copy.querySelectorAll('script, style')) each.remove();
        copy.outerHTML.replace(/data:[^"')]{100,}/g, '') }`;
      const { text } = await reader.call('evaluate', { script });
      await reader.close();
      return text.replace(/\\(.)/g, '$1');
    },
    async close() {
      await client.close();
      await browser.close();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
