import { expect, test } from 'vitest';
import { condense } from '../../src/snapshot/condense';

test('a row gives its title once, also where every control only quotes it', () => {
  const row = (title) =>
    `[1:checkbox Select ${title}]|[2 “Harvest calendar (note 29)” (Edit)][3 Edit “${title}”] \\| [4:button Quick edit “${title}” inline] \\| [5 Move “${title}” to the Trash]|Published`;
  expect(condense(row('Harvest calendar (note 29)'))).toBe(row('…'));
});

test('a row whose controls have names of their own is left as it is', () => {
  const row = `[1 Harvest calendar]|[2 Edit Harvest calendar]|${'[3 Another link with a long name]|'.repeat(5)}`;
  expect(condense(row)).toBe(row);
});

test('keeps a word that several names begin with', () => {
  const methods = ['toreadonly', 'tobytes', 'tolist', 'release', 'contiguous'];
  const row = `[1 memoryview]${methods.map((name, at) => `[${at + 2} memoryview.${name}(order)]`).join('')}`;
  expect(condense(row)).toBe(row);
});
