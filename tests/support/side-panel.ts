// The extension's side panel, with a site for it to work on.
import { afterAll, afterEach, beforeAll, beforeEach, onTestFinished } from 'vitest';
import { STILL } from './chromium';
import { launchExtension, until } from './extension';
import { startModel } from './model';
import { serve } from './site';

export let browser, site, panel;

export const custom = ({ baseURL }) => ({
  provider: 'custom',
  endpoints: { custom: { model: 'scripted', baseURL, apiKey: '' } },
});

export async function useModel(script) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  await browser.configure({ chat: custom(model) });
  return model;
}

export async function openPanel() {
  panel = await browser.openPanel();
}

export async function say(text) {
  await panel.evaluate('document.querySelector(".composer textarea").select()');
  await panel.send('Input.insertText', { text });
  await panel.click('Send');
}

export const idle = () => until(async () => !(await panel.evaluate('Boolean(document.querySelector(".stop"))')));

/** Opens the panel for this file's tests, each of which starts in a new conversation. */
export function useSidePanel() {
  beforeAll(async () => {
    [browser, site] = await Promise.all([launchExtension({ args: STILL }), serve()]);
    await browser.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: browser.profile });
    await openPanel();
  });
  beforeEach(async () => {
    const sites = { [site.origin]: 'always' };
    await browser.configure({ sites, driver: 'cdp', secrets: {}, skills: [], language: 'auto', theme: 'auto' });
    await panel.click('New conversation');
  });
  afterEach(async () => {
    await panel.evaluate('document.querySelector(".stop")?.click()');
    await idle();
  });
  afterAll(async () => {
    await browser?.close();
    site?.close();
  });
}
