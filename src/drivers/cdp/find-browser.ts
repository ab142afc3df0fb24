import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { messageOf, PagehandError } from '../../utils/errors';
import { homePath } from '../../utils/home';

const NAMES = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge-stable',
  'microsoft-edge',
];

function usualPlaces(): string[] {
  const { PATH = '', PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programs32 } = process.env;
  const folders = PATH.split(delimiter).filter(Boolean);
  if (process.platform === 'win32') {
    const roots = [PROGRAMFILES, programs32, LOCALAPPDATA].flatMap((root) => root ?? []);
    const apps = [
      'Google/Chrome/Application/chrome.exe',
      'Chromium/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ];
    const onPath = ['chrome.exe', 'msedge.exe'].flatMap((name) => folders.map((folder) => join(folder, name)));
    return [...onPath, ...apps.flatMap((app) => roots.map((root) => join(root, app)))];
  }
  const bundles = ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((app) =>
    ['/Applications', join(homedir(), 'Applications')].map((root) => join(root, `${app}.app/Contents/MacOS`, app)),
  );
  const onPath = NAMES.flatMap((name) => [...folders, '/usr/bin', '/snap/bin'].map((folder) => join(folder, name)));
  return [...onPath, ...bundles, '/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'];
}

/** The path of an installed Chrome, Chromium or Edge, if there is one. */
export async function findBrowser(): Promise<string | undefined> {
  const given = process.env.CHROME_PATH;
  if (given && !existsSync(given)) {
    throw new PagehandError('input', `CHROME_PATH is ${given}, but there is no such file. Correct it, or unset it.`);
  }
  const found = given || usualPlaces().find((path) => existsSync(path));
  if (found || !existsSync(homePath('browsers'))) return found;
  const { getInstalledBrowsers } = await import('@puppeteer/browsers');
  return (await getInstalledBrowsers({ cacheDir: homePath('browsers') })).at(-1)?.executablePath;
}

/** As `findBrowser`, but installs one if there is none. It says so on stderr. */
export async function ensureBrowser(): Promise<string> {
  const found = await findBrowser();
  if (found) return found;
  const debian = process.getuid?.() === 0 && existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release');
  console.error(
    `No Chrome, Chromium or Edge was found. Installing ${debian ? "Debian's chromium" : 'Chrome for Testing'}.`,
  );
  try {
    return debian ? installFromDebian() : await installForTesting();
  } catch (error) {
    throw new PagehandError(
      'gone',
      `No browser could be installed (${messageOf(error)}). Install Chrome, or set CHROME_PATH.`,
    );
  }
}

function installFromDebian(): string {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // Standard output may be carrying MCP.
  for (const args of [['update'], ['install', '-y', 'chromium']])
    execFileSync('apt-get', ['-qq', ...args], { env, stdio: ['ignore', 2, 2] });
  return '/usr/bin/chromium';
}

async function installForTesting(): Promise<string> {
  const { Browser, BrowserPlatform, detectBrowserPlatform, install, resolveBuildId } = await import(
    '@puppeteer/browsers'
  );
  const buildId = await resolveBuildId(Browser.CHROME, detectBrowserPlatform() ?? BrowserPlatform.LINUX, 'stable');
  return (await install({ browser: Browser.CHROME, buildId, cacheDir: homePath('browsers') })).executablePath;
}
