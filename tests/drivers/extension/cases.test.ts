import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { enterCode, newPairing } from '../../support/bridge';
import { CASES, runCase } from '../../support/cases';
import { launchExtension, until } from '../../support/extension';
import { serve } from '../../support/site';

/** What only real input or a debugger can do, and the words in which that must be said. */
const NEED_THE_DEBUGGER = {
  'dialog-confirm-prompt': /only the user can answer this dialog/,
  'hover-css-menu': /:hover|real (input|pointer|mouse)/,
};

describe.each([
  ['with the debugger', 'cdp', {}],
  ['without the debugger', 'content-script', NEED_THE_DEBUGGER],
])('the hard cases through the bridge, %s', (_, driver, refusals) => {
  let browser, site, client;
  beforeAll(async () => {
    const pairing = await newPairing();
    [browser, site, client] = await Promise.all([launchExtension(), serve(), pairing.client()]);
    await browser.configure({ driver, sites: { '127.0.0.1': 'always', localhost: 'always' } });
    await enterCode(browser, pairing.code);
  });
  afterAll(async () => {
    await client?.close();
    await browser?.close();
    site?.close();
  });

  test.each(CASES)('%s', async (name) => {
    const url = `${site.origin}/${name}.html`;
    const opened = await client.ok('navigate', { url });
    const page = await browser.find(url);
    // On a busy machine a large page outlasts the wait, and the reply says so.
    if (opened.includes('still loading')) {
      await until(() =>
        page.evaluateQuietly('document.readyState === "complete" && !document.querySelector(":not(:defined)")'),
      );
    }
    let reusable = false;
    try {
      expect((await browser.debugged()).includes(url)).toBe(driver === 'cdp');
      // A gesture would give the page powers that script-made input does not.
      const running = runCase(name, client.mcp, (code) => page.evaluateQuietly(code));
      if (refusals[name]) await expect(running).rejects.toThrow(refusals[name]);
      else reusable = await running.then(() => true);
    } finally {
      // A new tab costs as much as three page loads, so one that is alone and in order serves the next case too.
      const tabs = (await browser.targets()).filter(({ type, url }) => type === 'page' && url.startsWith(site.origin));
      if (reusable && tabs.length === 1) await page.detach();
      else {
        await client.ok('tabs', { do: 'new' });
        for (const { targetId } of tabs) await browser.send('Target.closeTarget', { targetId });
      }
    }
  });
});
