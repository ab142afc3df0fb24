import { afterAll, expect, test } from 'vitest';
import { parseFlow, Recorder, replay, stringifyFlow } from '../../src/flows';
import { openToolbox } from '../../src/node/engine';
import { LOOPBACK_ONLY } from '../support/chromium';
import { serve } from '../support/site';
import { userOf } from '../support/user';

const site = await serve();
const tools = openToolbox({ browserArgs: LOOPBACK_ONLY });
afterAll(() => tools.close().then(site.close));

test('held keys, a held button, a path and a selection are recorded and replayed', async () => {
  const user = userOf(tools);
  const url =
    site.page(`<button id=b>Row</button><canvas id=pad aria-label=Pad></canvas><input id=a aria-label=Note value="one two"><p id=out></p>
    <script>b.onpointerdown = (down) => { b.onpointerup = (up) => up.timeStamp - down.timeStamp > 300 && out.append(down.shiftKey ? 'Range held. ' : 'Held. ') };
    pad.onpointerup = ({ offsetX }) => out.append(offsetX > 190 ? 'Signed.' : 'Dot.')</script>`);
  const recorder = new Recorder(tools);
  await user.ok('navigate', { url });
  await user.act('click', 'Row', undefined, { modifiers: 'Shift', hold: 400 });
  await user.act('drag', 'Pad', undefined, {
    path: [
      [10, 10],
      [200, 90],
    ],
  });
  await user.act('selecttext', 'Note', 'two');
  recorder.stop();
  await user.ok('navigate', { url: 'about:blank' });

  const { success, message } = await replay(tools, parseFlow(stringifyFlow(recorder.flow())));
  expect(success, message).toBe(true);
  const tab = await tools.session.tab();
  expect(await tab.evaluate('[out.textContent, a.selectionStart]')).toEqual(['Range held. Signed.', 4]);
});

test('a step in a frame says so, for an exported test to look there', async () => {
  const user = userOf(tools);
  const url = site.page(`<iframe src="${site.page('<button>Book</button>')}"></iframe><button>Pay</button>`);
  const recorder = new Recorder(tools);
  await user.ok('navigate', { url });
  await user.act('click', 'Book');
  await user.act('click', 'Pay');
  recorder.stop();

  expect(recorder.flow().steps.map(({ frame }) => frame)).toEqual([undefined, true, undefined]);
});
