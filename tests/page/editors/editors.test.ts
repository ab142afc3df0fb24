// A test whose title starts with the name of a case does the same thing another way.
import { describe, expect, test } from 'vitest';
import { unescapeText } from '../../../src/snapshot/format';
import { CODE_EDITORS, proseMirror, QUILL } from '../../support/libraries';
import { useStage } from '../../support/stage';

const stage = useStage();
const EDITOR = { name: '', role: 'textbox' };
const OLD = Array.from({ length: 150 }, (_, n) => `def step_${n}(rows):\n    return rows[${n}]`).join('\n');
const NEW = 'def main(names):\n    if names:\n\t\tprint("hi", {"a": [1, (2)]})  \n\n    return "终"\n';

describe.each(Object.entries(CODE_EDITORS))('%s', (_, page) => {
  const open = async () => {
    await stage.open(page(OLD));
    await stage.act('wait', undefined, 'step_0');
  };

  test('monaco-read: the whole text, with no global', async () => {
    await open();
    expect(unescapeText(await stage.snapshot())).toContain(OLD);
  });

  test('monaco-write: one passage that is scrolled away, then all, then nothing', async () => {
    await open();
    await stage.refused('refused', '150 times', 'fill', EDITOR, 'x', { find: 'return rows' });
    await stage.act('fill', EDITOR, 'None', { find: 'rows\\[140\\]' });
    expect(await stage.evaluate('text()')).toBe(OLD.replace('rows[140]', 'None'));
    await stage.act('fill', EDITOR, NEW);
    expect(await stage.evaluate('text()')).toBe(NEW);
    await stage.act('fill', EDITOR, '');
    expect(await stage.evaluate('text()')).toBe('');
  });

  test('types after what was filled', async () => {
    await open();
    await stage.act('fill', EDITOR, 'one = 1');
    await stage.act('type', EDITOR, ' + 2');
    expect(await stage.evaluate('text()')).toBe('one = 1 + 2');
  });
});

test('types after what was filled into a Monaco that the page exposes', async () => {
  await stage.open(CODE_EDITORS.Monaco('alpha').replace('delete window.monaco', ''));
  await stage.act('wait', undefined, 'alpha');
  await stage.act('fill', EDITOR, 'one = 1');
  await stage.act('type', EDITOR, ' + 2');
  expect(await stage.evaluate('text()')).toBe('one = 1 + 2');
});

test("shows Monaco's find box, and keeps what is written there out of the text", async () => {
  await stage.open(CODE_EDITORS.Monaco('alpha\nbeta'));
  await stage.act('wait', undefined, 'alpha');
  const editor = await stage.uid(EDITOR);
  expect(await stage.act('press', editor, 'Control+f')).toContain('textbox Find');
  const find = await stage.uid({ name: 'Find', role: 'textbox' });
  expect(await stage.act('fill', find, 'beta')).toContain('1 of 1');
  await stage.act('type', editor, '!');
  expect(await stage.evaluate('text()')).toBe('alpha\nbeta!');
  await stage.act('press', find, 'Escape');
  expect(await stage.act('selecttext', editor, 'beta')).toContain('beta');
  expect(await stage.snapshot()).not.toContain('Find');
  await stage.attempt('fill', find, 'gamma');
  expect(await stage.evaluate('text()')).toBe('alpha\nbeta!');
});

test("fills a field in a panel of CodeMirror's", async () => {
  await stage.open(CODE_EDITORS['CodeMirror 6']('alpha'));
  await stage.act('wait', undefined, 'alpha');
  await stage.evaluate(
    `document.querySelector('.cm-editor').insertAdjacentHTML('beforeend', '<form><label>Go to line <input id=line></label></form>')`,
  );
  await stage.act('fill', 'Go to line', '12');
  expect(await stage.evaluate('[line.value, text()]')).toEqual(['12', 'alpha']);
});

test('types into the editor that takes the place of a placeholder', async () => {
  await stage.open(`<input id=other aria-label=Other autofocus><div role=button tabindex=0
    onfocus="this.replaceWith(window.box = document.createElement('textarea')); box.focus()">Write a note</div>`);
  await stage.act('type', 'Write a note', 'Hello');
  expect(await stage.evaluate('[box.value, other.value]')).toEqual(['Hello', '']);
});

test("fills a code editor through the cell around it, and does not tell of the editor's own canvas", async () => {
  await stage.open(`<div role=group aria-label=Cell>${CODE_EDITORS.Monaco(OLD)}</div>`);
  await stage.act('wait', undefined, 'step_0');
  expect(await stage.act('fill', 'Cell', NEW)).not.toContain('drawn anew');
  expect(await stage.evaluate('text()')).toBe(NEW);
});

test("quill-replace: ProseMirror's document model", async () => {
  await stage.open(proseMirror('<h1>Old</h1><p>Dear <b>all</b>,</p><p>Goodbye</p>'));
  await stage.act('fill', 'Letter', 'Hello\n1. not a list\nBye');
  expect(await stage.evaluate('paragraphs()')).toEqual(['Hello', '1. not a list', 'Bye']);
});

test('changes one passage of a rich editor and keeps the formatting around it', async () => {
  await stage.open(
    `${QUILL}<div id=box><p>Meet on <b>Monday</b> at noon</p></div><script>quill = new Quill(box)</script>`,
  );
  await stage.act('fill', EDITOR, 'nine', { find: 'noon' });
  expect(await stage.evaluate('quill.root.innerHTML')).toBe('<p>Meet on <strong>Monday</strong> at nine</p>');
});

test('fills an editor that is a frame in design mode', async () => {
  await stage.open(`<iframe id=f srcdoc="<p>Old</p>" onload="contentDocument.designMode = 'on'"></iframe>`);
  await stage.act('fill', EDITOR, 'One\nTwo');
  expect(await stage.evaluate('f.contentDocument.body.innerText')).toMatch(/^One\n+Two\s*$/);
});
