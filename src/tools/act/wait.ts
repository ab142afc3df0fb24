import { originOf } from '../../policy/sites';
import { Capture } from '../../session/capture';
import { NAVIGATION_WAIT, settle } from '../../session/settle';
import { quote } from '../../snapshot/format';
import { holdsText } from '../../snapshot/search';
import { hasCode, PagehandError } from '../../utils/errors';
import { abortable, delay } from '../../utils/waiting';
import { refuse, type Step } from './step';

export async function wait(step: Step): Promise<string> {
  const { session, signal, since } = step;
  const { value } = step.action;
  if (!value?.trim()) {
    step.quiet = await settle(session, { since, loadingSince: since - 6 * NAVIGATION_WAIT, top: undefined, signal });
    return step.quiet ? 'The page is at rest.' : `Waited ${NAVIGATION_WAIT / 1000} s.`;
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
    `${quote(value)} did not appear within ${NAVIGATION_WAIT / 1000} s. Wait again, or read what is there.`,
  );
}

export async function answer(step: Step): Promise<string> {
  const { tab, action } = step;
  const { dialog } = tab;
  if (!dialog) refuse('no native dialog is open. A dialog in the snapshot is answered by clicking its button.');
  const accept = action.do === 'accept';
  const { browser, policy } = step.session;
  const address = originOf(dialog.url ?? '') ?? (await browser.tabs()).find(({ current }) => current)?.url ?? '';
  if (accept && dialog.type !== 'alert') await policy.checkActOn(address, step.signal);
  const text =
    accept && action.value !== undefined ? policy.secrets.fillIn(action.value, dialog.url ?? '') : dialog.suggestion;
  step.unsettled = true;
  await tab.answerDialog(accept, accept ? text : undefined);
  return `${accept ? 'Accepted' : 'Dismissed'} the dialog.`;
}
