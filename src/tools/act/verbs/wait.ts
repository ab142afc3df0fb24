import { Capture } from '../../../session/capture';
import { NAVIGATION_WAIT, settle } from '../../../session/settle';
import { quote } from '../../../snapshot/format';
import { holdsText } from '../../../snapshot/search';
import { hasCode, PagehandError } from '../../../utils/errors';
import { abortable, delay } from '../../../utils/waiting';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';

export const wait = defineVerb({
  name: 'wait',
  summary: 'Wait for a text, or for the page to come to rest',
  examples: ['"Order placed"'],
  takes: { value: 'optional' },
  phrase: 'find the text',
  readOnly: true,
  value: 'page text',
  verified: true,
  run,
});

async function run(step: Step): Promise<string> {
  const { session, signal, since } = step;
  const { value } = step.action;
  if (!value?.trim()) {
    step.pending = await settle(session, { since, loadingSince: since - 6 * NAVIGATION_WAIT, top: undefined, signal });
    return !step.pending.length ? 'The page is at rest.' : `Waited ${NAVIGATION_WAIT / 1000} s.`;
  }
  while (Date.now() - since < NAVIGATION_WAIT) {
    const tab = await session.tab();
    if (tab.dialog) throw new PagehandError('dialog', 'a dialog opened first.');
    const started = Date.now();
    const capture = tab.isLeaving?.()
      ? undefined
      : await Capture.take(session).catch((error) => {
          if (!hasCode(error, 'navigated', 'dialog')) throw error;
        });
    if (capture && holdsText(capture.lines, value)) return `Found ${quote(value)}.`;
    // Reading a large page without a break would starve its own scripts.
    await abortable(delay(Math.max(80, Date.now() - started)), signal);
  }
  return refuse(
    'not-found',
    `${quote(value)} did not appear within ${NAVIGATION_WAIT / 1000} s. Wait again, or read what is there.`,
  );
}
