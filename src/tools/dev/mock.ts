import type { Mock } from '../../drivers/devtools';
import type { Reply } from '../../session/reply';
import { quote } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';
import type { ToolContext } from '../tool';
import type { DevInput } from '.';
import { devtoolsFor } from './needs';

const MOST_MOCKS = 100;
/** Each one multiplies the time that a match can take. */
const MOST_DEEP_WILDCARDS = 3;
const MOST_WILDCARDS = 6;

export async function mock(
  { url, reset, ...answer }: DevInput<'mock'>,
  { session, signal }: ToolContext,
): Promise<Reply> {
  const devtools = await devtoolsFor('mock', session);
  const { status, body, delay, fail } = answer;
  const method = answer.method?.toUpperCase();
  const answers = status !== undefined || body !== undefined;
  const does = answers || delay !== undefined || fail === true;
  if (!url && (does || method)) refuse('Give "url", a glob such as **/api/cart.');
  if (url && !does && !reset) refuse('Say what the mock does: "status", "body", "delay" or "fail".');
  if (fail && answers) refuse('A request that fails has no "status" or "body". Give one or the other.');
  if (status && status >= 300 && status < 400) refuse('A mock cannot redirect. Give another "status".');
  if (
    url &&
    ((url.match(/\*+/g)?.length ?? 0) > MOST_WILDCARDS || (url.match(/\*{2,}/g)?.length ?? 0) > MOST_DEEP_WILDCARDS)
  )
    refuse(`A glob can have ${MOST_WILDCARDS} wildcards, ${MOST_DEEP_WILDCARDS} of them **.`);

  const same = (each: Mock): boolean => each.url === url && ((reset && !method) || each.method === method);
  const kept = devtools.mocks.filter((each) => !same(each) && !(reset && !url));
  if (url && !does && kept.length === devtools.mocks.length) refuse(`There is no mock of ${quote(url)}.`);
  if (url && does) {
    if (kept.length >= MOST_MOCKS)
      throw new PagehandError('limit', `There can be ${MOST_MOCKS} mocks. Reset some first.`);
    session.policy.checkWritable();
    const tab = await session.tab();
    if (session.seen.has(tab) && !tab.dialog) await session.policy.checkAct(await tab.top(), signal);
    // Code from a mock would run as the site's own, and could read a secret that is filled in there.
    kept.push({ url, method, status, body, delay, fail, mayBeCode: !session.policy.secrets.any });
  }
  if (url || reset) await devtools.setMocks(kept);
  return {
    message: kept.length
      ? ['Mocks, of which the last that fits answers:', ...kept.map(describe)].join('\n')
      : 'There are no mocks.',
  };
}

function refuse(problem: string): never {
  throw new PagehandError('input', problem);
}

function describe({ url, method, status, body, delay, fail }: Mock): string {
  const answer = fail
    ? 'fails'
    : status || body !== undefined
      ? `${status ?? 200}${body ? ` ${quote(body, 40)}` : ''}`
      : 'goes out';
  return `${method ? `${method} ` : ''}${quote(url)}: ${answer}${delay ? ` after ${delay} ms` : ''}`;
}
