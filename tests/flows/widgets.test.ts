// Each hard case that only acts is recorded, and must then replay on a fresh page to the same end.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { parseFlow, Recorder, replay, stringifyFlow } from '../../src/flows';
import { openToolbox } from '../../src/node/engine';
import { CASES, CASES_FOLDER, runCase } from '../support/cases';
import { LOOPBACK_ONLY } from '../support/chromium';
import { serve } from '../support/site';

const site = await serve();
const tools = openToolbox({ browserArgs: LOOPBACK_ONLY, files: CASES_FOLDER });
const { browser } = tools.session;
afterAll(() => tools.close().then(site.close));

const caseOf = (name) => JSON.parse(readFileSync(join(CASES_FOLDER, `${name}.json`), 'utf8'));
const replayable = CASES.filter((name) => caseOf(name).holds && !caseOf(name).steps.some((step) => step.page));

/** A new tab costs as much as three page loads, so it is opened only after a case that has opened one itself. */
async function onlyTab() {
  const tab = await ((await browser.tabs()).length > 1 ? browser.openTab() : browser.current());
  for (const { id, current } of await browser.tabs()) if (!current) await browser.closeTab(id);
  return tab;
}

test.each(replayable)('%s', async (name) => {
  const first = await onlyTab();
  const recorder = new Recorder(tools);
  await tools.call('navigate', { url: `${site.origin}/${name}.html` });
  await runCase(name, tools, (script) => first.evaluate(script));
  recorder.stop();
  const source = stringifyFlow(recorder.flow());

  await first.evaluate('window.recorded = true');
  const fresh = await onlyTab();
  const flow = parseFlow(source);
  const variables = Object.fromEntries(
    (flow.passwords ?? []).map((each) => [each, caseOf(name).steps.find((step) => step.fill).value]),
  );
  const { success, message } = await replay(tools, flow, { variables });
  expect(success, `${message}\n${source}`).toBe(true);
  expect(await fresh.evaluate('Boolean(window.recorded)')).toBe(false);
  await expect
    .poll(() => fresh.evaluate(`Promise.resolve(${caseOf(name).holds}).then(Boolean)`), {
      timeout: 5000,
      message: source,
    })
    .toBe(true);
});
