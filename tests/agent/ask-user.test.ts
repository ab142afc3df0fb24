import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { useLibrary } from '../support/library';
import { CLI, testEnvironment } from '../support/mcp';
import { act } from '../support/model';

const stage = useLibrary();
const VALUE = 'otter-4471';
const FORM = `<label>Code <input oninput="echo.textContent = 'You typed ' + (window.got = value)"></label><p id=echo></p>`;
const ask = { call: ['ask_user', { question: 'Your code?', secret: true }] };
const fill = (turn) =>
  act({ do: 'fill', uid: turn.uid('Code'), value: /\{\{secret:\w+\}\}/.exec(turn.texts.join())[0] });

test('a secret answer is used by name on the site that asked, and is nowhere else', async () => {
  let got;
  const model = await stage.model([
    ask,
    fill,
    async () => {
      got = await stage.evaluate('got');
      return { call: ['navigate', { url: stage.foreign.page(FORM) }] };
    },
    fill,
    'FAILED: Not there.',
    'DONE: Noted.',
  ]);
  const [kept, onAskUser] = [[], vi.fn(() => VALUE)];
  const user = stage.start({ model: model.config, onAskUser, onSave: (saved) => kept.push(saved) });
  user.pagehand.subscribe((event) => kept.push(event));
  await user.ok('navigate', { url: stage.site.page(FORM) });
  kept.push(await user.pagehand.execute('Enter my code.'), await user.pagehand.execute(`It was ${VALUE}.`));

  expect(onAskUser).toHaveBeenCalledWith('Your code?', expect.objectContaining({ secretFor: stage.site.origin }));
  expect([got, await stage.evaluate('window.got')]).toEqual([VALUE, undefined]);
  expect(model.requests[2].latest).toContain('You typed {{secret:');
  expect(model.requests[4].latest).toContain(`is only for ${stage.site.origin}`);
  expect(JSON.stringify([kept, model.requests])).not.toContain(VALUE);
});

test('no secret is asked for while no site is open', async () => {
  const [model, onAskUser] = [await stage.model([ask, (turn) => `FAILED: ${turn.latest}`]), vi.fn()];
  const { data } = await stage.start({ model: model.config, onAskUser }).pagehand.execute('Log in.');
  expect(data).toContain('Open that site first');
  expect(onAskUser).not.toHaveBeenCalled();
});

// util-linux's `script` gives the command a terminal.
test.runIf(process.platform === 'linux')('the terminal echoes a plain answer, and not a secret', async () => {
  const model = await stage.model([ask, fill, { call: ['ask_user', { question: 'Which size?' }] }, 'DONE: Entered.']);
  const flags = ['--url', stage.site.page(FORM), '--cdp', stage.chromium.endpoint, '--yes', '--json', ...model.flags];
  const command = [process.execPath, CLI, 'run', 'Go', ...flags].map((word) => `'${word}'`).join(' ');
  const child = spawn('script', ['-qec', command, '/dev/null'], { env: testEnvironment() });
  let screen = '';
  child.stdout.on('data', (text) => (screen += text));
  const ended = once(child, 'close');
  for (const [prompt, answer] of [
    [`only for ${stage.site.origin}`, `${VALUE}x\x7f`],
    ['Which size?\r\n> ', 'Large'],
  ]) {
    await vi.waitFor(() => expect(screen).toContain(prompt), 40_000);
    child.stdin.write(`${answer}\r`);
  }
  expect(await ended).toEqual([0, null]);
  expect(await stage.evaluate('got')).toBe(VALUE);
  expect(screen).toContain('> Large');
  expect(screen).not.toContain('otter');
});
