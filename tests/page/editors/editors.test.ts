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
