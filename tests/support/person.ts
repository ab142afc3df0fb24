// Playwright stands in for a person, with real mouse and key input; and its runner runs exported tests.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { browserPath } from '../../src/drivers/cdp/find-browser';
import { LOOPBACK_ONLY } from './chromium';
import { ROOT } from './site';

/** The first context of the browser at `endpoint`. */
export async function personAt(endpoint) {
  const [context] = (await chromium.connectOverCDP(endpoint)).contexts();
  context.setDefaultTimeout(40_000);
  return context;
}

/** Clicks the middle of an element, whatever is drawn over it. */
export async function clickOver(locator) {
  await locator.waitFor();
  const { x, y, width, height } = await locator.boundingBox();
  await locator.page().mouse.click(x + width / 2, y + height / 2);
}

export async function typeInto(locator, text) {
  await locator.click();
  await locator.page().keyboard.type(text);
}

/** Runs test files, given by name, in one run. Gives for each name its error's message, or '' if it passed. */
export async function runPlaywright(files, env = {}, timeout = 60_000) {
  const cwd = mkdtempSync(join(tmpdir(), 'pagehand-playwright-'));
  const use = { launchOptions: { executablePath: await browserPath(), args: LOOPBACK_ONLY } };
  const config = { timeout, expect: { timeout: timeout / 4 }, workers: 1, reporter: 'json', use };
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
  writeFileSync(join(cwd, 'playwright.config.cjs'), `module.exports = ${JSON.stringify(config)};`);
  for (const [name, source] of Object.entries(files)) writeFileSync(join(cwd, `${name}.spec.ts`), source);
  const runner = join(ROOT, 'node_modules/@playwright/test/cli.js');
  const options = { cwd, env: { ...process.env, PWTEST_CACHE_DIR: join(cwd, 'cache'), ...env }, maxBuffer: 1e8 };
  const output = await new Promise((resolve) =>
    execFile(process.execPath, [runner, 'test'], options, (_, out) => resolve(out)),
  );
  rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
  const { suites, errors } = JSON.parse(output);
  if (errors.length) throw new Error(errors[0].message);
  const errorOf = ({ ok, tests }) => (ok ? '' : tests[0].results[0].errors.map(({ message }) => message).join('\n'));
  return Object.fromEntries(suites.map(({ file, specs }) => [file.replace('.spec.ts', ''), errorOf(specs[0])]));
}
