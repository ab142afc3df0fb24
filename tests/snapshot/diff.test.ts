import { expect, test } from 'vitest';
import { changedLines } from '../../src/snapshot/diff';

test('a new card is shown whole, though one of its lines stood elsewhere', () => {
  const cards = ['* Parcel 1', 'Riga', '3 kg', '* Parcel 2', 'Riga', '6 kg'];
  expect(changedLines(['Riga', 'Oslo'], [...cards, 'Oslo', 'Riga']).slice(0, 6)).toEqual(
    cards.map((line) => `+ ${line}`),
  );
  expect(changedLines(['Riga'], cards.slice(0, 3))).toEqual(['+ * Parcel 1', '+ Riga', '+ 3 kg']);
});

test('a line that moved is given once, with its new neighbours', () => {
  const [a, b, c, d] = ['[1 Wash]', '[2 Cut]', '[3 Boil]', '[4 Serve]'];
  expect(changedLines([a, b, c, d], [b, c, a, d])).toEqual(['+ [1 Wash] (moved: now after "Boil", before "Serve")']);
});

test('lines that moved are all given, unless they moved as one card', () => {
  expect(changedLines(['C', 'B', 'A', 'End'], ['A', 'B', 'C', 'End'])).toHaveLength(2);
});

test('a card that is drawn anew has moved only if its place changed and no other has its words', () => {
  const card = (uid) => `[${uid}:draggable Call]`;
  expect(changedLines(['Now', card(1), 'Later'], ['Now', card(2), 'Later']).join()).not.toContain('moved');
  const twins = changedLines([card(1), 'Now', card(2), 'Later'], [card(1), 'Now', 'Later', card(3)]);
  expect(twins.join()).not.toContain('moved');
});

test('an old line is given only if something of it has gone', () => {
  const changes = (old, now) => changedLines([old], [now]).map((line) => line[0]);
  expect(changes('[1:textbox Name] [2:button Go]', '[1:textbox Name = Ann] [3 Clear][2:button Go]')).toEqual(['+']);
  expect(changes('[1:checkbox Gift]', '[1:checkbox,checked Gift]')).toEqual(['+']);
  for (const [old, now] of [
    ['[1:checkbox,checked Gift]', '[1:checkbox Gift]'],
    ['[1:textbox Name = Ann]', '[1:textbox Name = Anna]'],
    ['[1:textbox Name] Required', '[1:textbox Name = Ann]'],
    ['[1 Basket] 2', '[1 Basket] 25'],
    ['[1 Up][2 Down]', '[2 Down][1 Up]'],
  ])
    expect(changes(old, now), now).toEqual(['-', '+']);
});

test('a sort gives the new order', () => {
  const rows = Array.from({ length: 40 }, (_, n) => `Row ${n}|${n * 3}`);
  const changes = changedLines(['Head', ...rows], ['Head', ...rows.toReversed()]);
  expect(changes).toEqual(['(in a new order:)', ...rows.toReversed()].map((line) => `+ ${line}`));
});

test('of a long line, only the part that changed is given', () => {
  const form = (title, more = '') =>
    `Quick edit [1:textbox Slug = note-29][2:textbox Title = ${title}]${'[9:checkbox Archive] and some words '.repeat(6)}[3:button Update]${more}`;
  expect(changedLines([form('Note')], [form('Harvest')])).toEqual([
    '- … [2:textbox Title = Note] …',
    '+ … [2:textbox Title = Harvest] …',
  ]);
  expect(changedLines([form('Note')], [form('Note', ' Saved')])).toEqual([
    expect.stringMatching(/^\+ Quick edit .* … \[3:button Update\] Saved$/),
  ]);
  const prose = (month) =>
    `Order 12 ${'is on its way and '.repeat(9)}comes in ${month} or so, ${'as we said before, '.repeat(4)}`;
  expect(changedLines([prose('May')], [prose('June')])[1]).toBe(
    '+ Order 12 is on … way and comes in June or so, as we …',
  );
});

test('a long row is compared with its own earlier self, though a row that went ends alike', () => {
  const row = (uid, count) =>
    `[${uid} Reader ${uid}]|${'Does this work in clay soil? '.repeat(6)}|[${uid + 1} ${count} pending]|Tuesday the fourth of May at seven`;
  const changes = changedLines([row(10, 6), row(20, 6)], [row(20, 5)]);
  expect(changes.filter((line) => line.startsWith('+'))).toEqual(['+ … [21 5 pending] …']);
  expect(changes[0]).toContain('Reader 10');
});
