import { expect, test } from 'vitest';
import { MOST_STEPS, StepHistory } from '../../../src/flows/record/step-history';

test('past its limit it keeps nothing, says so, and can start anew', async () => {
  const listeners = new Set();
  const listen = (listener) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  const tell = (event) => {
    for (const listener of listeners) listener(event);
  };
  const history = new StepHistory({ list: () => [], call: async () => ({ text: '' }), listen });
  const open = (count) => {
    for (let n = 0; n < count; n++) {
      tell({ type: 'start', input: { do: 'open', value: 'https://shop.example/' }, url: '', passages: [] });
      tell({ type: 'end', worked: true });
    }
  };
  open(MOST_STEPS);
  expect((await history.flow(undefined)).steps).toHaveLength(MOST_STEPS);
  open(1);
  await expect(history.flow(undefined)).rejects.toMatchObject({
    code: 'limit',
    message: expect.stringContaining('500'),
  });
  history.forget();
  open(1);
  expect((await history.flow(undefined)).steps).toHaveLength(1);
});
