import { expect, test } from 'vitest';
import { originsNamedIn, ReadingConsent } from '../../src/policy/consent';
import { useLibrary } from '../support/library';

const stage = useLibrary();

/** A user who has named the first site, and gives `answer` about any other. */
function start(answer, rules = {}) {
  const asked = [];
  const consent = new ReadingConsent((origin) => asked.push(origin) && answer);
  return { asked, ...stage.start({ rules: { consent, namedOrigins: [stage.site.origin], ...rules } }) };
}

test('a task names a site and its www, but no other subdomain, and not by an email address', () => {
  const named = originsNamedIn('Find it on Shop.example, see (https://docs.example:8443/a?b). Mail ann@post.example.');
  const hosts = ['shop.example', 'www.shop.example', 'docs.example:8443', 'www.docs.example:8443'];
  expect(new Set(named.map((origin) => new URL(origin).host))).toEqual(new Set(hosts));
});

test('a site that the user refuses is read by no address, link, frame, tab or dialog', async () => {
  const mail = stage.foreign.page('<title>Private subject</title>Private');
  const user = start(false);
  const refusal = {
    code: 'forbidden',
    text: expect.stringContaining(`does not allow reading ${stage.foreign.origin}`),
  };
  expect(await user.call('navigate', { url: mail })).toMatchObject(refusal);
  expect(stage.foreign.hits).toEqual([]);

  user.asked.length = 0;
  const url = stage.site.page(
    `<a href="${mail}">Mail</a><iframe title=Inbox width=900 height=500 src="${mail}"></iframe>`,
  );
  expect(await user.ok('navigate', { url })).toContain('open it by its uid');
  expect(user.asked).toEqual([]);
  for (const tool of ['take_snapshot', 'extract'])
    expect(await user.call(tool, { uid: await user.uid('Inbox') }), tool).toMatchObject(refusal);
  expect((await user.call('extract')).extracted.shortfalls).toMatchObject([{ kind: 'frame' }]);
  await user.refused('forbidden', 'does not allow reading', 'click', 'Mail');
  expect(await user.call('search_page', { query: 'Priv' })).toMatchObject(refusal);
  expect(await user.ok('tabs', { do: 'list' })).toContain(`a page of ${stage.foreign.origin}`);

  const alerting = stage.foreign.page('<script>alert("Private")</script>');
  await user.ok('navigate', { url: stage.site.page(`<a href="${alerting}">Alert</a>`) });
  await user.attempt('click', 'Alert');
  await user.ok('navigate', { url });
  expect(user.replies.join()).not.toContain('Private');
});

test('a site is asked about once, and one on the allow list not at all', async () => {
  const url = stage.site.page(`<iframe title=Map src="${stage.foreign.page('Streets')}"></iframe>`);
  const user = start(true);
  await user.ok('navigate', { url });
  expect(await user.ok('take_snapshot', { uid: await user.uid('Map') })).toContain('Streets');
  expect(await user.ok('navigate', { url })).toContain('Streets');
  expect(user.asked).toEqual([stage.foreign.origin]);

  const listed = start(false, { allowedSites: ['127.0.0.1', 'localhost'] });
  expect(await listed.ok('navigate', { url })).toContain('Streets');
  expect(listed.asked).toEqual([]);
});
