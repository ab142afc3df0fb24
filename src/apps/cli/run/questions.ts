import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import type { Rules } from '../../../policy/types';
import { PagehandError } from '../../../utils/errors';
import { printable } from '../printable';

/** Gives the line that the user types; an empty one if their input ends. */
export async function askOnTerminal(question: string, { signal }: { signal: AbortSignal }): Promise<string> {
  // Not as a terminal of its own, so that Control+C still stops the task.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  try {
    return await Promise.race([lines.question(printable(question), { signal }), once(lines, 'close').then(() => '')]);
  } finally {
    lines.close();
  }
}

/** Asks once about each site. With no terminal there is nobody to ask, and so no consent. */
export function siteApprover(): NonNullable<Rules['approveSite']> {
  const answers = new Map<string, boolean>();
  return async (origin, context) => {
    if (!process.stdin.isTTY) {
      throw new PagehandError(
        'forbidden',
        `acting on ${origin} in the user's own browser needs their consent, and there is no terminal to ask on. They can run the task again with --yes.`,
      );
    }
    if (!answers.has(origin)) {
      const answer = await askOnTerminal(`Let Pagehand act on ${origin}, with your logins? [y/N] `, context);
      answers.set(origin, /^y(es)?$/i.test(answer.trim()));
    }
    return answers.get(origin) === true;
  };
}
