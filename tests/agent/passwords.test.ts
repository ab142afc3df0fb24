import { expect, test } from 'vitest';
import { useLibrary } from '../support/library';
import { act } from '../support/model';
import { useShell } from '../support/shell';

const stage = useLibrary();
const shell = useShell();

test('--json has dots for a typed password, and no text that never reached its field', async () => {
  const url = stage.site.page('<label>Name <input></label><label>Password <input type=password></label>');
  const model = await stage.model([
    (turn) => act({ do: 'click', uid: 9999 }, { do: 'fill', uid: turn.uid('Password'), value: 'first-guess' }),
    (turn) => ({ call: ['act', { actions: [{ do: 'fil', uid: turn.uid('Password'), value: 'second-guess' }] }] }),
    (turn) => ({
      text: 'Now with hunter22.',
      ...act(
        { do: 'fill', uid: turn.uid('Name'), value: 'Mari' },
        { do: 'fill', uid: turn.uid('Password'), value: 'hunter22' },
        { do: 'press', uid: turn.uid('Password'), value: '§' },
      ),
    }),
    'DONE: Filled in.',
  ]);
  const { out, err } = await shell.start(['run', 'Log in with hunter22', '--url', url, '--json', ...model.flags]).ended;
  expect(out, err).not.toMatch(/hunter22|guess|§/);
  const { history } = JSON.parse(out);
  expect(history[0].text).toBe('Log in with ••••');
  expect(history.at(-2).action.input.actions.map(({ value }) => value)).toEqual(['Mari', '••••', '••••']);
  expect(JSON.stringify(model.requests.at(-1).body)).toContain('Log in with hunter22');
});
