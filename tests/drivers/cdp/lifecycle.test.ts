// The server with a browser of its own, when the tab, the browser or the client goes.
import { existsSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { startMcp } from '../../support/mcp';
import { descendantsOf, listProcesses } from '../../support/processes';
import { serve } from '../../support/site';
import { userOf } from '../../support/user';

const site = await serve();
afterAll(site.close);
const url = site.page(`<button onclick="fetch('/reached')">Go</button>`);

async function start({ onTestFinished }) {
  const mcp = await startMcp();
  onTestFinished(mcp.close);
  const user = userOf(mcp);
  expect(await user.ok('navigate', { url })).toContain('Go]');
  const processes = descendantsOf(mcp.pid);
  const profile = /--user-data-dir=(\S+)/.exec(processes.map(({ command }) => command).join(' '))[1];
  const remains = () => [
    ...listProcesses().filter(({ pid }) => processes.some((each) => each.pid === pid)),
    ...[profile].filter(existsSync),
  ];
  /** Kills the processes that `which` picks while a click waits for its request. Gives the click's result. */
  const interrupt = (which) => {
    site.route('/reached', () => {
      for (const { pid } of descendantsOf(mcp.pid).filter(which)) process.kill(pid, 'SIGKILL');
    });
    return user.attempt('click', 'Go');
  };
  return { mcp, user, interrupt, gone: () => expect.poll(remains, { timeout: 20_000 }).toEqual([]) };
}

test('when stdin closes, the server ends its browser and removes the profile', async (context) => {
  const { mcp, gone } = await start(context);
  mcp.client.transport._process.stdin.end();
  await gone();
  await expect.poll(() => listProcesses().some(({ pid }) => pid === mcp.pid), { timeout: 20_000 }).toBe(false);
});

test('a server that is killed leaves no browser or profile', async (context) => {
  const { mcp, gone } = await start(context);
  process.kill(mcp.pid, 'SIGKILL');
  await gone();
});

test('a tab killed in the middle of a step is an error, and the next call recovers', async (context) => {
  const { user, interrupt } = await start(context);
  const result = await interrupt(({ command }) => command.includes('--type=renderer'));
  expect(result).toMatchObject({ isError: true, text: expect.stringMatching(/tab crashed.*Open the address again/) });
  expect(await user.ok('navigate', { url })).toContain('Go]');
});

test('a browser killed in the middle of a step is an error, and the next call starts another', async (context) => {
  const { user, interrupt, gone } = await start(context);
  const result = await interrupt(
    ({ command }) => /--remote-debugging-pipe/.test(command) && !command.includes('--type='),
  );
  expect(result).toMatchObject({ isError: true, text: expect.stringMatching(/browser/) });
  expect(await user.ok('navigate', { url })).toContain('Go]');
  await gone();
});

test('an endpoint with no browser behind it is named, with the next step', async ({ onTestFinished }) => {
  const mcp = await startMcp(['--cdp', site.origin]);
  onTestFinished(mcp.close);
  const { text, isError } = await mcp.call('take_snapshot');
  expect(isError).toBe(true);
  expect(text).toContain('--remote-debugging-port');
});
