import * as z from 'zod/mini';
import { observe } from '../session/observe';
import type { Reply } from '../session/reply';
import { Work } from '../session/work';
import { hasCode, PagehandError } from '../utils/errors';
import { abortable } from '../utils/waiting';
import { fenceResult } from './result';
import { defineTool } from './tool';

export const evaluate = defineTool({
  name: 'evaluate',
  description: "Run JavaScript in the page and get its last expression's value as JSON. Promises are awaited.",
  input: z.object({ script: z.string().check(z.minLength(1), z.maxLength(200_000)) }),
  optIn: true,
  step: () => ({ do: 'evaluate' }),
  async run({ script }, { session, budget: whole, signal, skill }): Promise<Reply> {
    // A skill's script is an action, so its reply also says what changed.
    const budget = skill ? whole / 2 : whole;
    const show = (text: string): string => fenceResult(session.mask(text), budget);
    try {
      const tab = await session.tab();
      await session.policy.checkScript(tab, signal, skill);
      const work = skill && new Work(session);
      await work?.begin(await tab.top());
      const data = await abortable(tab.evaluate(script), signal);
      const message = show(typeof data === 'string' ? data : (JSON.stringify(data) ?? 'undefined'));
      if (!work) return { message, data };
      await work.settle(signal);
      return {
        ...(await observe(session, { work, show: 'changes', signal })),
        evidence: work.takeEvidence(),
        message,
        data,
      };
    } catch (error) {
      if (hasCode(error, 'forbidden')) throw new PagehandError(error.code, `Did not run the script: ${error.message}`);
      if (hasCode(error, 'refused')) throw new PagehandError(error.code, `The script failed:\n${show(error.message)}`);
      throw error;
    }
  },
});
