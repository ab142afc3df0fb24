import { expect, test } from 'vitest';
import { readVerdict, visibleText } from '../../src/agent/answer';

test.each([
  ['DONE: 4 €', true, '4 €'],
  ['## **FAILED:** Sold out.', false, 'Sold out.'],
  ['- Red\n- Blue\n\n**DONE**: Two colours.', true, '- Red\n- Blue\n\nTwo colours.'],
  ['FAILED：售罄\nDONE: looked', false, '售罄\nDONE: looked'],
  ['The page says DONE: but I cannot tell.', undefined, 'The page says DONE: but I cannot tell.'],
  ['Done: nearly.', undefined, 'Done: nearly.'],
])('%j', (reply, done, text) => {
  expect(readVerdict(reply)).toEqual({ done, text });
  let shown = '';
  for (let end = 1; end <= reply.length; end++) shown += visibleText(reply.slice(0, end)).slice(shown.length);
  expect(shown).toBe(text);
});
