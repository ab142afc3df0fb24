import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import type { Rules } from '../../../policy/types';
import { PagehandError } from '../../../utils/errors';
import { printable } from '../printable';

interface Asking {
  signal: AbortSignal;
  /** The answer is a secret for this site, and is not shown as it is typed. */
  secretFor?: string | undefined;
}

/** Gives the line that the user types; an empty one if their input ends. */
export async function askOnTerminal(question: string, { signal, secretFor }: Asking): Promise<string> {
  // Only readline's terminal mode, given no output, echoes nothing. It takes Control+C as a key, which must still stop the task.
  const lines = createInterface({ input: process.stdin, terminal: Boolean(secretFor) });
  lines.on('SIGINT', () => process.emit('SIGINT'));
  const hidden = secretFor ? `(hidden, and only for ${secretFor}) ` : '';
  process.stderr.write(printable(question + hidden));
  try {
    return await Promise.race([lines.question('', { signal }), once(lines, 'close').then(() => '')]);
  } finally {
    lines.close();
    if (secretFor) process.stderr.write('\n');
  }
}

/** Asks once about each site. With no terminal there is nobody to ask, and so no consent. */
export function siteApprover(): NonNullable<Rules['approveSite']> {
  const answers = new Map<string, boolean>();
  return async (origin, context) => {
    if (!process.stdin.isTTY) {
      throw new PagehandError(
        'forbidden',
        `reading or acting on ${origin} in the user's own browser needs their consent, and there is no terminal to ask on. They can run the task again with --yes; to let a site be read, naming it in the task or with --allow-site is enough.`,
      );
    }
    if (!answers.has(origin)) {
      const answer = await askOnTerminal(`Let Pagehand read and act on ${origin}, with your logins? [y/N] `, context);
      answers.set(origin, /^y(es)?$/i.test(answer.trim()));
    }
    return answers.get(origin) === true;
  };
}
