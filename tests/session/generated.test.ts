// A slice of the pages that `npm run bench:truth` tries a thousand of.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { falsehoodOn, samplePages, servePages } from '../../scripts/bench/generated-pages.mjs';
import { useVisitor } from '../support/in-page';
import { useLibrary } from '../support/library';

let site;
beforeAll(async () => {
  site = await servePages();
});
afterAll(() => site.close());

const named = (pages) => pages.map((page) => [`${page.trigger}, ${page.hops.join(' → ')} → ${page.outcome}`, page]);

/** Each of these has had a false statement. */
const HARD = [
  {
    trigger: 'key',
    wrapper: 'reporter',
    noise: [],
    hops: [
      ['timer', 700],
      ['interval', 400],
      ['interval', 150],
      ['interval', 700],
    ],
    outcome: 'failure',
  },
  {
    trigger: 'key',
    wrapper: 'reporter',
    noise: [],
    hops: [
      ['scheduler', 30],
      ['timer', 150],
    ],
    outcome: 'text',
  },
  {
    trigger: 'click',
    wrapper: 'none',
    noise: [],
    hops: [
      ['events', 30],
      ['reader', 150],
    ],
    outcome: 'text',
  },
];

describe('with a debugger', () => {
  const stage = useLibrary();
  test.each(named([...samplePages(7, 10), ...HARD]))('%s', async (_, page) => {
    const { pagehand } = stage.start();
    expect((await pagehand.call('navigate', { url: site.addressOf(page) })).pending).toBeUndefined();
    expect(await falsehoodOn(page, pagehand)).toBeUndefined();
  });
});

describe('in a script tag', () => {
  const stage = useVisitor();
  // It cannot see into another site's frame, nor a script being fetched.
  test.each(named(samplePages(8, 5, ['frame', 'script'])))('%s', async (_, page) => {
    await stage.go(
      site.addressOf(
        page,
        `<script src=/pagehand.js></script><script>agent = new Pagehand({ panel: false }); agent.call('take_snapshot')</script>`,
      ),
    );
    expect(await falsehoodOn(page, stage)).toBeUndefined();
  });
});
