import type { ResolvedElement } from '../../../session/session';
import { quote, squeeze, unescapeText } from '../../../snapshot/format';
import { PagehandError } from '../../../utils/errors';
import { focusOn } from '../keyboard';
import { holding } from '../modifiers';
import { locate } from '../pointer';
import { checkEditable } from '../secret-input';
import { shifted } from '../spot';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';

export const selecttext = defineVerb({
  name: 'selecttext',
  summary: 'Select a passage of text',
  examples: ['9 "first of May"', '9 May --find "by May"'],
  takes: { uid: 'needed', value: 'needed', find: 'optional' },
  phrase: 'select text in',
  value: 'page text',
  verified: true,
  run,
});

async function run(step: Step): Promise<string> {
  const value = step.value('the passage to select');
  const { find = value } = step.action;
  if (!value.trim() || !find.includes(value))
    throw new PagehandError(
      'input',
      'selecttext needs a "value" that is not empty, and lies within "find" if that is given.',
    );
  const target = await step.target();
  const { frame } = target;
  const field = await frame.call('field', target.handle);
  if (field.secret) refuse('wrong-control', 'it holds a secret value, which cannot be selected.');
  checkEditable(step, field);
  if (/text|rich|code/.test(field.kind) && !field.sink) await focusOn(step, target, field);
  else await locate(step, target, { passive: true });

  step.unsettled = true;
  const select = (notation: (text: string) => string) =>
    frame.call('selectText', target.handle, notation(value), notation(find));
  const count = (await select(String)) || (await select(unescapeText));
  if (!count) {
    const advice = field.kind === 'code' ? 'Scroll it into view, and copy' : 'Copy';
    refuse('not-found', `it does not show ${quote(find)}. ${advice} the passage exactly from a snapshot.`);
  }
  if (count > 1)
    refuse('ambiguous', `it holds ${quote(find)} ${count} times. Add "find": a longer passage around the one meant.`);
  if (field.kind === 'code') await clickEnds(step, target);
  const now = await step.outcome(() => frame.call('selectedText', field.handle));
  if (now === undefined) refuse('interrupted', 'the page moved on meanwhile.');
  const bare = (text: string): string =>
    unescapeText(text)
      .replace(/[\s\p{Cf}]+/gu, '')
      .toLowerCase();
  if (bare(now) !== bare(value))
    refuse(
      'no-effect',
      `the page ${squeeze(now) ? `selected ${step.quote(now)} instead` : 'does not let it be selected'}.`,
    );
  step.facts.unseen = true;
  return `Selected the text ${step.quote(now)} in ${target.label}.`;
}

/** A code editor keeps a selection of its own, which a click and a Shift+click set. */
async function clickEnds(step: Step, target: ResolvedElement): Promise<void> {
  const { frame } = target;
  const { input } = step.tab;
  const anchor = await locate(step, target);
  for (const [end, { x, y }] of (await frame.call('passageEdges')).entries()) {
    const hit = await frame.call('elementAt', { x, y });
    if (!hit || (await frame.call('field', hit.handle)).kind !== 'code')
      refuse('unreachable', 'the passage is not in view. Scroll the editor to it.');
    const spot = shifted(anchor, x - anchor.local.x, y - anchor.local.y);
    await step.deliver(() =>
      input.move(spot).then(() => holding(step, frame, end ? ['Shift'] : [], () => input.click(spot, 'left', 1))),
    );
  }
}
