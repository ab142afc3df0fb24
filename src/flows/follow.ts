import { type Page, parsePage } from '../snapshot/phrases';
import { verbNamed } from '../tools/act/verbs';
import type { ToolResult } from '../tools/tool';
import { delay } from '../utils/waiting';
import type { Step } from './flow';
import { LONGEST_WRITE_MS, StepLog } from './step-log';
import { type Circumstances, judge, type Observed, type Verdict } from './verdict';

/** A step's reply, the page before it and its target. After a page load has cut the step short, none is known. */
export interface Taken {
  reply?: ToolResult;
  before?: Page | undefined;
  uid?: number | undefined;
}

export interface FollowOptions {
  next: Step | undefined;
  circumstances: Circumstances;
  timeoutMs: number;
  signal: AbortSignal | undefined;
  /** The page as it is, or else as it was last seen. */
  read(): Promise<Page | undefined>;
  /** The reply to a `wait`. */
  wait(): Promise<ToolResult>;
}

/** Whether there is nothing that the step still expects, or no hope of it. */
function isSettled(verdict: Verdict, { sends }: Step): boolean {
  if (verdict.status === 'failed' || verdict.status === 'unknown') return Boolean(verdict.final);
  return verdict.status !== 'unsent' || !sends;
}

/** Waits until a step's work is over and what should follow has come, or time is up. */
export async function followStep(step: Step, taken: Taken, options: FollowOptions): Promise<[Verdict, Observed]> {
  const { reply, before, uid } = taken;
  const { next, circumstances, timeoutMs, signal } = options;
  const verb = verbNamed(step.do);
  const log = new StepLog();
  const lastChance = Date.now() + LONGEST_WRITE_MS;
  let deadline = Date.now() + timeoutMs;
  for (let latest = reply, pause = 50; ; pause = Math.min(pause * 2, 500)) {
    // The page has its time once the server has answered.
    if (log.writing) deadline = Math.max(deadline, Math.min(Date.now(), lastChance) + timeoutMs);
    log.add(latest?.outcomes?.[0]?.evidence ?? latest?.evidence, latest?.pending);
    const { requests, errors, writing, leaving } = log;
    const blocked = latest?.dialog;
    const late = blocked || signal?.aborted || Date.now() >= Math.max(deadline, writing ? lastChance : 0);
    if (late || !leaving) {
      const after = (blocked ? before : await options.read()) ?? parsePage({ lines: [] });
      const said = blocked && 'message' in blocked ? blocked.message : undefined;
      const messages = said === undefined ? log.messages : [...log.messages, said];
      const dialog = verbNamed(next?.do ?? '')?.answersDialog ? undefined : said;
      const observed = { before, after, uid, messages, requests, errors, writing, dialog };
      const verdict = judge(step, observed, circumstances);
      // The next step waits for its own target, so a page that was only opened or looked at need not come to rest.
      const passive = (!verb || verb.readOnly) && (next || !writing);
      const complete = verdict.status === 'done' && step.sends && step.expect;
      if (late || ((passive || complete || !log.pending.length) && isSettled(verdict, step)))
        return [verdict, observed];
    }
    await delay(pause);
    latest = await options.wait();
  }
}
