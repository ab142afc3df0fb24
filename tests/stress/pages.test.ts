// Pages past the limits in docs/limits.md get a partial answer or a refusal, and the server goes on.
import { afterEach, expect, test } from 'vitest';
import { useStage } from '../support/stage';

const stage = useStage();
const grow = async (script) => {
  await stage.open('<p>Start</p>');
  await stage.evaluate(`${script}; document.body.offsetHeight`);
};
afterEach(async () => expect(await stage.open('<p>Still working</p>')).toContain('Still working'));

test('a page that spins for ever', async () => {
  await stage.open('<button onclick="for (;;);">Spin</button>');
  await stage.refused('timeout', /not known whether.*did not respond within \d+ s/, 'click', 'Spin');
  expect((await stage.call('take_snapshot')).text).toMatch(/did not respond/);
});

test('a page that spins while it loads', async () => {
  const { text } = await stage.call('navigate', { url: stage.site.page('<script>for (;;);</script>') });
  expect(text).toMatch(/did not respond within \d+ s/);
});

test('10,000 levels of nesting', async () => {
  // Chromium's own layout overflows its stack at this depth, so the elements have no boxes.
  await grow(
    `let at = document.body; for (let n = 0; n < 1e4; n++) { at = at.appendChild(document.createElement('div')); at.style.display = n > 700 ? 'none' : 'block' }`,
  );
  expect(await stage.ok('take_snapshot')).toMatch(/Start.*nests more than 400 levels/s);
});

test('200 frames', async () => {
  const frames = Array.from({ length: 200 }, (_, n) => `<iframe srcdoc="Inside ${n}."></iframe>`);
  await stage.open(frames.join(''));
  const page = await stage.snapshot();
  expect(page).toContain('Inside 0.');
  const [, uid] = [...page.matchAll(/\[(\d+):frame\] \(not read: over 60 frames/g)].at(-1);
  expect(await stage.snapshot({ uid: Number(uid) })).toContain('Inside 199.');
});

test('a 50 MB text node', async () => {
  await grow(
    `const box = document.body.appendChild(document.createElement('div')); box.style.contentVisibility = 'auto'; box.style.marginTop = '9000px'; box.append('word '.repeat(1e7))`,
  );
  expect(await stage.ok('take_snapshot')).toMatch(/Start.*longer than 1000000 characters/s);
  expect(await stage.ok('search_page', { query: 'word word' })).toContain('word word');
});

test('a million elements', async () => {
  await grow(
    `document.body.insertAdjacentHTML('beforeend', ('<div style="content-visibility:auto;height:999px">' + '<i>x</i> '.repeat(999) + '</div>').repeat(1000))`,
  );
  expect(await stage.ok('take_snapshot')).toMatch(/Start.*Not shown, of over/s);
  expect(await stage.ok('search_page', { query: 'Start' })).toMatch(/Start.*more than 250000 elements/s);
});

test('a regex that backtracks', async () => {
  await stage.open(`<p>${'a'.repeat(20_000)}!</p>`);
  expect(await stage.ok('search_page', { query: '/(a+)+$/' })).toMatch(/^No match|^Nothing/);
  expect((await stage.call('search_page', { query: '/(a*)*\\1b/' })).isError).toBe(true);
});

test('the limit on listeners is named', async () => {
  const page = await stage.open(`<script>for (let n = 0; n < 5001; n++)
    document.documentElement.appendChild(document.createElement('i')).addEventListener('click', () => {})</script>`);
  expect(page).toContain('over 5000 elements have a listener');
});
