import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import type { StorageState } from '../../drivers/devtools';
import { getCookiesOf, originOf, Sites } from '../../policy/sites';
import type { Reply } from '../../session/reply';
import type { Session } from '../../session/session';
import { escapeText, quote } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';
import type { ToolContext } from '../tool';
import type { DevInput } from '.';
import { devtoolsFor, filesFor } from './needs';

const STATE = z.object({
  cookies: z.array(
    z.object({
      name: z.string(),
      value: z.string(),
      domain: z.string(),
      path: z._default(z.string(), '/'),
      expires: z._default(z.number(), -1),
      httpOnly: z._default(z.boolean(), false),
      secure: z._default(z.boolean(), false),
      sameSite: z._default(z.enum(['Strict', 'Lax', 'None']), 'Lax'),
    }),
  ),
  origins: z._default(
    z.array(
      z.object({
        origin: z.string().check(z.refine((origin) => originOf(origin) !== undefined, 'not an http or https origin')),
        localStorage: z.array(z.object({ name: z.string(), value: z.string() })),
      }),
    ),
    [],
  ),
});

export async function storage({ do: verb, file }: DevInput<'storage'>, context: ToolContext): Promise<Reply> {
  const { session } = context;
  const devtools = await devtoolsFor('storage', session);
  const files = filesFor('storage', context);
  if (verb === 'save') {
    const save = await files.prepare('storage', file);
    const state = allowedPart(session, await devtools.readStorage());
    const path = await save(`${JSON.stringify(state, null, 2)}\n`);
    return {
      message: `Saved ${count(state)} to ${escapeText(path)}\nIt holds logins: keep it private.`,
      data: { path },
    };
  }
  session.policy.checkWritable();
  const whole = parseStorageState(await files.read(file), file);
  const state = allowedPart(session, whole);
  const refused = await devtools.writeStorage(state);
  const taken = { ...state, cookies: state.cookies.filter(({ name }) => !refused.includes(name)) };
  const expired = state.cookies.filter(({ expires }) => expires > 0 && expires * 1000 < Date.now());
  const said = [
    `Loaded ${count(taken)}. An open page sees them after a reload.`,
    expired.length && `Of those cookies, ${expired.length} had expired.`,
    count(state) !== count(whole) && "The rest is for sites that the user's rules exclude.",
  ];
  const message = said.filter(Boolean).join(' ');
  if (!refused.length) return { message };
  return {
    message,
    failure: { code: 'refused', message: `The browser would not take the cookies ${quote(refused.join(', '))}.` },
  };
}

export function parseStorageState(text: string, file: string): StorageState {
  let problem = 'it is not JSON';
  try {
    const { data, error } = z.safeParse(STATE, JSON.parse(text), { error: en().localeError });
    if (data) return data;
    problem = `${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`;
  } catch {
    // The parser's own message would quote the file.
  }
  throw new PagehandError('input', `${quote(file, 200)} is not a storageState file (${problem}). Nothing was loaded.`);
}

function allowedPart({ policy, options: { rules } }: Session, { cookies, origins }: StorageState): StorageState {
  const [allowed, blocked] = [
    rules?.allowedSites && new Sites(rules.allowedSites),
    new Sites(rules?.blockedSites ?? []),
  ];
  const isBlocked = (domain: string): boolean =>
    ['http', 'https'].some((scheme) => blocked.has(`${scheme}://${domain.replace(/^\./, '')}`));
  return {
    cookies: cookies.filter(({ domain }) => !isBlocked(domain) && (!allowed || getCookiesOf(allowed, domain))),
    origins: origins.filter(({ origin }) => policy.allowsSite(origin)),
  };
}

function count({ cookies, origins }: StorageState): string {
  const some = ({ length }: unknown[], word: string): string => `${length} ${word}${length === 1 ? '' : 's'}`;
  return `${some(cookies, 'cookie')} and the local storage of ${some(origins, 'site')}`;
}
