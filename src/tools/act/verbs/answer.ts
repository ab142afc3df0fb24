import { originOf } from '../../../policy/sites';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';

export const accept = defineVerb({
  name: 'accept',
  summary: 'Accept a native dialog; the value answers a prompt',
  examples: [''],
  takes: { value: 'optional' },
  answersDialog: true,
  continues: true,
  value: 'data',
  run: (step) => answer(step, true),
});

export const dismiss = defineVerb({
  name: 'dismiss',
  summary: 'Dismiss a native dialog',
  examples: [''],
  takes: {},
  answersDialog: true,
  continues: true,
  run: (step) => answer(step, false),
});

async function answer(step: Step, accept: boolean): Promise<string> {
  const { tab, action } = step;
  const { dialog } = tab;
  if (!dialog)
    refuse('not-found', 'no native dialog is open. A dialog in the snapshot is answered by clicking its button.');
  const { browser, policy } = step.session;
  const address = originOf(dialog.url ?? '') ?? (await browser.tabs()).find(({ current }) => current)?.url ?? '';
  if (accept && dialog.type !== 'alert') await policy.checkActOn(address, step.signal);
  const text =
    accept && action.value !== undefined ? policy.secrets.fillIn(action.value, dialog.url ?? '') : dialog.suggestion;
  step.unsettled = true;
  await tab.answerDialog(accept, accept ? text : undefined);
  return `${accept ? 'Accepted' : 'Dismissed'} the dialog.`;
}
