import { expect, test } from 'vitest';
import { parseElements } from '../../../src/snapshot/format';
import { useStage } from '../../support/stage';

const stage = useStage();
const uids = (text, role) => parseElements(text).flatMap((element) => (element.role === role ? element.uid : []));

test("a notebook's cells keep their UIDs when they run or are edited", async () => {
  const cell = (editor) => `<div class=cell><span>[ ]:</span>${editor}<button>Run</button><pre></pre></div>`;
  const page = await stage.open(
    ['<textarea>2 + 3</textarea>', '<div contenteditable><b>6</b> * 7</div>', '<div contenteditable></div>']
      .map(cell)
      .join(''),
  );
  for (const run of [1, 2]) {
    await stage.evaluate(`document.querySelectorAll('.cell').forEach(({ children: [prompt, editor, , output] }, n) => {
      prompt.textContent = '[' + (3 * ${run} + n) + ']:';
      if (n < 2) output.textContent = 'Result ' + n + ${run};
      else editor.textContent = 'draft ${run}';
    })`);
    const now = await stage.snapshot();
    for (const role of ['textbox', 'button']) expect(uids(now, role)).toEqual(uids(page, role));
  }
});

test("a calendar's arrows keep their UIDs when it is drawn anew, and its days and other buttons do not", async () => {
  const page = await stage.open(`<div id=box></div><script>
    function draw(month) {
      box.innerHTML = '<div><button class=cal-prev onclick="draw(' + (month - 1) + ')">Zurück</button> Month ' + month + ' <button>›</button></div><p><button>Book</button>';
    }
    draw(6)</script>`);
  const [back, on, book] = uids(page, 'button');
  const { text } = await stage.call('act', { actions: [back, back].map((uid) => ({ do: 'click', uid })) });
  expect(text).toContain('Month 4');
  const now = uids(await stage.snapshot(), 'button');
  expect(now.slice(0, 2)).toEqual([back, on]);
  expect(now[2]).not.toBe(book);
});
