import { expect, test } from 'vitest';
import { rangeIn } from '../../src/extract/stated';

test.each([
  ['1–20 of 260', { from: 1, to: 20, total: 260 }],
  ['Showing 21 to 40 of 1,260 entries', { from: 21, to: 40, total: 1260 }],
  ['Rows per page: 20 1-20 of 260', { from: 1, to: 20, total: 260 }],
  ['Résultats 1 à 20 sur 1 260', { from: 1, to: 20, total: 1260 }],
  ['260件中 21～40件', { from: 21, to: 40, total: 260 }],
  ['第 1-20 条/总共 260 条', { from: 1, to: 20, total: 260 }],
  ['21 - 40 / 260', { from: 21, to: 40, total: 260 }],
  ['Showing 20 of 260 products', { from: 1, to: 20, total: 260 }],
  ['2026-01-20 at 30 degrees', undefined],
  ['1–20 Show 20 per page', { from: 1, to: 20, total: undefined }],
  ['Page 1 of 20', undefined],
  ['Ships in 3 to 5 days for 40 €', undefined],
])('beside 20 rows, "%s"', (text, range) => {
  expect(rangeIn(text, 20, true)).toEqual(range);
});
