// `select` with a path, where an option opens more options.
import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';
import { antd, elementPlus, SHOELACE } from '../../support/libraries';

const node = (label, ...children) => ({ value: label, label, children: children.length ? children : undefined });
const PLACES = JSON.stringify([
  node('Finland', node('North', node('Oulu')), node('South', node('Turku'))),
  node('Estonia', node('North', node('Narva')), node('South', node('Tartu'), node('Valga'))),
]);
const PATHS = [
  ['Estonia', 'South', 'Valga'],
  ['Estonia', 'North', 'Narva'],
  ['Finland', 'North', 'Oulu'],
];

withBothInputs((stage, real) => {
  test.runIf(real)("antd's cascader", async () => {
    await stage.open(
      antd(`return h(antd.Cascader, { options: ${PLACES}, onChange: (path) => { window.path = path } })`),
    );
    const place = await stage.uid({ name: '', role: 'combobox' });
    await stage.refused('refused', /only opens more options.* > North/s, 'select', place, 'Finland');
    for (const path of PATHS) {
      await stage.act('select', place, path.join(' > '));
      expect(await stage.evaluate('path')).toEqual(path);
    }
  });

  test.runIf(real)("Element Plus's cascader", async () => {
    await stage.open(
      elementPlus(
        '<el-cascader v-model="path" :options="places" placeholder="Place"></el-cascader>',
        `{ path: [], places: ${PLACES} }`,
      ),
    );
    const place = await stage.uid('Place');
    await stage.refused('refused', 'Finland > North', 'select', place, 'Finland');
    expect(await stage.refused('refused', 'North > Oulu', 'select', place, 'Finland > North')).not.toContain(
      '> Estonia',
    );
    for (const path of PATHS) {
      await stage.act('select', place, path.join(' > '));
      expect(await stage.evaluate('[...state.path]')).toEqual(path);
    }
  });

  test.runIf(real)("Shoelace's submenu, which lies inside its item", async () => {
    await stage.open(`${SHOELACE}<sl-dropdown><sl-button slot=trigger>Edit</sl-button><sl-menu><sl-menu-item>Undo</sl-menu-item>
      <sl-menu-item>Find<sl-menu slot=submenu><sl-menu-item value=next>Next</sl-menu-item><sl-menu-item value=last>Last</sl-menu-item></sl-menu></sl-menu-item>
      </sl-menu></sl-dropdown><script>ran = []; addEventListener('sl-select', ({ detail }) => ran.push(detail.item.value))</script>`);
    await expect.poll(() => stage.evaluate('document.querySelector("sl-button").hasUpdated')).toBe(true);
    await stage.snapshot();
    await stage.refused('refused', 'Find > Next', 'select', 'Edit', 'Find');
    await stage.act('select', 'Edit', 'Find > Last');
    expect(await stage.evaluate('ran')).toEqual(['last']);
  });

  test("antd's submenu; a command that is given as a step is not run", async () => {
    await stage.open(
      antd(`window.ran ??= []; return h(antd.Dropdown, { trigger: ['click'], menu: { onClick: ({ key }) => ran.push(key), items: [{ key: 'copy', label: 'Copy' },
        { key: 'move', label: 'Move to', children: [{ key: 'archive', label: 'Archive' }, { key: 'spam', label: 'Spam' }] }] } }, h('button', {}, 'More'))`),
    );
    await stage.act('select', 'More', 'Move to > Spam');
    await stage.refused('refused', 'opens no more options', 'select', 'More', 'Copy > Spam');
    expect(await stage.evaluate('ran')).toEqual(['spam']);
  });

  test('a checkbox that ends in an icon is not clicked as a step', async () => {
    await stage.open(`<button onclick="menu.hidden = false">View</button><div id=menu role=menu hidden onclick="hit = 1">
      ${['Archived', 'Starred'].map((name) => `<div role=menuitemcheckbox aria-checked=false>${name} <svg width=9 height=9></svg></div>`).join('')}</div>`);
    await stage.refused('refused', 'opens no more options', 'select', 'View', 'Archived > Last week');
    expect(await stage.evaluate('window.hit')).toBeFalsy();
  });
});
