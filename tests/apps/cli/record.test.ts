// `record`, `save` and `export`, and the MCP tools that save and replay.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { parseFlow } from '../../../src/flows';
import { startChromium } from '../../support/chromium';
import { startMcp } from '../../support/mcp';
import { personAt, typeInto } from '../../support/person';
import { uidIn, useShell } from '../../support/shell';
import { serve } from '../../support/site';

const shell = useShell();
const [site, chromium] = await Promise.all([serve(), startChromium()]);
const cdp = ['--cdp', chromium.endpoint];
const stored = [];
site.route('/api/names', async (request, response) => response.end(String(stored.push(await readText(request)))));
const form = site.page(`<label>Name <input id=who></label><p id=out></p>
  <button onclick="fetch('/api/names', { method: 'POST', body: who.value }).then(() => (out.textContent = 'Saved'))">Add</button>`);
beforeEach(() => void stored.splice(0));
afterAll(() => chromium.close().then(site.close));

const verbsIn = (name) => parseFlow(shell.read(name)).steps.map((step) => step.do);

test('closing the window saves the recording, which exports', async () => {
  const own = await startChromium();
  onTestFinished(() => own.close());
  const [page] = (await personAt(own.endpoint)).pages();
  const { output, ended } = shell.start([
    'record',
    form,
    '--save',
    'shown.yaml',
    '--task',
    'Add a name',
    '--cdp',
    own.endpoint,
  ]);
  await vi.waitFor(() => expect(output.err).toContain('Recording'), 50_000);
  await typeInto(page.getByLabel('Name'), 'North');
  await page.getByRole('button').click();
  await vi.waitFor(() => expect(output.err).toContain('3. click button "Add"'), 50_000);
  await page.close();
  expect(await ended).toMatchObject({ code: 0, err: expect.stringContaining('Saved 3 steps.') });
  expect(parseFlow(shell.read('shown.yaml')).steps[2]).toMatchObject({
    expect: { text: 'Saved' },
    sends: ['POST /api/names 2xx'],
  });
  const source = await shell.ok('export', 'shown.yaml', '--to', 'playwright');
  expect(source).toContain("test('Add a name'");
  expect(source).toContain("await page.getByRole('textbox', { name: 'Name', exact: true }).fill(data.name);");
});

test('save writes the steps since the last save, and loses none to a file that cannot be written', async () => {
  expect(await shell.run('save', 'a.yaml')).toMatchObject({
    code: 4,
    err: expect.stringContaining('No browser is open'),
  });
  const page = await shell.ok('open', form, ...cdp);
  await shell.ok('fill', uidIn(page, 'Name'), 'North');
  expect(await shell.run('save', 'no/a.yaml')).toMatchObject({ code: 2, err: expect.stringContaining('Cannot write') });
  await shell.ok('save', 'a.yaml');
  expect(await shell.run('save', 'b.yaml')).toMatchObject({
    code: 1,
    err: expect.stringContaining('no step has been taken'),
  });
  await shell.ok('click', uidIn(page, 'Add'));
  await shell.ok('save', 'b.yaml');
  expect([verbsIn('a.yaml'), verbsIn('b.yaml')]).toEqual([
    ['open', 'fill'],
    ['open', 'click'],
  ]);
  await shell.ok('close');
});

test('an MCP client saves and replays, inside its folder, only when the tools are enabled', async () => {
  const mcp = await startMcp([...cdp, '--enable', 'save_flow,replay_flow'], { cwd: shell.cwd });
  onTestFinished(() => mcp.close());
  await mcp.call('navigate', { url: site.page('<p>A detour') });
  await mcp.call('save_flow');
  const { text } = await mcp.call('navigate', { url: form });
  const actions = [
    { do: 'fill', uid: uidIn(text, 'Name'), value: 'North' },
    { do: 'click', uid: uidIn(text, 'Add') },
  ];
  await mcp.call('act', { actions });

  shell.write('compose.yaml', 'services: {}');
  for (const [file, code, cause] of [
    ['../out.yaml', 'forbidden', 'is outside'],
    ['run.sh', 'input', 'no name for a flow'],
    ['compose.yaml', 'input', 'is not a flow'],
  ])
    expect(await mcp.call('save_flow', { file })).toMatchObject({ code, text: expect.stringContaining(cause) });
  expect(existsSync(join(shell.cwd, '../out.yaml'))).toBe(false);

  expect((await mcp.call('save_flow', { file: 'name.yaml' })).text).toContain('Variables: name');
  expect(verbsIn('name.yaml')).toEqual(['open', 'fill', 'click']);
  expect(await mcp.call('replay_flow', { file: 'name.yaml', variables: ['name=a=b'] })).toMatchObject({
    isError: false,
  });
  expect(stored).toEqual(['North', 'a=b']);

  const plain = await startMcp(cdp);
  onTestFinished(() => plain.close());
  expect((await plain.client.listTools()).tools.filter(({ name }) => name.endsWith('_flow'))).toEqual([]);
});
