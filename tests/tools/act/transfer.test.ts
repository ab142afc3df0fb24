// The clipboard, and files that do not go through a file input.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';

const folder = mkdtempSync(join(tmpdir(), 'pagehand-files-'));
writeFileSync(join(folder, 'notes.txt'), 'Buy pads');

withBothInputs(
  (stage, real) => {
    test('gives what was copied, once, and pastes it where the page reads the clipboard', async () => {
      await stage.open(`<button onclick="navigator.clipboard.writeText('https://files.example/[k7]')">Share</button><button>Help</button>
        <p tabindex=0 role=gridcell onkeydown="event.key === 'v' && navigator.clipboard.readText().then((text) => this.after('Got ' + text))">Cell</p>
        <input id=a aria-label=Code value=QX-55><input id=b aria-label=Target><input id=key type=password aria-label=Key value=tr0ub4dor>
        <button onclick="navigator.clipboard.writeText(key.value)">Copy key</button>
        <button onclick="a.select(); document.execCommand('copy')">Copy code</button>`);
      await stage.act('selecttext', 'Code', 'QX');
      expect(await stage.act('press', undefined, 'Control+C')).toContain('<page copied>\nQX\n');
      expect(await stage.act('click', 'Help')).not.toContain('copied');
      expect(await stage.act('press', 'Cell', 'Control+V')).toContain('Got QX');
      await stage.act('press', 'Target', 'Control+V');
      expect(await stage.evaluate('b.value')).toBe('QX');
      // The browser lets a page write to the clipboard only on real input.
      const shared = await stage.act('click', 'Share');
      expect(shared).toContain(real ? '<page copied>\nhttps://files.example/\\[k7\\]\n</page>' : 'NotAllowedError');
      if (!real) return expect(shared).not.toContain('copied');
      expect(await stage.act('click', 'Copy key')).toContain('<page copied>\n••••');
      expect(await stage.act('click', 'Copy code')).toContain('<page copied>\nQX-55');
    });

    test.runIf(real)('a zone that counts how often a drag enters and leaves is left at none', async () => {
      await stage.open(`<div id=zone style="position:relative;padding:40px">Drop files here<div id=veil hidden style="position:absolute;inset:0"></div></div>
        <script>depth = 0; const count = (by) => { veil.hidden = !(depth += by) };
        zone.ondragenter = () => count(1); zone.ondragleave = () => count(-1); zone.ondragover = () => false;
        zone.ondrop = ({ dataTransfer }) => { got = dataTransfer.files[0].name; count(-1); return false }</script>`);
      await stage.act('upload', 'Drop files here', join(folder, 'notes.txt'));
      expect(await stage.evaluate('[got, depth]')).toEqual(['notes.txt', 0]);
    });

    test.runIf(real)('a drop zone that is laid over the page once a drag comes in', async () => {
      await stage.open(`<p>Drop files anywhere</p><div id=zone hidden style="position:fixed;inset:0"></div><script>
        ondragenter = () => requestAnimationFrame(() => { zone.hidden = false }); zone.ondragleave = () => { zone.hidden = true };
        zone.ondragover = () => false;
        zone.ondrop = ({ dataTransfer }) => { got = dataTransfer.files[0].name; zone.hidden = true; return false }</script>`);
      await stage.act('upload', 'Drop files anywhere', join(folder, 'notes.txt'));
      expect(await stage.evaluate('[got, zone.hidden]')).toEqual(['notes.txt', true]);
    });

    test('an editor whose paste handler reads the clipboard gets what is filled in', async () => {
      await stage.open(`<div id=note contenteditable aria-label=Note onpaste="event.preventDefault();
        navigator.clipboard.readText().then((text) => this.innerText = text)"></div>`);
      expect(await stage.act('type', 'Note', 'one\ntwo')).not.toContain('permission');
      expect(await stage.evaluate('note.innerText')).toBe('one\ntwo');
    });

    test.runIf(real)(
      "answers the system's file pickers, and saving never changes the file that was opened",
      async () => {
        await stage.open(`<button id=a>Open</button><button id=b>Save</button><button id=c>Export</button><script>
        a.onclick = async () => { [handle] = await showOpenFilePicker(); a.after(await (await handle.getFile()).text()) };
        b.onclick = async () => { const file = await handle.createWritable({ keepExistingData: true });
          await file.write({ type: 'write', position: 4, data: 'rope' }); await file.close() };
        c.onclick = async () => new Blob(['a,b']).stream().pipeTo(await (await showSaveFilePicker({ suggestedName: 'list.csv' })).createWritable())</script>`);
        await stage.act('upload', 'Open', 'notes.txt');
        await stage.act('wait', undefined, 'Buy pads');
        expect(await stage.act('click', 'Save')).toContain('Downloaded "notes.txt"');
        expect(await stage.act('click', 'Export')).toContain('Downloaded "list.csv"');
        const texts = ['notes.txt', 'notes (2).txt', 'list.csv'].map((name) =>
          readFileSync(join(folder, name), 'utf8'),
        );
        expect(texts).toEqual(['Buy pads', 'Buy rope', 'a,b']);
      },
    );

    test.runIf(real)('drops files on a zone that the document serves, and nowhere else', async () => {
      await stage.open(`<p id=zone style="padding:40px">Drop here</p><p>Small print</p><script>
        document.ondragover = ({ target }) => target !== zone;
        document.ondrop = ({ dataTransfer }) => { zone.after('Got ' + dataTransfer.files[0].name); return false }</script>`);
      expect(await stage.act('upload', 'Drop here', 'notes.txt')).toContain('Got notes.txt');
      await stage.refused('refused', 'no file chooser', 'upload', 'Small print', 'notes.txt');
    });
  },
  ['--files', folder, '--downloads', folder],
);
