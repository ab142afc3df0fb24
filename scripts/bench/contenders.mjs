// Each MCP server with its default settings, but for telemetry and update checks.
import { chmodSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { importSupport } from './support.mjs';

const PEER_PACKAGES = ['@playwright/mcp@0.0.86', 'chrome-devtools-mcp@1.13.0', 'agent-browser@0.41.2'];

/** The command that runs a package's `bin`. */
function node(folder, bin) {
  const { bin: files } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return [process.execPath, resolve(folder, files[bin])];
}

const pagehand = (...flags) => ({
  server: ({ endpoint }) => [...node('.', 'pagehand'), 'mcp', '--cdp', endpoint, ...flags],
  env: ({ folder }) => ({ PAGEHAND_HOME: folder }),
  open: (url) => ['navigate', { url }],
  whole: ['take_snapshot', { full: true }],
  usual: ['take_snapshot', {}],
  click: (uid) => ['act', { actions: [{ do: 'click', uid: Number(uid) }] }],
  // Elements share a line, so the reference is the last one before the name.
  ref: (line, name) => /.*\[(\d+)/.exec(line.slice(0, line.indexOf(name)))?.[1],
});

export const OURS = {
  Pagehand: {
    ...pagehand(),
    shell: { command: node('.', 'pagehand'), attach: ({ endpoint }) => ['--cdp', endpoint] },
  },
};

/** It is no default, so only its tokens are counted. */
export const AX_SOURCE = { 'Pagehand, ax source': pagehand('--source', 'ax') };

export async function installPeers() {
  const { install } = await importSupport('process');
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  const name = PEER_PACKAGES.join('+').replaceAll('/', '-');
  const packages = join(
    install(name, (folder) => ['npm', 'install', '--prefix', folder, ...flags, ...PEER_PACKAGES]),
    'node_modules',
  );
  // The native program, without the Node script that npm would put in front of it.
  const agentBrowser = join(packages, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(agentBrowser, 0o755);
  return {
    'agent-browser': {
      server: () => [agentBrowser, 'mcp'],
      shell: { command: [agentBrowser], attach: () => [] },
      env: ({ endpoint, folder }) => ({
        HOME: folder,
        AGENT_BROWSER_SOCKET_DIR: folder,
        AGENT_BROWSER_CDP: new URL(endpoint).port,
        AGENT_BROWSER_NO_VERSION_CHECK: '1',
      }),
      open: (url) => ['agent_browser_open', { url }],
      // Its default leaves out the page's text.
      whole: ['agent_browser_snapshot', { interactive: false }],
      click: (ref) => ['agent_browser_click', { selector: `@${ref}` }],
      ref: (line) => /ref=(\w+)/.exec(line)?.[1],
      // Ends its daemon.
      quit: ['agent_browser_close', {}],
    },
    'Playwright MCP': {
      server: ({ endpoint }) => [
        ...node(join(packages, '@playwright/mcp'), 'playwright-mcp'),
        '--cdp-endpoint',
        endpoint,
      ],
      open: (url) => ['browser_navigate', { url }],
      whole: ['browser_snapshot', {}],
      click: (target) => ['browser_click', { target }],
      ref: (line) => /ref=(\w+)/.exec(line)?.[1],
    },
    'Chrome DevTools MCP': {
      server: ({ endpoint }) => [
        ...node(join(packages, 'chrome-devtools-mcp'), 'chrome-devtools-mcp'),
        ...['--browserUrl', endpoint, '--no-usage-statistics', '--no-performance-crux', '--no-page-id-routing'],
      ],
      env: () => ({ CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' }),
      open: (url) => ['navigate_page', { type: 'url', url }],
      whole: ['take_snapshot', {}],
      click: (uid) => ['click', { uid }],
      ref: (line) => /uid=(\S+)/.exec(line)?.[1],
    },
  };
}

export const processOptions = ({ env }, browser) => ({
  cwd: browser.folder,
  env: { ...process.env, ...env?.(browser) },
});

/** Starts a contender's server on a browser. Each method gives the reply's text. */
export async function connect(contender, browser) {
  const { server, open, whole, usual, click, ref, quit } = contender;
  const [command, ...args] = server(browser);
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command, args, ...processOptions(contender, browser), stderr: 'ignore' }),
  );
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => part.text ?? '').join('\n');
    if (isError) throw new Error(text);
    return text;
  };
  const read = ([name, input], more) => call(name, { ...input, ...more });
  return {
    /** Its default snapshot may be less than the whole page. */
    hasBudget: Boolean(usual),
    schemas: async () => JSON.stringify((await client.listTools()).tools),
    usual: (more) => read(usual ?? whole, more),
    whole: (more) => read(whole, more),
    /** Only Pagehand's navigation replies with the page. The others need a second call. */
    async arrive(url) {
      const reply = await call(...open(url));
      return usual ? reply : read(whole);
    },
    /** The reference of the element with this name in a snapshot. */
    find(snapshot, name) {
      const found = snapshot.split('\n').flatMap((line) => (line.includes(name) && ref(line, name)) || []);
      if (!found.length) throw new Error(`The snapshot has no "${name}".`);
      return found[0];
    },
    click: (found) => call(...click(found)),
    async close() {
      if (quit) await call(...quit).catch(() => {});
      await client.close();
    },
  };
}

/** The same over the bare connection: a navigation up to its load event, and `innerText`. */
export function bare(browser) {
  const usual = () => browser.evaluate('document.body?.innerText ?? ""');
  return { usual, arrive: (url) => browser.open(url).then(usual), close() {} };
}
