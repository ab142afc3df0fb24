// Editors and fields that do something of their own with what is written.
import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';
import { antd } from '../../support/libraries';

withBothInputs((stage, real) => {
  test('a block that is split around the lines that replace a passage', async () => {
    await stage.open(`<div id=blocks><p contenteditable aria-label=Block>Sow peas in May.</p></div><script>blocks.onpaste = ({ clipboardData, target }) => {
      const block = target.closest('p'), [start, end] = block.textContent.split(getSelection()), lines = clipboardData.getData('text').split('\\n');
      block.textContent = start;
      block.after(...[...(window.lossy ? lines.slice(1) : lines), end].map((textContent) => Object.assign(block.cloneNode(), { textContent })));
      return false }</script>`);
    const block = await stage.uid('Block');
    expect(await stage.act('fill', block, 'beans\nand kale', { find: 'peas' })).toContain('split it at the passage');
    expect(await stage.evaluate('[...blocks.children].map((each) => each.textContent.trim())')).toEqual([
      'Sow',
      'beans',
      'and kale',
      'in May.',
    ]);
    await stage.evaluate('lossy = true');
    await stage.refused('refused', 'holds', 'fill', block, 'one\ntwo', { find: 'ow' });
  });

  test('marks that become formatting are taken, and marks that are only dropped are not', async () => {
    const editor = (name, tag) =>
      `<p contenteditable aria-label=${name} oninput="innerHTML = innerHTML.replace(/[*]{2}(.+)[*]{2}/, '${tag}$1')">x</p>`;
    await stage.open(editor('Rich', '<b>') + editor('Plain', ''));
    expect(await stage.act('fill', 'Rich', 'Keep **dry**')).toContain('took its marks for formatting');
    await stage.refused('refused', 'holds "Keep dry"', 'fill', 'Plain', 'Keep **dry**');
  });

  test('parts of a text that became tags are taken, and parts that a complaint quotes are not', async () => {
    const field = (name, html) =>
      `<div><p></p><input aria-label=${name} oninput="const part = value.split(',')[0]; if (part === value) return;
        previousSibling.innerHTML += value.split(',').filter(Boolean).map((part) => \`${html}\`.replace('@', part)).join(''); value = ''"></div>`;
    await stage.open(
      field('Trees', `<span style='background:#ddd'>@<button>Remove</button></span>`) +
        field('Vines', `<div>#@<span style='cursor:pointer'>cancel</span></div>`) +
        field('Shrubs', '<b>@</b> is not known. ') +
        field('Herbs', '<div>No match for @</div>'),
    );
    expect(await stage.act('fill', 'Trees', 'oak,elm,')).toContain('separate items');
    expect(await stage.act('fill', 'Vines', 'ivy,hop,')).toContain('separate items');
    await stage.refused('refused', 'holds', 'fill', 'Shrubs', 'box,yew,');
    await stage.refused('refused', 'holds', 'fill', 'Herbs', 'dill,sage,');
  });

  test.runIf(real)("antd's field that makes a tag at each comma", async () => {
    await stage.open(
      antd(
        "return h(antd.Select, { mode: 'tags', tokenSeparators: [','], style: { width: 400 }, onChange: (tags) => { window.tags = tags } })",
      ),
    );
    expect(await stage.act('fill', { name: '', role: 'combobox' }, 'oak,elm,ash')).toContain('but for "ash"');
    expect(await stage.evaluate('tags')).toEqual(['oak', 'elm']);
  });
});
