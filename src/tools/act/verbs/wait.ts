import { Capture } from '../../../session/capture';
import { NAVIGATION_WAIT } from '../../../session/work';
import { quote } from '../../../snapshot/format';
import { holdsText } from '../../../snapshot/search';
import { ignoring, PagehandError } from '../../../utils/errors';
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
  continues: true,
  value: 'page text',
  verified: true,
  run,
});

async function run(step: Step): Promise<string> {
  const { session, signal } = step;
  const { value } = step.action;
  const seconds = NAVIGATION_WAIT / 1000;
  if (!value?.trim()) {
    await step.settle({ follows: true, limit: NAVIGATION_WAIT });
    if ((await session.tab()).dialog) return 'A dialog opened.';
    return step.work?.pending.length ? `Waited ${seconds} s.` : 'The page is at rest.';
  }
  for (const deadline = Date.now() + NAVIGATION_WAIT; ; ) {
    const started = Date.now();
    const isLast = started > deadline;
    if (isLast) await step.settle({ limit: 0 });
    const capture = await read(step);
    if (capture && holdsText(capture.lines, value)) {
      // The reply's own reading comes after this, and so has what followed the text at once.
      await step.settle({ limit: 0 });
      return `Found ${quote(value)}.`;
    }
    if (isLast) {
      step.capture = capture;
      refuse('not-found', `${quote(value)} did not appear within ${seconds} s. Wait again, or read what is there.`);
    }
    // Reading a large page without a break would starve its own scripts.
    await abortable(delay(Math.min(Math.max(80, Date.now() - started), 1000)), signal);
  }
}

async function read({ session }: Step): Promise<Capture | undefined> {
  const tab = await session.tab();
  if (tab.dialog) throw new PagehandError('dialog', 'a dialog opened first.');
  if (tab.isLeaving?.()) return undefined;
  return Capture.take(session).catch(ignoring('navigated', 'dialog'));
}
