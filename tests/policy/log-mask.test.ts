import { expect, test } from 'vitest';
import { LogMask } from '../../src/policy/log-mask';
import { Secrets } from '../../src/policy/secrets';

const { text } = new LogMask(new Secrets(), []);

test.each([
  '{"user": {"newPassword": "a\\"s3cr3t"}}',
  '{"variables": "{\\"password\\":\\"s3cr3t\\"}"}',
  '{apiKey: "s3cr3t", page: 2}',
  'user=ann&user%5Bpassword%5D=s3cr3t',
  'Signing in with password=s3cr3t',
  'https://ann:s3cr3t@shop.example/#access_token=s3cr3t',
  'Sent Bearer s3cr3t-of-the-day',
])('masks %s', (logged) => {
  expect(text(logged)).not.toContain('s3cr3t');
});

test('leaves what only sounds like a credential', () => {
  const logged = '{"author": "Ann", "code": "SOLD_OUT", "key": "row-4", "passengers": 2, "shipping": "Basic delivery"}';
  expect(text(logged)).toBe(logged);
});

test('takes time in proportion to a hostile text', () => {
  for (const piece of ['a:"', 'a:\\"', "a:'", '&a', 'name="', 'eyJaaaaa', 'Bearer '])
    expect(text(piece.repeat(50_000)).length).toBeGreaterThan(0);
});
