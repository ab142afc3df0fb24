import * as z from 'zod';
import { report } from '../session/report';
import { settle } from '../session/settle';
import { joinRows, readOn, toRows } from '../snapshot/budget';
import { escapeText, fence } from '../snapshot/format';
import { hasCode } from '../utils/errors';
import { abortable } from '../utils/waiting';
import { defineTool } from './tool';

export const evaluate = defineTool({
  name: 'evaluate',
  description: "Run JavaScript in the page and get its last expression's value as JSON. Promises are awaited.",
  input: z.object({ script: z.string().min(1).max(200_000) }),
  optIn: true,
  async run({ script }, { session, budget: whole, signal, skill }) {
    // A skill's script is an action, so its reply also says what changed.
    const budget = skill ? whole / 2 : whole;
    const show = (text: string): string => {
      const rows = toRows(escapeText(session.policy.secrets.mask(text.slice(0, budget * 40))).split('\n'));
      const shown = readOn(rows, 0, rows.length, budget - 40);
      const rest =
        shown.length < rows.length ? `\nCut: it has ${text.length} characters. Return less, or a slice of it.` : '';
      return fence('result', joinRows(rows, shown)) + rest;
    };
    try {
      const tab = await session.tab();
      await session.policy.checkScript(tab, signal, skill);
      const [since, top] = [Date.now(), await tab.top()];
      if (skill) await top.call('startWork');
      const value = await abortable(tab.evaluate(script), signal);
      const result = show(typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined'));
      if (!skill) return result;
      const quiet = await settle(session, { since, top, signal });
      return [result, ...(await report(session, { quiet, show: 'changes', since, budget, signal }))].join('\n');
    } catch (error) {
      if (hasCode(error, 'forbidden'))
        return { text: `Did not run the script: ${error.message}`, isError: true, code: error.code };
      if (!hasCode(error, 'refused')) throw error;
      return { text: `The script failed:\n${show(error.message)}`, isError: true, code: error.code };
    }
  },
});
