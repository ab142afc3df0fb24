// Whole tasks in Debian's PHP applications, done through the MCP server and checked in their databases.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { parseElements } from '../../src/snapshot/format';
import { ROOT } from '../support/site';
import { useStage } from '../support/stage';
import { LOGIN } from './support/lamp';
import { startPhpMyAdmin } from './support/phpmyadmin';
import { tasksOn } from './support/task';
import { startWordPress } from './support/wordpress';

const IMAGES = join(ROOT, 'tests/fixtures/images');
const stage = useStage(['--files', IMAGES]);
const task = tasksOn(stage);

/** Does one action, and waits for as long as the replies say that the page is loading. Gives them all. */
async function step(action: object): Promise<string> {
  const replies: string[] = [await stage.ok('act', { actions: [action] })];
  while (replies.at(-1)?.includes('still loading')) replies.push(await stage.ok('act', { actions: [{ do: 'wait' }] }));
  return replies.join('\n');
}

/** The element last shown under this very name, where longer names begin with it. */
function named(name: string, role: string): number | undefined {
  return parseElements(stage.replies.join('\n')).findLast((each) => each.name === name && each.role === role)?.uid;
}

function useSite(start: typeof startWordPress) {
  const site = {} as Awaited<ReturnType<typeof start>>;
  beforeAll(async () => void Object.assign(site, await start()));
  afterAll(async () => {
    // An editor with unsaved changes would hold up the next task.
    if ((await stage.call('navigate', { url: 'about:blank' })).isError) await stage.attempt('accept');
    await site.stop?.();
  });
  return site;
}

describe('WordPress', () => {
  const site = useSite(startWordPress);

  task('publish paragraphs, a bold word and a picture from the block inserter', async ({ uid, open, fill, click }) => {
    await open(`${site.url}/wp-admin/post-new.php`);
    await step(fill('Username', LOGIN.name));
    await step(fill('Password', LOGIN.password));
    await step(click('Log In'));
    await step(click('Close dialog'));
    await step(fill('Add title', 'Spring plan'));
    await step(click('Add default block'));
    const typed = await step({ do: 'type', value: 'Sow the beans.\nWater them.\nPick in July.' });
    const paragraph = parseElements(typed).find(({ value }) => value === 'Sow the beans.')?.uid;

    await step(click('Toggle block inserter'));
    const found = await step({ do: 'fill', uid: uid('Search for blocks', 'searchbox'), value: 'image' });
    // Patterns are previewed in frames, which go while they are being watched.
    if (!found.includes(':frame ')) await step({ do: 'wait', value: 'Editor canvas' });
    await step({ do: 'click', uid: named('Image', 'option') });
    await step({ do: 'upload', uid: uid('Upload', 'button'), value: join(IMAGES, 'code.png') });
    await step({ do: 'selecttext', uid: paragraph, value: 'beans' });
    expect(await step({ do: 'press', value: 'Control+B' })).toContain('bold: "beans"');
    await step({ do: 'click', uid: named('Publish', 'button') });
    // The panel that has opened has a button of the same name.
    await step({ do: 'click', uid: named('Publish', 'button') });

    const post = site.sql(
      `select post_content from wp.wp_posts where post_title = 'Spring plan' and post_status = 'publish'`,
    );
    expect(post.match(/<p>.*<\/p>/g)).toEqual([
      '<p>Sow the <strong>beans</strong>.</p>',
      '<p>Water them.</p>',
      '<p>Pick in July.</p>',
    ]);
    expect(post).toMatch(/<img src="http[^"]*\/code\.png"/);
  });
});

describe('phpMyAdmin', () => {
  const site = useSite(startPhpMyAdmin);

  task('edit a cell in the grid, and read the result of a query', async ({ uid, open, fill, click }) => {
    await open(`${site.url}/index.php?route=/sql&db=shop&table=products`);
    await step(fill('Username', LOGIN.name));
    await step(fill('Password', LOGIN.password));
    await step(click('Log in'));
    await step({ do: 'fill', uid: uid('13.50'), value: '14.25' });
    expect(site.sql('select price from shop.products where id = 3')).toBe('14.25');

    await step({ do: 'click', uid: named('SQL', 'link') });
    const query = 'select length(name) as letters, sum(price) as total from shop.products group by 1';
    await step({ do: 'fill', uid: named('', 'textbox'), value: query });
    await step(click('Go'));
    const rows = await stage.ok('extract', { format: 'csv' });
    expect(rows).toContain(`>\nletters,total\n${site.sql(query).replaceAll('\t', ',')}\n`);
  });
});
