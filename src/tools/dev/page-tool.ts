import { isProblem } from '../../drivers/log';
import type { Tab } from '../../drivers/types';
import { Secrets } from '../../policy/secrets';
import { observe } from '../../session/observe';
import type { Reply } from '../../session/reply';
import { Work } from '../../session/work';
import { escapeText, quote } from '../../snapshot/format';
import type { PageTool } from '../../snapshot/page-tools';
import { hasCode, PagehandError } from '../../utils/errors';
import { abortable, within } from '../../utils/waiting';
import { extra } from '../extras';
import { fenceResult } from '../result';
import type { ToolContext } from '../tool';

const LONGEST_RUN = 15_000;

export async function callPageTool(
  { name, input }: { name?: string | undefined; input?: string | undefined },
  { session, signal, budget }: ToolContext,
): Promise<Reply> {
  const { policy } = session;
  const tab = await session.tab();
  const top = await tab.top();
  await policy.checkRead(top);
  const tools = (await top.call('pageTools')).filter(({ origin }) => policy.allowsSite(origin));
  if (!name) return list(tools, session.mask);
  const tool = tools.find((each) => each.name === name);
  if (!tool) {
    const there = tools.length
      ? `It has ${quote(tools.map((each) => each.name).join(', '), 400)}.`
      : 'It offers none, or this browser has no WebMCP.';
    throw new PagehandError('input', `The page has no tool ${quote(name, 60)}. ${there}`);
  }
  const values = parse(input, tool);
  try {
    // That a tool only reads is the page's own claim.
    await policy.checkAct(top, signal);
    if (tool.origin !== (await policy.placeOf(top)).origin) await policy.checkActOn(tool.origin, signal);
  } catch (error) {
    throw hasCode(error, 'forbidden') ? new PagehandError(error.code, `Did not call it: ${error.message}`) : error;
  }

  const work = new Work(session);
  await work.begin(top);
  const running = extra(top, 'callPageTool', name, tool.origin, values).catch((error) => {
    if (!hasCode(error, 'navigated', 'dialog')) throw error;
    return { result: null, error: undefined };
  });
  const ended = await abortable(within(LONGEST_RUN, running), signal);
  const { text, data, isError } = ended?.error
    ? { text: (await thrownIn(tab)) ?? ended.error, isError: true, data: undefined }
    : read(ended?.result);
  await work.settle(signal);
  const reply = { ...(await observe(session, { work, show: 'changes', signal })), evidence: work.takeEvidence() };
  const called = `The page's tool ${quote(name, 60)}`;
  if (!ended) {
    const message = `${called} has not ended after ${LONGEST_RUN / 1000} s, so its outcome is not known. It may wait for its form to be sent.`;
    return { ...reply, failure: { code: 'timeout', message } };
  }
  const result = text === undefined ? '' : `\n${fenceResult(session.mask(text), budget / 2)}`;
  if (isError) return { ...reply, failure: { code: 'refused', message: `${called} failed:${result}` } };
  return { ...reply, message: `${called} ${result ? 'answered:' : 'was called, and gave no answer.'}${result}`, data };
}

function list(tools: PageTool[], mask: (text: string) => string): Reply {
  if (!tools.length) return { message: 'The page offers no tools, or this browser has no WebMCP.' };
  const lines = tools.map(({ name, description, inputSchema = {} }) =>
    escapeText(mask(`${name}: ${description} ${JSON.stringify(inputSchema)}`).slice(0, 4000)),
  );
  return { view: { kind: 'list', name: 'tools', lines, ending: (cut) => (cut ? `${cut} more are left out.` : '') } };
}

function parse(input = '{}', { inputSchema }: PageTool): object {
  let values: unknown;
  try {
    values = JSON.parse(input);
  } catch {
    // Refused below.
  }
  const refuse = (problem: string): PagehandError => new PagehandError('input', `Did not call it: ${problem}`);
  if (typeof values !== 'object' || !values || Array.isArray(values))
    throw refuse('"input" must be a JSON object, such as {"title": "Milk"}.');
  if (Secrets.isNamedIn(input)) throw refuse('a secret is filled into fields only.');
  const missing = Array.isArray(inputSchema?.required)
    ? inputSchema.required.filter((key) => !Object.hasOwn(values, key))
    : [];
  if (missing.length) throw refuse(`its input needs ${quote(missing.join(', '))}.`);
  return values;
}

/** A result may be any value, or have MCP's shape. */
function read(result: string | null | undefined): { text: string | undefined; data: unknown; isError?: boolean } {
  if (result == null || result === 'undefined') return { text: undefined, data: undefined };
  try {
    const data = JSON.parse(result);
    if (!Array.isArray(data?.content)) return { text: result, data };
    const parts = data.content.map((part: { type?: string; text?: string }) => part.text ?? `(${part.type})`);
    return { text: parts.join('\n'), data, isError: data.isError === true };
  } catch {
    return { text: result, data: result };
  }
}

/** The browser tells what a tool threw only to its console. */
async function thrownIn({ log }: Tab): Promise<string | undefined> {
  const last = (await log?.read())?.findLast((entry) => entry.kind === 'console' && isProblem(entry));
  return last?.kind === 'console' && last.text.startsWith('WebMCP') ? last.text : undefined;
}
