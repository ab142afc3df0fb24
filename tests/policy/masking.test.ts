import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskSecrets } from '../../src/policy/log-mask';
import { withoutMaskedPassword } from '../../src/policy/passwords';
import { Secrets } from '../../src/policy/secrets';
import { shorten } from '../../src/snapshot/format';

const NAME = '{{secret:KEY}}';

function typed(value) {
  const secrets = new Secrets({ KEY: { value, sites: ['shop.test'] } });
  secrets.fillIn(NAME, 'https://shop.test');
  return secrets;
}

describe('a secret that is checked key by key', () => {
  const value = 'Dummy x<Zq9#ké-77';
  const beginnings = [...value].map((_, at) => value.slice(0, at + 1).trim());

  test.each([
    ['a query', (text) => `https://shop.test/check?${new URLSearchParams({ q: text })}&n=5`],
    ['a path', (text) => `https://shop.test/check/${encodeURIComponent(text)}`],
    ['a JSON body', (text) => JSON.stringify({ licence: text })],
    ['a console line', (text) => `checking ${text}`],
    ['capitals', (text) => `checking ${text.toUpperCase()}`],
  ])('is in no log, by %s', (_, write) => {
    const secrets = typed(value);
    const masked = write('XX').replace('XX', NAME);
    expect(beginnings.map((text) => maskSecrets(secrets, write(text)))).toEqual(beginnings.map(() => masked));
  });

  test('is in no log as Base64', () => {
    const secrets = typed(value);
    for (const text of beginnings.slice(2))
      expect(maskSecrets(secrets, `sent ${Buffer.from(text).toString('base64')}`)).toBe(`sent ${NAME}`);
  });

  test('leaves the rest of a log, and a plain word on a page, as they are', () => {
    const line = 'https://shop.test/data/dump?do=due&page=2';
    expect(maskSecrets(typed(value), line)).toBe(line);
    expect(typed('password123').mask('Password: no match for password12')).toBe(`Password: no match for ${NAME}`);
  });
});

test('a text that was shortened inside a secret shows at most three characters of it', () => {
  const value = 'Zq9/kéy&"77-Dummy';
  const { mask } = new Secrets({ KEY: { value, sites: ['shop.test'] } });
  const forms = [value, value.toUpperCase(), encodeURIComponent(value), JSON.stringify(value).slice(1, -1)];
  const property = fc.property(fc.constantFrom(...forms), fc.integer({ min: 2, max: 50 }), (form, length) => {
    expect(mask(shorten(`Your key: ${form} is ready`, 10 + length))).not.toMatch(/Zq9(\/|%2F)/i);
  });
  fc.assert(property, { seed: 3 });
});

describe('a user and password in an address', () => {
  const { mask } = new Secrets();

  test.each([
    ['url="http://demo:Dummy4@shop.test/a"', 'url="http://••••@shop.test/a"'],
    ['https://demo:Du@mmy,4@shop.test', 'https://••••@shop.test'],
    ['wss://dummy_token@shop.test', 'wss://••••@shop.test'],
    ['"https:\\/\\/demo:Dummy4@shop.test"', '"https:\\/\\/••••@shop.test"'],
    ['?to=http%3A%2F%2Fdemo%3ADummy4%40shop.test%2F', '?to=http%3A%2F%2F••••%40shop.test%2F'],
    ['http://demo:a-very-long-dummy…', 'http://••••…'],
  ])('is masked in %s', (text, masked) => {
    expect(mask(text)).toBe(masked);
    expect(mask(masked)).toBe(masked);
  });

  test.each([
    'https://blog.test/@ann',
    'https://shop.test?to=ann@shop.test',
    'https://shop.test:8080,ann@shop.test',
    'https://shop.test|ann@shop.test',
    'http://localhost:30…',
  ])('is not seen in %s', (text) => expect(mask(text)).toBe(text));

  test('is left out when the masked address is opened', () => {
    expect(withoutMaskedPassword(mask('http://demo:Dummy4@shop.test/a'))).toBe('http://shop.test/a');
  });
});
