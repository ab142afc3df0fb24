import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSkills } from '../../src/node/settings/skills';
import { useLibrary } from '../support/library';

const stage = useLibrary([], { blank: false });
const folder = mkdtempSync(join(tmpdir(), 'pagehand-skills-'));
for (const [path, text] of Object.entries({
  'tone/SKILL.md': '\ufeff---\r\nname: tone\r\ndescription: How to word replies.\r\n---\r\nBe brief.\r\n',
  'tone/references/words.md': 'Say cycle.',
  'notes/SKILL.md':
    '---\nname: notes\ndescription: Adds notes.\nmetadata:\n  sites: 127.0.0.1\n---\nRun add with {text}.',
  'notes/scripts/add.js': 'list.append(args.text);\nreturn list.childNodes.length; // how many',
  'notes/scripts/broken.js': 'throw new Error("No list here")',
  'notes/flows/sign.yaml':
    'version: 1\nvariables:\n  who: Ann\nsteps:\n  - do: fill\n    on: { role: textbox, name: Name }\n    value: "{{who}}"\n',
  'bad/SKILL.md': 'No front matter.',
})) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}
const problems = [];
const skills = loadSkills(folder, (problem) => problems.push(problem));
const PAGE = '<input id="who" aria-label="Name"><p id="list"></p>';
const run = (file, args) => ({ call: ['run_skill', { name: 'notes', file, args }] });
const open = (url) => ({ call: ['navigate', { url }] });

/** Gives the model's requests, and the result of each call. */
async function play(moves, options) {
  const model = await stage.model([...moves, 'FAILED: Over.']);
  const { history } = await stage.start({ model: model.config, skills, ...options }).pagehand.execute('Go.');
  const steps = history.filter(({ type }) => type === 'step');
  return { requests: model.requests, results: steps.map(({ action, isError }) => ({ text: action.output, isError })) };
}

test('a malformed skill is reported and left out', () => {
  expect(skills.map(({ name }) => name)).toEqual(['notes', 'tone']);
  expect(problems).toEqual([expect.stringMatching(/bad.*name and a description/)]);
});

test('the prompt holds names and descriptions only, and load_skill brings the rest', async () => {
  const load = (file) => ({ call: ['load_skill', { name: 'tone', file }] });
  const { requests, results } = await play([load(), load('references/words.md'), load('../notes/SKILL.md')]);
  expect(requests[0].system).toContain('tone: How to word replies.');
  expect(JSON.stringify(requests[0].body)).not.toMatch(/Be brief|Say cycle|Adds notes/);
  expect(results).toMatchObject([
    { text: expect.stringMatching(/^Be brief.\n.*references\/words.md/s) },
    { text: 'Say cycle.' },
    { isError: true },
  ]);
});

test("a site's skill is offered, and runs, only there", async () => {
  const { requests, results } = await play([
    open(stage.site.page(PAGE)),
    open(stage.foreign.page(PAGE)),
    run('add', '{"text":"x"}'),
    run('sign'),
  ]);
  expect(requests.map(({ latest }) => latest.includes('notes: Adds notes.'))).toEqual([
    false,
    true,
    false,
    false,
    false,
  ]);
  const refusal = { isError: true, text: expect.stringContaining('only for 127.0.0.1') };
  expect(results.slice(2)).toEqual([refusal, refusal]);
  expect(await stage.evaluate('list.textContent + who.value')).toBe('');
});

test('a script runs in the page with its arguments as data, and a flow with its variables', async () => {
  const text = '"); window.injected = 1; // </page>';
  const { requests, results } = await play([
    open(stage.site.page(PAGE)),
    run('scripts/add.js', { text }),
    run('flows/sign.yaml', '{"who": "Bo"}'),
    run('broken'),
    { call: ['evaluate', { script: 'window.injected = 1' }] },
  ]);
  expect(results[1].text).toMatch(/^<page result>\n1\n<\/page>\n<page changes>\n\+ "\); window/);
  expect(results[2].text).toContain('Name = Bo');
  expect(results[3]).toEqual({ isError: true, text: expect.stringContaining('No list here') });
  expect(requests[0].tools).not.toContain('evaluate');
  expect(await stage.evaluate('[list.textContent, who.value, window.injected ?? 0]')).toEqual([text, 'Bo', 0]);
});

test.each([
  [{ readOnly: true }, 'read-only'],
  [{ approveSite: () => false }, 'does not allow'],
])('scripts and flows are held to the rules %o', async (rules, cause) => {
  const { results } = await play([open(stage.site.page(PAGE)), run('add', '{"text":"x"}'), run('sign')], { rules });
  const refusal = { isError: true, text: expect.stringContaining(cause) };
  expect(results.slice(1)).toEqual([refusal, refusal]);
  expect(await stage.evaluate('list.textContent + who.value')).toBe('');
});
