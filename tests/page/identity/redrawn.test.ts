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

test("a toolbar's buttons keep their UIDs when it draws them anew, but not in a new toolbar or for another record", async () => {
  const page = await stage.open(`<article><h2 id=order>Order 12</h2><p>Open</p><div id=box></div></article><script>
    const draw = () => box.firstChild.innerHTML = '<li><button aria-label=Print></button><li><button aria-label=Delete></button>';
    const build = () => { box.innerHTML = '<ul role=toolbar></ul>'; draw() }; build()</script>`);
  const after = async (script) => {
    await stage.evaluate(script);
    return uids(await stage.snapshot(), 'button');
  };
  const first = uids(page, 'button');
  expect(await after('draw()')).toEqual(first);
  const rebuilt = await after('build()');
  const other = await after("order.textContent = 'Order 13'; draw()");
  expect(new Set([...first, ...rebuilt, ...other]).size).toBe(6);
});

test('wordless items keep their UIDs while the pane around them comes to look like a card, and stops', async () => {
  const page =
    await stage.open(`<div class=pane><h2>Search</h2><p>No results</p><ul><li><button aria-label=Clear></button></ul></div>
    <div id=beside><h2>Files</h2></div>`);
  for (const name of ['pane', '']) {
    await stage.evaluate(`beside.className = '${name}'`);
    expect(uids(await stage.snapshot(), 'button')).toEqual(uids(page, 'button'));
  }
});

test('a wordless item is refused once its card has been emptied and shows another record', async () => {
  const page = await stage.open(
    '<article><h2 id=title>Order 12</h2><p id=state>Open</p><ul><li><button aria-label=Delete></button></ul></article>',
  );
  await stage.evaluate("title.textContent = state.textContent = ''");
  await stage.snapshot();
  await stage.evaluate("title.textContent = 'Order 13'; state.textContent = 'Open'");
  expect(await stage.attempt('click', uids(page, 'button')[0])).toMatchObject({ isError: true });
});

test("a cell's editor keeps its UID when the box around it gains a look-alike, and when the cell gains its first words", async () => {
  const page = await stage.open(`<article><h2>Notes</h2><p>Python</p><ul><li>
    <div class=part><div contenteditable=true>6 * 7</div></div></ul></article>`);
  for (const html of ['<div class=part><div></div></div>', '<p>Result</p><p>42</p>']) {
    await stage.evaluate(`document.querySelector('li').insertAdjacentHTML('beforeend', '${html}')`);
    expect(uids(await stage.snapshot(), 'textbox')).toEqual(uids(page, 'textbox'));
  }
});

test('tabs keep their UIDs when the count on one changes', async () => {
  const page = await stage.open(`<div class=side><ul role=tablist><li role=tab aria-label=Files></li>
    <li role=tab aria-label=Changes><b id=count>1</b></ul></div><div class=side><ul></ul></div>`);
  await stage.evaluate("count.textContent = ''");
  expect(uids(await stage.snapshot(), 'tab')).toEqual(uids(page, 'tab'));
});
