// The lists, menus and panes of an application such as an IDE, which say little of what they are.
import { expect, test } from 'vitest';
import { useStage } from '../../support/stage';

const stage = useStage();
const read = async (html: string) => (await stage.open(html)).replace(/\[\d+/g, '[').split('\n').slice(1, -1);

test('every item of a list with one stop for Tab is a control, also while that one is away', async () => {
  const item = (name: string, attributes: string) =>
    `<div class=row><span class=file ${attributes}>${name}</span></div>`;
  const lines = await read(`${item('a.txt', 'id=current role=button tabindex=0')}${item('b.txt', 'tabindex=-1')}
    <p><span class=note tabindex=-1>Two files</span>`);
  expect(lines).toEqual(['[:button a.txt][:button b.txt]', 'Two files']);
  await stage.evaluate('current.remove()');
  expect(await stage.snapshot()).toContain(':button b.txt]');
});

test("a menu's dividing line is not one of its items", async () => {
  const lines = await read(`<ul id=menu><li>Cut<li role=presentation style="height:9px"><li>Paste</ul>
    <script>menu.addEventListener('click', () => {})</script>`);
  expect(lines).toEqual(['[:clickable Cut]', '[:clickable Paste]']);
});

test('what says nothing and takes no pointer is not a control, but an icon that waits for a hover is', async () => {
  const lines = await read(`<style>div { height: 9px; pointer-events: none }</style>
    <div onclick=""></div><div onclick="" title=Delete></div><div onclick="" style="pointer-events:auto"></div>`);
  expect(lines).toEqual(['[:clickable Delete]', '[:clickable]']);
});

test('a tab is named by its icon, though that takes drops', async () => {
  const lines = await read(
    '<div role=tab><a aria-label=Search ondrop="" style="display:block;height:20px"></a></div><p ondrop="">Files',
  );
  expect(lines).toEqual(['[:tab Search]', '[:dropzone]', 'Files']);
});

test('an output that listens for clicks keeps its lines', async () => {
  const lines = await read('<div onclick=""><pre>north  3\n  south  4</pre></div>');
  expect(lines.join('\n')).toContain('north  3\n  south  4');
});

test("a control's name does not repeat what its icon or its picture says", async () => {
  const lines = await read(`<p><button><i aria-label="Start a Terminal"></i>Terminal</button>
    <p><button><img alt=Python src=/image-src-alt.bicycle.svg width=64 height=64>Python</button>`);
  expect(lines[0]).toBe('[:button Start a Terminal]');
  expect(lines[1]).toMatch(/^\[:button Python\]/);
});

test('an item is not told again for its label that listens, nor a button for the group around it', async () => {
  const item = (name: string, style: string) =>
    `<div role=treeitem aria-label=${name}><div style="${style}" aria-label=/home/${name} onclick="">${name}</div></div>`;
  const lines = await read(`${item('a.txt', '')}${item('b.txt', 'width: 50px')}
    <div role=group aria-label=Problems><button>Problems</button></div>`);
  expect(lines.join('').replaceAll('* ', '')).toBe(
    '[:treeitem a.txt][:treeitem b.txt][:clickable /home/b.txt][:button Problems]',
  );
});

test('an icon tab keeps its UID when its label repeats its badge, and a numbered tab does not', async () => {
  const tab = (id: string, label: string, icon: string) =>
    `<div id=${id} role=tab aria-label="${label} 1" onclick="hits.push(id)">${icon}<b>1</b></div>`;
  await stage.open(
    `${tab('a', 'Changes', '<svg data-icon=branch width=9 height=9></svg>')}<hr>${tab('b', 'Order', '')}<script>hits = []</script>`,
  );
  const [changes, order] = [await stage.uid('Changes 1'), await stage.uid('Order 1')];
  await stage.evaluate(
    'for (const each of [a, b]) each.ariaLabel = each.ariaLabel.replace(1, each.lastChild.textContent = 2)',
  );
  await stage.act('click', changes);
  expect((await stage.attempt('click', order)).isError).toBe(true);
  expect(await stage.evaluate('hits')).toEqual(['a']);
});
