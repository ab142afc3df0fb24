import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsPart, meansTheSame } from '../../../src/tools/act/meaning';
import { inHintedForm } from '../../../src/utils/dates';

const holds = (...property) => fc.assert(fc.property(...property), { seed: 2031, numRuns: 400 });
const language = fc.constantFrom('en-US', 'en-GB', 'en-IN', 'de', 'de-CH', 'fr', 'es', 'ru', 'pl', 'ja', 'zh');
const cents = fc.integer({ min: -99_999_999, max: 99_999_999 });
const money = fc.constantFrom({}, { style: 'currency', currency: 'EUR' }, { style: 'currency', currency: 'USD' });
const day = fc.integer({ min: 0, max: 20_000 }).map((n) => new Date(Date.UTC(2001, 0, 1 + n)));
const iso = (date) => date.toISOString().slice(0, 10);

test('an amount is itself in the dress of any language, and no other amount is', () => {
  holds(cents, cents, fc.constantFrom(10, 100, 1000, -1), language, money, (ours, other, factor, language, options) => {
    const same = (shown) =>
      meansTheSame(
        String(ours / 100),
        (shown / 100).toLocaleString(language, { ...options, minimumFractionDigits: 2 }),
        { language },
      );
    expect(same(ours)).toBe(true);
    for (const wrong of [other, ours * factor]) expect(same(wrong)).toBe(wrong === ours);
  });
});

test('a date is itself in the dress of any language, and a day in another week is not', () => {
  const dateStyle = fc.constantFrom('short', 'medium', 'long', 'full');
  holds(day, fc.integer({ min: 1, max: 6 }), language, dateStyle, (date, days, language, dateStyle) => {
    const same = (shown) =>
      meansTheSame(iso(date), shown.toLocaleDateString(language, { dateStyle, timeZone: 'UTC' }), { language });
    expect(same(date)).toBe(true);
    expect(same(new Date(date.getTime() + days * 86_400_000))).toBe(false);
  });
});

test('a code is itself in any grouping and case, and not with a character lost, added or changed', () => {
  const code = fc.stringMatching(/^[a-z]{5}[a-z0-9]{3,14}$/);
  holds(code, fc.constantFrom(' ', '-', '/'), fc.nat(7), (code, mark, at) => {
    const dressed = (text) => text.toUpperCase().replace(/.{4}(?=.)/g, `$&${mark}`);
    expect(meansTheSame(code, dressed(code))).toBe(true);
    for (const middle of ['', `${code[at]}7`, 'é'])
      expect(meansTheSame(code, dressed(code.slice(0, at) + middle + code.slice(at + 1)))).toBe(false);
  });
});

test.each([
  ['5550123456', '+1 (555) 012-3456'],
  ['5550123456', '555.012.3456'],
  ['555-0123', '5550123'],
  ['4111111111111111', '4111 1111 1111 1111'],
  ['1231', '12/31'],
  ['12,50', '12.5'],
  ['1.234,50', '1234.50'],
  ['1.250', '1.250,00 €'],
  ['$250', '250'],
  ['-5', '($5.00)'],
  ['14:30', '2:30 PM'],
  ['03/04/2031', '2031-03-04'],
  ['example.org', 'https://example.org'],
  ['"Straße"', '“STRASSE”'],
  ['', '+1 (___) ___-____'],
  ['', '$0.00'],
])('%j may become %j', (wanted, now) => expect(meansTheSame(wanted, now)).toBe(true));

test.each([
  ['12,50', '1250'],
  ['1.234,50', '1.23450'],
  ['1.234', '1234'],
  ['1.234', '1,234'],
  ['1250', '12.50'],
  ['250', '$100.00'],
  ['$250', '€250'],
  ['-5', '5'],
  ['1.2.3', '1.23'],
  ['12B', '12'],
  ['01234', '1234'],
  ['4111111111111111111', '4111111111111111000'],
  ['2031-07-19', '20/31/0719'],
  ['2031-1-12', '2031-11-2'],
  ['03/04/2031', '04/03/2031'],
  ['14:30', '2:30 AM'],
  ['ann.lee@example.org', 'annlee@example.org'],
  ['C++', 'C'],
  ['Tartu', 'Tallinn'],
  ['one\ntwo', 'one two'],
  ['', '1'],
])('%j may not become %j', (wanted, now) => expect(meansTheSame(wanted, now)).toBe(false));

test("a field's hint says which way round a date is", () => {
  expect(meansTheSame('2031-03-04', '03/04/2031', { hint: 'DD/MM/YYYY' })).toBe(false);
  const forms = ['Born (dd/mm/yyyy)', 'M/D/YY', 'TT.MM.JJJJ', 'jj/mm/aaaa', 'MMM d, yyyy', 'yyyy/mm/dd', 'Date'];
  expect(forms.map((hint) => inHintedForm('2031-03-04', { hint }))).toEqual([
    '04/03/2031',
    '3/4/31',
    '04.03.2031',
    '04/03/2031',
    'Mar 4, 2031',
    '2031/03/04',
    '2031-03-04',
  ]);
});

test('what is typed after a text keeps its decimal mark and its line breaks', () => {
  expect([holdsPart('0123', '555-01-23'), holdsPart('2,50', '1250'), holdsPart('b\nc', 'abc')]).toEqual([
    true,
    false,
    false,
  ]);
});
