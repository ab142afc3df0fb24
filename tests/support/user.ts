// Uses any `Tools` as a model would: by the names in replies.
import { expect } from 'vitest';
import { parseElements } from '../../src/snapshot/format';

const flat = (text) => text.replace(/[\\\s]+/g, '');

export function userOf(tools) {
  const replies = [];
  /** The elements that the replies have shown of the current page, by UID. */
  const shown = new Map();
  const call = async (name, input = {}) => {
    const result = await tools.call(name, input);
    const { text } = result;
    replies.push(text);
    // After a new page, or a removal that is only summed up, what was shown before says nothing.
    if (/ snapshot="\w+">$|^- .*…/m.test(text)) shown.clear();
    const page = /^<page .*/ms.exec(text)?.[0] ?? '';
    const lines = page.split('\n');
    const removed = (line) => page.startsWith('<page changes') && line.startsWith('- ');
    const present = parseElements(lines.filter((line) => !removed(line)).join('\n'));
    for (const { uid } of parseElements(lines.filter(removed).join('\n')))
      if (!present.some((element) => element.uid === uid)) shown.delete(uid);
    for (const element of present) shown.set(element.uid, element);
    return result;
  };
  /** The reply's text. An error is thrown. */
  const ok = async (name, input) => {
    const { text, isError } = await call(name, input);
    if (isError) throw new Error(text);
    return text;
  };
  const snapshot = (input = {}) => ok('take_snapshot', { full: true, ...input });

  /** The UID under which `'name'` or `{name, role?, nth?}` was shown. If it was not, reads the page, then searches. */
  async function uid(target) {
    if (typeof target === 'number') return target;
    const { name, role, nth = 0 } = typeof target === 'string' ? { name: target } : target;
    const pick = (fits) =>
      [...shown.values()].filter((element) => (!role || element.role === role) && fits(flat(element.name)))[nth]?.uid;
    const exact = () => pick((each) => each === flat(name));
    const after = (reading) => reading.then(() => exact() ?? pick((each) => each.includes(flat(name))));
    const isLoading = replies.at(-1)?.includes('still loading');
    let found = exact() ?? (await after(snapshot())) ?? (await after(ok('search_page', { query: name })));
    // On a busy machine a library of many modules outlasts a navigation's wait.
    if (found === undefined && isLoading)
      found = await after(call('act', { actions: [{ do: 'wait' }] }).then(() => snapshot()));
    if (found === undefined) throw new Error(`No ${role ?? 'element'} is named "${name}" in:\n${replies.at(-2)}`);
    return found;
  }

  const attempt = async (verb, target, value, more = {}) => {
    const action = { do: verb, uid: target === undefined ? undefined : await uid(target), value, ...more };
    if (more.to) action.to = await uid(more.to);
    return call('act', { actions: [action] });
  };
  return {
    replies,
    call,
    ok,
    snapshot,
    uid,
    attempt,
    /** One action that must work. Gives the reply. */
    async act(...action) {
      const { text, isError } = await attempt(...action);
      if (isError) throw new Error(text);
      return text;
    },
    /** One action that must fail with this code, and give this cause (a text or a pattern). Gives the reply. */
    async refused(code, cause, ...action) {
      const result = await attempt(...action);
      expect(result, result.text).toMatchObject({ isError: true, code });
      expect(result.text).toMatch(cause);
      return result.text;
    },
  };
}
