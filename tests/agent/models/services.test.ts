import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startShop } from '../../../examples/shop/shop';
import { useLibrary } from '../../support/library';
import { purchase } from '../../support/purchase';
import { KEY, SERVICES } from '../../support/services';

const stage = useLibrary();
let shop: Awaited<ReturnType<typeof startShop>>;
beforeAll(async () => {
  shop = await startShop();
  vi.stubEnv('PAGEHAND_API_KEY', KEY);
});
afterAll(() => shop.close());

test.each(Object.entries(SERVICES))(
  'the purchase finishes against %s',
  async (_, { model: name, path = '/v1', make, caches }) => {
    const model = await stage.model(purchase(shop.url), make());
    const before = shop.orders.length;
    const result = await stage
      .start({ model: name, baseURL: model.origin + path })
      .pagehand.execute('Buy the red bicycle.');

    expect(result, result.data).toMatchObject({ success: true, steps: 6 });
    expect(shop.orders.slice(before)).toMatchObject([{ name: 'Demo Customer', lines: [{ size: 'Medium' }] }]);
    expect(result.data).toContain(String(shop.orders.at(-1).number));
    const last = model.requests.at(-1).texts.join('\n');
    expect(last.match(/replaced_by_later_snapshot/g)).toHaveLength(4);
    expect(last).toMatch(/The price is \d+ €/);
    expect(result.usage.cachedTokens > 0).toBe(Boolean(caches));
  },
);
