import { encode } from 'gpt-tokenizer';
import { test } from 'vitest';
import { parseElements } from '../../../src/snapshot/format';

/** Gives `task`: a test that works from the replies alone, as a model does. A name means the element last shown under it. */
export const tasksOn = (stage) => (name, run) => {
  test(name, async () => {
    const from = stage.replies.length;
    const uid = (wanted, role) => {
      const shown = parseElements(stage.replies.slice(from).join('\n'));
      const found = shown.findLast((each) => each.name.startsWith(wanted) && (!role || each.role === role));
      if (!found) throw new Error(`No reply had "${wanted}". The last was:\n${stage.replies.at(-1)}`);
      return found.uid;
    };
    const open = async (url) => {
      let reply = await stage.ok('navigate', { url });
      while (reply.includes('still loading')) reply = await act({ do: 'wait' });
    };
    const act = (...actions) => stage.ok('act', { actions });
    const fill = (field, value) => ({ do: 'fill', uid: uid(field, 'textbox'), value });
    const click = (target, role = 'button') => ({ do: 'click', uid: uid(target, role) });
    await run({ uid, open, act, fill, click });
    const replies = stage.replies.slice(from);
    console.log(`${name}: ${replies.length} calls, ${encode(replies.join('\n')).length} tokens`);
  });
};
