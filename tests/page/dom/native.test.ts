import { describe, expect, test } from 'vitest';
import { useVisitor } from '../../support/in-page';
import { useStage } from '../../support/stage';

const bare = (text) => text.replace(/\[\d+/g, '[').replace(/^<page .*\n/, '');

const FORMS = [1, 2]
  .map(
    (n) => `<form class=card aria-label="Form ${n}" onsubmit="log.push('sent'); return false">Text ${n}
    <label>Name ${n} <input oninput="log[0] = this.value"></label><select aria-label="Size ${n}"><option>S<option>M</select>
    <input type=checkbox> Agree ${n}<p><button>Send ${n}</button><table><tr><th>A<th>B<tr><td>1<td>2</table></form>`,
  )
  .join('');

/** Gives each form a field, and the document a picture, for the name of each property that they have. */
const SHADOW = `{
  const namesOf = (node) => { const names = []; for (const name in node) if (isNaN(name)) names.push(name); return names; };
  const { forms, body } = document;
  const make = document.createElement.bind(document);
  for (const form of [...forms]) form.append(...namesOf(form).map((name) => Object.assign(make('input'), { type: 'hidden', name })));
  body.append(...namesOf(document).map((name) => Object.assign(make('img'), { hidden: true, name })));
}`;

/** The replies to a user's work on the page, and what the page saw of it. */
async function work(open, user, evaluate, shadowed) {
  await open(`<title>Club</title>${FORMS}<script>log = ['']</script>`);
  if (shadowed) await evaluate(SHADOW);
  const replies = [await user.snapshot(), await user.ok('search_page', { query: 'Text 2' })];
  replies.push(await user.act('fill', 'Name 1', 'Kai'), await user.act('select', 'Size 1', 'M'));
  replies.push(await user.act('check', 'Agree 1'), await user.act('click', 'Send 1'));
  replies.push(await user.act('press', 'Name 1', 'Enter'), await user.act('press', 'Name 1', 'Tab'));
  replies.push(await user.act('hover', 'Form 2'), await user.act('click', 'Form 2'));
  return [...replies.map((reply) => bare(reply).replace(/url=".*?"/, '')), await evaluate('log')];
}

describe('under a debugger', () => {
  const stage = useStage();

  test('no name that a page gives an element changes what is read or done', async () => {
    const plain = await work(stage.open, stage, stage.evaluate, false);
    expect(plain.at(-1)).toEqual(['Kai', 'sent', 'sent']);
    const article = await stage.ok('extract', { format: 'markdown' });
    expect(await work(stage.open, stage, stage.evaluate, true)).toEqual(plain);
    expect(bare(await stage.ok('extract', { format: 'markdown' })).replace(/url=".*?"/, '')).toBe(
      bare(article).replace(/url=".*?"/, ''),
    );
  });

  test("a removed frame's React root leaves the page readable", async () => {
    await stage.open(`<iframe srcdoc="<div id=root>Preview</div><script>root.addEventListener('encrypted', () => {})</script>"></iframe>
      <button onclick="window.kept = frames[0].root; this.previousElementSibling.remove()">Close</button>`);
    expect(await stage.act('click', 'Close')).toContain('- Preview');
  });
});

describe('as a script tag', () => {
  const stage = useVisitor();

  test('no name that a page gives an element changes what is read or done', async () => {
    const plain = await work(stage.open, stage.tools, stage.evaluate, false);
    expect(await work(stage.open, stage.tools, stage.evaluate, true)).toEqual(plain);
  });

  test('an element that cannot be read costs only itself, and is named', async () => {
    await stage.open(`<p>Before</p><odd-one>Lost</odd-one><button>After</button><script>
      customElements.define('odd-one', class extends HTMLElement { getAttributeNames() { throw new Error('no') } })</script>`);
    expect(bare(await stage.tools.snapshot())).toMatch(
      /Before\n\(not read: <odd-one>\) \[:button After\].*<odd-one> could not be read/s,
    );
  });
});
