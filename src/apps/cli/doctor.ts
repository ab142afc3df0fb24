import { existsSync } from 'node:fs';
import { endpointOf } from '../../agent/models/endpoint';
import { testModel } from '../../agent/models/test';
import { cdpBrowser } from '../../drivers/cdp';
import { findBrowser } from '../../drivers/cdp/find-browser';
import { checkBridge } from '../../node/bridge/check';
import { configPath } from '../../node/settings/config';
import { findChatModel, type ModelFlags, noModel } from '../../node/settings/model';
import { rulesWith } from '../../node/settings/rules';
import { loadSkills } from '../../node/settings/skills';
import { Policy } from '../../policy/policy';
import { messageOf } from '../../utils/errors';

export interface DoctorFlags extends ModelFlags {
  cdp?: string;
}

/** `unset` is no fault: MCP needs no model, and most uses need no bridge. */
type Verdict = { state: 'ok' | 'unset' | 'failed'; message: string };

function settings(): Verdict {
  new Policy(rulesWith());
  const problems: string[] = [];
  const { length } = loadSkills(undefined, (problem) => problems.push(problem));
  if (problems.length) return { state: 'failed', message: problems.join('\n') };
  const file = existsSync(configPath())
    ? `${configPath()} is valid`
    : `There is no ${configPath()}, and none is needed`;
  return { state: 'ok', message: `${file}. Skills installed: ${length}.` };
}

async function browser({ cdp }: DoctorFlags): Promise<Verdict> {
  // The endpoint's path may hold a key.
  const where = cdp ? 'the --cdp endpoint' : await findBrowser();
  if (!where) {
    const message =
      'No Chrome, Chromium or Edge was found. Install one, or set CHROME_PATH; otherwise the first task downloads one.';
    return { state: 'failed', message };
  }
  const running = cdpBrowser({ cdp });
  try {
    const agent = String(await (await running.current()).evaluate('navigator.userAgent'));
    return { state: 'ok', message: `Version ${/Chrome\/(\d+)/.exec(agent)?.[1] ?? 'unknown'} answers, at ${where}.` };
  } finally {
    await running.close();
  }
}

async function model(flags: DoctorFlags): Promise<Verdict> {
  const config = findChatModel(flags);
  if (!config) return { state: 'unset', message: noModel() };
  const { name, baseURL } = endpointOf(config);
  const { ok, message } = await testModel(config);
  return ok ? { state: 'ok', message: `${name} at ${baseURL}. ${message}` } : { state: 'failed', message };
}

const bridge = (): Promise<Verdict> => checkBridge();

/** Tries each part for real, and gives each finding as it comes. */
export async function* examine(flags: DoctorFlags): AsyncGenerator<Verdict & { name: string }> {
  for (const [name, check] of Object.entries({ settings, browser, model, bridge })) {
    try {
      yield { name, ...(await check(flags)) };
    } catch (error) {
      yield { name, state: 'failed', message: messageOf(error) };
    }
  }
}
