import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stitchRows } from '../../src/extract/stitch';

const HEIGHT = 30;

/** The stops of a pane of ten rows over `texts`, which is moved by each of `steps` in turn until its end. */
function stopsOver(texts, steps, isExact = true) {
  const end = Math.max(0, (texts.length - 10) * HEIGHT);
  const stops = [];
  for (let top = 0, moved = 0; !stops.length || moved; top += moved) {
    const first = Math.floor(top / HEIGHT);
    const rows = texts.slice(first, first + 11).map((text, at) => {
      const box = { x: 0, y: (first + at) * HEIGHT - top, width: 100, height: HEIGHT };
      const part = { id: at, tag: 'div', attributes: {}, children: [text], box, emphasis: 16 };
      return { part, cells: [part], index: undefined };
    });
    stops.push({ rows, move: { distances: [moved], isExact } });
    moved = Math.min(end - top, steps[stops.length % steps.length]);
  }
  return stops;
}

const textsOf = ({ rows }) => rows.map(({ part }) => part.children[0]);

test('rows are joined by their place, however much they repeat', () => {
  const texts = fc.array(fc.constantFrom('Tea', 'Bun'), { minLength: 1, maxLength: 80, size: 'max' });
  const steps = fc.array(fc.integer({ min: 20, max: 300 }), { minLength: 1 });
  const property = fc.property(texts, steps, (texts, steps) => {
    const joined = stitchRows(stopsOver(texts, steps));
    expect([textsOf(joined), joined.isWhole]).toEqual([texts, true]);
  });
  fc.assert(property, { seed: 14 });
});

test('a step past rows that no stop shows is not taken for whole', () => {
  const texts = Array.from({ length: 60 }, (_, n) => `Row ${n}`);
  for (const isExact of [true, false]) expect(stitchRows(stopsOver(texts, [400], isExact)).isWhole).toBe(false);
});
