import type { Frame } from '../../../drivers/types';
import type { ResolvedElement } from '../../../session/session';
import { squeeze } from '../../../snapshot/format';
import { hasCode } from '../../../utils/errors';
import { deliverKey } from '../keyboard';
import { type Named, requireOption } from '../options';
import { explain } from '../pointer';
import type { Field } from '../special-fields';
import { checkEnabled, refuse, type Step } from '../step';
import { editCell } from '../widgets/cell';
import { choose, type Evidence } from './choose';
import { type Menu, openMenu } from './open';
import { searchMenu } from './search';

interface Chosen extends Named {
  evidence?: Evidence;
  /** Its list was not read to the end. */
  partial?: boolean;
}

export async function selectOption(step: Step, target: ResolvedElement, field: Field, value: string): Promise<string> {
  const { frame, handle, label } = target;
  checkEnabled(field);
  await frame.call('touch', handle, true);
  const wanted = squeeze(value);
  const outcome = (chosen: Chosen, note = ''): string => {
    const name = step.quote(
      chosen.group && wanted.includes(' > ') ? `${chosen.group} > ${chosen.label}` : chosen.label,
    );
    const doubt = chosen.partial
      ? ' Its list is too long to read whole, so a later option may have that label too.'
      : '';
    if (chosen.evidence === 'ticked')
      return `Ticked ${name} in ${label}. Nothing else shows it, so its list may have a button that confirms.${doubt}`;
    return chosen.evidence === 'clicked'
      ? `Clicked ${name} in ${label}. Its menu does not show what is chosen, so judge by what changed.${doubt}`
      : `Selected ${name} in ${label}${note}.${doubt}`;
  };
  if (field.kind === 'select') return outcome(await selectNative(step, frame, field.handle, wanted));

  const inCell =
    field.kind === 'other' && target.element.role !== 'combobox' && (await frame.call('watchCell', handle, true));
  const before = inCell && (await frame.call('cellText'));
  const menu = await openMenu(step, target);
  // A cell may hold a menu, or turn into one.
  if (!inCell || (!(await frame.call('cellEditor')) && (await frame.call('options')).length))
    return outcome(await selectCustom(step, menu, wanted));
  let chosen: Chosen = { label: wanted, group: '' };
  const note = await editCell(step, target, wanted, async (opened) => {
    chosen = await selectInEditor(step, opened, wanted);
    const now = await step.afterwards(() => frame.call('cellText'));
    return now && addsOnly(before || '', now, chosen.label) ? now : chosen.label;
  });
  return outcome(chosen, note);
}

/** A cell may show a label with a remark in brackets, or beside those chosen before. Other words may be a complaint. */
function addsOnly(before: string, now: string, label: string): boolean {
  const bare = (text: string): string => text.replace(/\(.*?\)|[^\p{L}\d]/gu, '');
  const hasLabel = now.includes(label) && bare(now).includes(bare(label));
  return now !== before && hasLabel && ['', bare(before)].includes(bare(now.replace(label, '')));
}

/** In the dropdown that a cell has turned into. A refusal calls the editing off. */
export async function selectInEditor(step: Step, editor: ResolvedElement, value: string): Promise<Chosen> {
  const { frame } = editor;
  const field = await frame.call('field', editor.handle);
  try {
    return field.kind === 'select'
      ? await selectNative(step, frame, field.handle, squeeze(value))
      : await selectCustom(step, await openMenu(step, editor, true), squeeze(value));
  } catch (error) {
    if (hasCode(error, 'refused') && (await step.outcome(() => frame.call('cellText'))) === null)
      await deliverKey(step, frame, 'Escape');
    throw error;
  }
}

async function selectNative(step: Step, frame: Frame, handle: number, wanted: string): Promise<Named> {
  const options = await frame.call('nativeOptions', handle);
  const option = requireOption(options, wanted);
  if (option.disabled) refuse('disabled', `the option ${step.quote(option.label)} is disabled.`);
  // A select that a widget has replaced is out of sight, and still takes the value; one behind a dialog must not.
  const found = await frame.call('findClickPoint', handle);
  if (found.obstacle === 'replaced' || (found.cover && (await frame.call('box', handle)).width > 4))
    await explain(step, frame, found);
  await step.deliver(() => frame.call('chooseNative', handle, options.indexOf(option)));
  const now = await step.outcome(async () => (await frame.call('field', await step.follow({ frame, handle }))).value);
  if (now !== undefined && !`, ${now}, `.includes(`, ${option.label}, `))
    refuse('rejected', `the page set it back to ${step.quote(now)}.`, { holds: now });
  return option;
}

async function selectCustom(step: Step, menu: Menu, wanted: string): Promise<Chosen> {
  const { option, group, partial } = await searchMenu(step, menu, wanted);
  return { label: option.label, group, partial, evidence: await choose(step, menu, option) };
}
