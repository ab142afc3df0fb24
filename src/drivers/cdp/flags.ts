// Playwright and Puppeteer also switch off the popup blocker, the back/forward cache, the prompt before a repost and
// storage partitioning. Those stay on here, as a page would behave differently without them.

const FLAGS = [
  '--remote-debugging-pipe',
  '--window-size=1280,800',
  '--force-color-profile=srgb',
  // Input that comes before a page is first drawn would be dropped.
  '--allow-pre-commit-input',
  // A container's /dev/shm is often too small for one large page.
  '--disable-dev-shm-usage',

  // A window that is covered works as one in front does.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',

  // On Windows the browser would start a second process in its place, which has not got our pipe.
  '--do-not-de-elevate',
  '--edge-skip-compat-layer-relaunch',

  // Nothing that waits for a person.
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  '--disable-hang-monitor',
  '--password-store=basic',
  '--disable-features=Translate,MediaRouter,DialMediaRouteProvider,GlobalMediaControls,LensOverlay,msForceBrowserSignIn',

  // No traffic or work of the browser's own.
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-client-side-phishing-detection',
  '--disable-domain-reliability',
  '--disable-updater-scheduler',
  '--metrics-recording-only',
  '--no-service-autorun',
  '--disable-features=OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying',
  // These two services have no switch, so they get an address that leads nowhere.
  '--component-updater=url-source=data:',
  '--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}',
];

const HEADLESS = [
  '--headless',
  '--mute-audio',
  // Its own toolbar is a web page, and drawing that unseen is half of the work of a start.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI',
  // It would report no pointer at all, and menus under `@media (hover: hover)` would never open.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

const LISTS = ['--disable-features=', '--enable-features=', '--blink-settings='];

/** Our flags, then `more`. Chromium reads only the last of two like flags, so those that hold a list are joined. */
export function browserFlags(headed: boolean | undefined, more: string[]): string[] {
  const all = [...FLAGS, ...(headed ? [] : HEADLESS), ...more];
  const joined = LISTS.flatMap((name) => {
    const values = all.filter((flag) => flag.startsWith(name)).map((flag) => flag.slice(name.length));
    return values.length ? name + values.join(',') : [];
  });
  return [...all.filter((flag) => !LISTS.some((name) => flag.startsWith(name))), ...joined];
}
