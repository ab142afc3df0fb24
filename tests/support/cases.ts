// Runs a case of tests/cases: NAME.html, and NAME.json with `{why, steps, holds}`. CONTRIBUTING.md has the format.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from './site';
import { userOf } from './user';

export const CASES_FOLDER = join(ROOT, 'tests/cases');
export const CASES = readdirSync(CASES_FOLDER).flatMap((file) => /^([^.]+)\.json$/.exec(file)?.[1] ?? []);

const VERBS = ['click', 'dblclick', 'hover', 'fill', 'select', 'upload', 'drag', 'scroll'];
const flat = (text) => text.replace(/[\\\s]+/g, '');
const unescaped = (text) => text.replace(/\\(.)/g, '$1');

/** The page must be open already. `evaluate` runs script in it behind the tools' back. */
export async function runCase(name, tools, evaluate) {
  const { steps, holds } = JSON.parse(readFileSync(join(CASES_FOLDER, `${name}.json`), 'utf8'));
  const user = userOf(tools);
  const kept = new Map();
  for (const step of steps) {
    const act = step.refused ? user.refused.bind(user, ...step.refused) : user.act;
    const verb = VERBS.find((each) => each in step);
    if (verb) {
      const value = step.file ? join(CASES_FOLDER, step.file) : (step.value ?? step.pages?.toString());
      await act(verb, kept.get(step[verb].ref) ?? step[verb], value, step.to && { to: step.to });
    } else if (step.press) await act('press', undefined, step.press);
    else if (step.dialog) await act(step.dialog, undefined, step.text);
    else if (step.page) await evaluate(`${step.page}\n;0`);
    else if (step.remember) kept.set(step.as, await user.uid(step.remember));
    else if (step.replied) for (const text of step.replied) expect(unescaped(user.replies.at(-1))).toContain(text);
    else {
      const snapshot = await user.snapshot();
      expect(step.see ?? step.verbatim ?? step.never, 'a known step').toBeDefined();
      for (const text of step.see ?? []) expect(flat(snapshot)).toContain(flat(text));
      for (const text of step.verbatim ?? []) expect(unescaped(snapshot)).toContain(text);
      for (const text of step.never ?? []) expect(flat(user.replies.join())).not.toContain(flat(text));
    }
  }
  if (holds)
    await expect
      .poll(() => evaluate(`Promise.resolve(${holds}).then(Boolean)`), { timeout: 5000, message: holds })
      .toBe(true);
}
