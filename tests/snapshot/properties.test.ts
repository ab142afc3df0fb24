import fc from 'fast-check';
import { encode } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { formatElement, parseElements } from '../../src/snapshot/format';
import { compileRegex } from '../../src/snapshot/regex';
import { estimateTokens } from '../../src/snapshot/tokens';
import { useStage } from '../support/stage';

const seeded = (numRuns) => ({ seed: 20_311, numRuns });
const PIECES = [
  '[',
  ']',
  '\\',
  '12',
  '[7 Go]',
  '[8:button Pay]',
  ' = ',
  '=',
  '</page>',
  '<page ',
  '</pa',
  'ge>',
  '|',
  '\n',
  ' ',
  'word',
  '字',
  '😀',
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));

test('an element is read back as it was written', () => {
  const words = hostile.map((text) => text.replace(/\s+/g, ' ').trim());
  fc.assert(
    fc.property(words, words, (name, value) => {
      const element = { uid: 5, role: 'textbox', states: ['required'], name, value: value || undefined };
      expect(parseElements(formatElement(element))).toEqual([element]);
    }),
    seeded(1000),
  );
});

test('the linear-time regex finds what the built-in one does', () => {
  const atom = fc.constantFrom('a', 'b', '.', '[ab]', '\\d', '(a|b1)', '(?:ab)', '\\s');
  const term = fc.tuple(atom, fc.constantFrom('', '', '*', '+', '?', '{2}', '{1,2}')).map((parts) => parts.join(''));
  const pattern = fc.array(term, { minLength: 1, maxLength: 4 }).map((terms) => `${terms.join('')}b`);
  fc.assert(
    fc.property(pattern, fc.stringMatching(/^[ab1 ]{0,12}$/), (source, text) => {
      expect(compileRegex(source, '')(text, 1)[0]?.[0]).toBe(new RegExp(source).exec(text)?.index);
    }),
    seeded(1000),
  );
});

test.each([
  ['English', 'Orders placed before noon leave the warehouse on the same day, and returns are free for a month.'],
  ['Chinese', '中午之前提交的订单当天从仓库发出，一个月之内可以免费退货，详情请咨询在线客服。'],
  ['Japanese', '正午までのご注文は当日中に倉庫から発送され、一か月以内であれば無料で返品できます。'],
  ['Arabic', 'تغادر الطلبات المقدمة قبل الظهر المستودع في اليوم نفسه، والإرجاع مجاني لمدة شهر.'],
  ['Russian', 'Заказы, оформленные до полудня, покидают склад в тот же день, а возврат бесплатен целый месяц.'],
])('the token estimate is honest for %s', (_, sentence) => {
  const text = `[1204 ${sentence}]\n${sentence}\n`.repeat(10);
  const ratio = estimateTokens(text) / encode(text).length;
  expect(ratio).toBeGreaterThan(0.92);
  expect(ratio).toBeLessThan(1.4);
});

describe('in a page', () => {
  const stage = useStage();
  const body = (reply) => reply.slice(reply.indexOf('\n') + 1, reply.lastIndexOf('\n</page>'));
  const build = (blocks) =>
    stage.evaluate(`document.body.replaceChildren(...${JSON.stringify(blocks)}.map(([tag, ...texts]) => {
      const block = document.createElement(tag);
      for (const text of texts) block.appendChild(document.createElement('b')).append(text);
      return block;
    })); scrollTo(0, 0)`);

  test('no text parses as an element or a fence', async () => {
    await stage.open('');
    const block = fc.tuple(fc.constantFrom('p', 'pre', 'h2', 'li', 'td', 'button'), hostile, hostile);
    await fc.assert(
      fc.asyncProperty(fc.array(block, { maxLength: 12 }), async (blocks) => {
        await build(blocks);
        const reply = await stage.snapshot();
        const roles = parseElements(reply).map(({ role }) => role);
        expect(roles).toEqual(blocks.filter(([tag]) => tag === 'button').map(() => 'button'));
        expect(body(reply).replace(/\\./gs, '_')).not.toMatch(/<\/?page/);
      }),
      seeded(60),
    );
  });

  test('the parts of a continued snapshot add up to the whole, from any scroll position', async () => {
    await stage.open('');
    const sizes = fc.array(fc.tuple(fc.constantFrom('p', 'pre', 'h2', 'button'), fc.integer({ min: 1, max: 120 })), {
      minLength: 20,
      maxLength: 40,
    });
    await fc.assert(
      fc.asyncProperty(sizes, fc.nat(2000), async (blocks, top) => {
        const words = (count, block) =>
          Array.from({ length: count }, (_, n) => `w${block}x${n}${n % 9 ? ' ' : '\n'}`).join('');
        await build(blocks.map(([tag, count], block) => [tag, words(count, block)]));
        await stage.evaluate(`scrollTo(0, ${top})`);
        const wordsIn = (text) => text.replace(/^Not shown.*/m, '').match(/w\d+x\d+/g) ?? [];
        const read = [];
        for (let input = {}; input; ) {
          const reply = await stage.ok('take_snapshot', { ...input, maxTokens: 1500 });
          expect(encode(reply).length).toBeLessThanOrEqual(1650);
          read.push(...wordsIn(body(reply)));
          input = JSON.parse(/^More: take_snapshot (.*)$/m.exec(reply)?.[1] ?? 'null');
        }
        expect(new Set(read)).toEqual(new Set(wordsIn(await stage.snapshot())));
      }),
      seeded(12),
    );
  });
});
