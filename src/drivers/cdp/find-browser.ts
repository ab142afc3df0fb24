import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { messageOf, PagehandError } from '../../utils/errors';
import { ensureWritable, homePath } from '../../utils/home';

const NAMES = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge-stable',
  'microsoft-edge',
];
const LARGEST_WRAPPER = 20_000;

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

/**
 * If the browser is a snap, the folder that both it and we can write. A snap has a /tmp of its own, and is kept out of
 * hidden folders in the home folder.
 */
export function snapFolder(browser: string): string | undefined {
  const real = realpathSync(browser);
  // Ubuntu's chromium-browser is a script that starts the snap.
  const script = statSync(real).size < LARGEST_WRAPPER ? readFileSync(real, 'utf8') : '';
  const name = basename(real) === 'snap' ? basename(browser) : /\/snap\/bin\/([\w-]+)/.exec(script)?.[1];
  return name && join(homedir(), 'snap', name, 'common');
}

async function findBrowser(): Promise<string | undefined> {
  const given = process.env.CHROME_PATH;
  if (given && !statSync(given, { throwIfNoEntry: false })?.isFile()) {
    throw new PagehandError('input', `CHROME_PATH is ${given}, but there is no such file. Correct it, or unset it.`);
  }
  if (given) return given;
  const installed = usualPlaces().filter((path) => existsSync(path));
  return (
    installed.find((path) => !snapFolder(path)) ??
    (await downloadedBrowser()) ??
    // The script is there even when its snap is not.
    installed.find((path) => basename(realpathSync(path)) === 'snap')
  );
}

async function downloadedBrowser(): Promise<string | undefined> {
  if (!existsSync(homePath('browsers'))) return undefined;
  const { getInstalledBrowsers } = await import('@puppeteer/browsers');
  return (await getInstalledBrowsers({ cacheDir: homePath('browsers') })).at(-1)?.executablePath;
}

/** The path of an installed Chrome, Chromium or Edge. Throws, with the code `gone`, if there is none. */
export async function browserPath(): Promise<string> {
  const found = await findBrowser();
  if (found) return found;
  throw new PagehandError(
    'gone',
    'No Chrome, Chromium or Edge was found. Run `pagehand install-browser`, or set CHROME_PATH to one.',
  );
}

/** As `browserPath`, but installs one if there is none. It says so on stderr. */
export async function installBrowser(): Promise<string> {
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
  for (const args of [['update'], ['install', '-y', 'chromium']])
    execFileSync('apt-get', ['-qq', ...args], { env, stdio: ['ignore', 2, 2] });
  return '/usr/bin/chromium';
}

async function installForTesting(): Promise<string> {
  ensureWritable(homePath('browsers'));
  const { Browser, BrowserPlatform, detectBrowserPlatform, install, resolveBuildId } = await import(
    '@puppeteer/browsers'
  );
  const buildId = await resolveBuildId(Browser.CHROME, detectBrowserPlatform() ?? BrowserPlatform.LINUX, 'stable');
  return (await install({ browser: Browser.CHROME, buildId, cacheDir: homePath('browsers') })).executablePath;
}
