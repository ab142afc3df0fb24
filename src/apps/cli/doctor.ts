import { existsSync } from 'node:fs';
import { endpointOf } from '../../agent/models/endpoint';
import { testModel } from '../../agent/models/test';
import { cdpBrowser } from '../../drivers/cdp';
import { browserPath, snapFolder } from '../../drivers/cdp/find-browser';
import { checkBridge } from '../../node/bridge/check';
import { configPath } from '../../node/settings/config';
import { findChatModel, type ModelFlags, noModel } from '../../node/settings/model';
import { rulesWith } from '../../node/settings/rules';
import { loadSkills } from '../../node/settings/skills';
import { Policy } from '../../policy/policy';
import { messageOf } from '../../utils/errors';
import { homePath, scratchPath } from '../../utils/home';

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

function home(): Verdict {
  const scratch = scratchPath();
  if (scratch === homePath()) return { state: 'ok', message: `${scratch} can be written.` };
  const message = `${homePath()} cannot be written, so downloads and screenshots go to ${scratch}. To keep a --profile or to pair, set PAGEHAND_HOME to a folder that can be.`;
  return { state: 'unset', message };
}

async function browser({ cdp }: DoctorFlags): Promise<Verdict> {
  // The endpoint's path may hold a key.
  const where = cdp ? 'the --cdp endpoint' : await browserPath();
  const snap = !cdp && snapFolder(where);
  const limits = snap
    ? ` It is a snap, which cannot use hidden folders or /tmp: keep a --profile, --downloads and files to upload in ${snap} or another visible folder in your home.`
    : '';
  const running = cdpBrowser({ cdp });
  try {
    const agent = String(await (await running.current()).evaluate('navigator.userAgent'));
    const version = /Chrome\/(\d+)/.exec(agent)?.[1] ?? 'unknown';
    return { state: 'ok', message: `Version ${version} answers, at ${where}.${limits}` };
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
  for (const [name, check] of Object.entries({ settings, home, browser, model, bridge })) {
    try {
      yield { name, ...(await check(flags)) };
    } catch (error) {
      yield { name, state: 'failed', message: messageOf(error) };
    }
  }
}
