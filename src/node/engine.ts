import { resolve } from 'node:path';
import { type BrowserOptions, cdpBrowser } from '../drivers/cdp';
import type { Browser } from '../drivers/types';
import { Sites } from '../policy/sites';
import { fileToUpload } from '../policy/upload-folder';
import type { Session } from '../session/session';
import { DEV_TOOLS } from '../tools/dev';
import { Toolbox, type ToolboxOptions } from '../tools/toolbox';
import { scratchPath } from '../utils/home';
import { checkNoLogins, type DevFileOptions, devFiles } from './dev-files';
import { readText } from './files';
import { recordHar } from './har-recorder';
import { saveIn } from './save-file';
import { type RuleSettings, rulesWith } from './settings/rules';
import { type VisionFlags, visionOptions } from './settings/vision';

/** How the command line and the library choose a browser and set up the tools over it. */
export interface EngineOptions
  extends Omit<ToolboxOptions, 'resolveFile' | 'rules' | 'devTools' | 'devFiles' | 'beforeClose'>,
    VisionFlags {
  /** The `http://` or `ws://` endpoint of a running browser. Without it Pagehand starts one. */
  cdp?: string | undefined;
  /** The address of a Selenium Grid or a chromedriver to take the browser from. */
  grid?: string | undefined;
  /** WebDriver capabilities to ask the Grid for. */
  gridCapabilities?: Record<string, unknown> | undefined;
  /** HTTP headers for the `cdp` endpoint or the Grid, such as a hosted browser's key. */
  cdpHeaders?: Record<string, string> | undefined;
  /** Show the window of the browser that Pagehand starts. */
  headed?: boolean | undefined;
  /** A folder in which that browser keeps its logins. */
  profile?: string | undefined;
  /** More flags for that browser. */
  browserArgs?: string[] | undefined;
  /** The folder that uploads may come from. The default is the working directory. */
  files?: string | undefined;
  /** What the user allows. These add to the rules in the config file. */
  rules?: RuleSettings | undefined;
  /** The folder that downloads and large extractions go to. */
  downloads?: string | undefined;
  /** A file in Playwright's `storageState` format, whose cookies and local storage the browser starts with. */
  storageState?: string | undefined;
  /** A file that all requests are written to, as an HTTP Archive, when the browser is closed. */
  har?: string | undefined;
  /** Opens sites whose certificates the browser does not trust. */
  ignoreHttpsErrors?: boolean | undefined;
  /** Permissions that every site has, by their names in the Permissions API, such as `geolocation`. */
  grant?: readonly string[] | undefined;
  /** Answers HTTP authentication on these sites, and on no others. */
  httpAuth?: { username: string; password: string; sites: string[] } | undefined;
}

/** A toolbox, or the bridge to one in the extension. Of the bridge's session only the local parts are real. */
export interface Engine extends Pick<Toolbox, 'list' | 'call' | 'url' | 'mask' | 'listen' | 'close'> {
  session: Pick<Session, 'save' | 'restore' | 'options' | 'policy'>;
}

/** @internal */
export function browserOptions({ downloads, httpAuth, storageState, ...options }: EngineOptions): BrowserOptions {
  return {
    ...options,
    capabilities: options.gridCapabilities,
    headers: options.cdpHeaders,
    args: options.browserArgs,
    downloads: downloads && resolve(downloads),
    credentialsFor: httpAuth && credentialsOf(httpAuth),
    storageState: storageState ? storageStateIn(storageState) : undefined,
  };
}

function storageStateIn(file: string): BrowserOptions['storageState'] {
  const text = readText(file);
  return async () => (await import('../tools/dev/storage')).parseStorageState(text, file);
}

function credentialsOf(login: NonNullable<EngineOptions['httpAuth']>): BrowserOptions['credentialsFor'] {
  const { username, password } = login;
  const sites = new Sites(login.sites);
  return (origin) => (sites.has(origin) ? { username, password } : undefined);
}

function openBrowser(options: EngineOptions): Browser {
  return cdpBrowser(browserOptions(options));
}

export function openToolbox(options: EngineOptions & DevFileOptions = {}, browser = openBrowser(options)): Toolbox {
  return new Toolbox(browser, {
    vision: visionOptions(options),
    readPdf: async (source) => (await import('./pdf')).readPdfInNode(source),
    saveFile: (file) => saveIn(options.downloads ?? scratchPath('downloads'), file),
    ...options,
    rules: rulesWith(options.rules),
    resolveFile: async (path) => checkNoLogins(await fileToUpload(options.files, path)),
    devTools: DEV_TOOLS,
    devFiles: devFiles(options),
    beforeClose: options.har ? recordHar(browser, options.har, options) : undefined,
  });
}
