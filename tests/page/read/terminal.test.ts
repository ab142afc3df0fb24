import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';
import { XTERM } from '../../support/libraries';

// As with xterm.js's canvas and WebGL renderers, none of the text is in the document, and nothing leads to the object.
const page = (script: string) => `${XTERM}<div id=box></div><script>{
  const terminal = new Terminal({ rows: 4, cols: 20 }); terminal.open(box);
  box.querySelector('.xterm-rows').replaceWith(document.createElement('canvas'));
  terminal.registerLinkProvider({ provideLinks() { window.disturbed = true } });
  terminal.onSelectionChange(() => { window.disturbed = true });
  ${script} }</script>`;

withBothInputs((stage) => {
  test('reads a terminal that is drawn on a canvas, with what has scrolled away and its long lines whole', async () => {
    const text = 'first\n  a line that is longer than the terminal is wide\n3\n4\n5\n$';
    await stage.open(page(`terminal.write(${JSON.stringify(text.replaceAll('\n', '\r\n'))})`));
    await stage.act('wait', undefined, 'is wide');
    const snapshot = await stage.snapshot();
    expect(snapshot).toContain(`Terminal input]\n${text}`);
    expect(snapshot).not.toContain('canvas');
    expect(await stage.ok('search_page', { query: 'longer than the terminal' })).toContain('is wide');
    expect(await stage.ok('extract', { uid: await stage.uid('Terminal') })).toContain(text);
    expect(await stage.evaluate('[window.disturbed ?? false, String([].entries)]')).toEqual([
      false,
      expect.stringContaining('native code'),
    ]);
  });

  test('gives what was typed once: not as a canvas drawn anew, nor as what is left in the input', async () => {
    await stage.open(
      page(`terminal.write('$ '); terminal.element.append(document.createElement('canvas'));
        terminal.onData((keys) => {
          terminal.write(keys); terminal.textarea.value = 'left over';
          for (const canvas of box.querySelectorAll('canvas')) canvas.getContext('2d').fillRect(9, 9, 60, 60);
        })`),
    );
    const reply = await stage.act('fill', 'Terminal', 'ls');
    expect(reply).toContain('+ $ ls');
    expect(reply).not.toContain('drawn anew');
    expect(await stage.snapshot()).not.toContain('left over');
  });

  test('says that a command goes on until the prompt is back', async () => {
    await stage.open(
      page(String.raw`terminal.write('$ '); terminal.onData((keys) => terminal.write(keys.replace('\r', '\r\nbuilding\r\n')));
        window.finish = () => terminal.write('built\r\n$ ')`),
    );
    const reply = await stage.act('fill', 'Terminal', 'make\n');
    expect(reply).toContain('+ $ make\n+ building');
    expect(reply).toContain("still loading: the terminal's command");
    await stage.evaluate('finish()');
    expect(await stage.act('wait')).toMatch(/at rest[\s\S]*\+ built/);
  });
});
