import * as z from 'zod';
import { Secrets } from '../policy/secrets';
import { originOf } from '../policy/sites';
import type { Secret } from '../policy/types';
import { PagehandError } from '../utils/errors';
import type { OwnTool } from './toolset';
import type { AgentOptions } from './types';

/** The user's answers that are secrets. They live as long as the agent, and are never stored. */
export class SecretAnswers {
  readonly byName: Record<string, Secret> = {};
  private readonly secrets = new Secrets();

  /** Gives the name by which the model uses it. */
  add(value: string, site: string): string {
    // Not counted, as the tools may know the answers of another conversation.
    const name = `answer_${Math.random().toString(36).slice(2, 7)}`;
    const secret = { value, sites: [site] };
    this.secrets.add({ [name]: secret });
    this.byName[name] = secret;
    return name;
  }

  mask(text: string): string {
    return this.secrets.any ? this.secrets.mask(text) : text;
  }
}

export function askUser({ onAskUser, tools }: AgentOptions, answers: SecretAnswers): OwnTool {
  async function currentSite(): Promise<string> {
    const site = originOf((await tools.url?.()) ?? '');
    if (site?.startsWith('http')) return site;
    throw new PagehandError('input', 'A secret is only for the site that is open when you ask. Open that site first.');
  }
  return {
    description:
      'Ask the user a question, or hand over for a login or CAPTCHA, and wait for the reply. Set secret for a password, code or card number: you get a name to fill in on this site.',
    inputSchema: z.object({
      question: z.string(),
      secret: z.preprocess((given) => given ?? undefined, z.boolean().optional()).optional(),
    }),
    readOnly: true,
    async run({ question, secret }: { question: string; secret?: boolean }, signal) {
      const secretFor = secret ? await currentSite() : undefined;
      const answer = await onAskUser?.(question, { signal, secretFor });
      if (!answer || !secretFor) return { text: answer || '(no reply)' };
      return { text: `Fill or type {{secret:${answers.add(answer, secretFor)}}}, written just so, on ${secretFor}.` };
    },
  };
}
