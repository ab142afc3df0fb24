import { expect, test, vi } from 'vitest';
import { openToolbox } from '../../../src/node/engine';
import { parseElements } from '../../../src/snapshot/format';
import { useLibrary } from '../../support/library';
import { startMcp } from '../../support/mcp';

const stage = useLibrary();

async function counter({ onTestFinished }) {
  const tools = openToolbox({ cdp: stage.chromium.endpoint });
  onTestFinished(() => tools.close());
  const { text } = await tools.call('navigate', {
    url: stage.site.page('<button onclick="clicks++">Add</button><script>clicks = 0</script>'),
  });
  return { tools, click: { do: 'click', uid: parseElements(text)[0].uid } };
}

test('a batch whose time is running out stops between actions, and says how to go on', async (context) => {
  const { tools, click } = await counter(context);
  const result = await tools.call('act', { actions: [click, click, click] }, { deadline: Date.now() + 14_000 });
  expect(result).toMatchObject({ isError: true, code: 'timeout', untried: 2, outcomes: [{ status: 'done' }] });
  expect(result.text).toMatch(/Applied 1 of 3 actions.*Send the other 2/);
  expect(await stage.evaluate('clicks')).toBe(1);
});

test('at its deadline a call says what was done, and one that waits behind it says that it did not run', async (context) => {
  const { tools, click } = await counter(context);
  let waiting = false;
  tools.listen(({ type, input }) => (waiting ||= type === 'start' && input?.do === 'wait'));
  const deadline = Date.now() + 600_000;
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const calls = [[click, { do: 'wait', value: 'Never' }, click], [click]].map((actions) =>
    tools.call('act', { actions }, { deadline }),
  );
  const expiries = timers.mock.calls.filter(([, ms]) => ms > 500_000);
  timers.mockRestore();
  await vi.waitUntil(() => waiting, 30_000);
  for (const [expire] of expiries) expire();
  const [first, second] = await Promise.all(calls);
  expect(first).toMatchObject({ isError: true, code: 'timeout', untried: 1 });
  expect(first.text).toMatch(/^Clicked .*\nThis call ran out of time in the next action/);
  expect(second.text).toMatch(/^Not run/);
  expect(await stage.evaluate('clicks')).toBe(1);
});

test('an unknown tool is a protocol error, and a long call sends progress', async ({ onTestFinished }) => {
  const mcp = await startMcp(['--cdp', stage.chromium.endpoint]);
  onTestFinished(mcp.close);
  await expect(mcp.call('fly')).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining('take_snapshot'),
  });
  const onprogress = () => void stage.evaluate('document.body.append("Told")');
  const { text } = await mcp.call('act', { actions: [{ do: 'wait', value: 'Told' }] }, { onprogress });
  expect(text).toContain('Found "Told"');
});
