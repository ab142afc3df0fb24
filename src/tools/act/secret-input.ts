// Puts secrets into fields, and keeps later actions from prising them out again.
import type { Frame } from '../../drivers/types';
import { isPaste, type KeyStroke } from '../../page/act/keys';
import { forbid } from '../../policy/policy';
import { Secrets } from '../../policy/secrets';
import type { Field } from './special-fields';
import type { Step } from './step';

const HARMLESS_KEYS = /^(Enter|Tab|Escape)$/;

/** `text` with the values of the secrets that it names, if the field's own document may have them. */
export async function withSecrets(step: Step, frame: Frame, field: Field, text: string): Promise<string> {
  const { policy } = step.session;
  const isNamed = Secrets.isNamedIn(text);
  if (field.secret || isNamed) step.facts.secret = step.facts.unseen = true;
  if (field.secret && !isNamed) policy.secrets.typed.add(text);
  if (!isNamed) return text;
  const filled = policy.secrets.fillIn(text, (await policy.placeOf(frame)).origin ?? '');
  // A field may cut or reformat the value, which masking would then miss.
  await frame.call('conceal', field.handle);
  field.secret = true;
  step.confidential = true;
  return filled;
}

/** An edited secret would no longer be recognised when the page echoes it. */
export function checkEditable({ session }: Step, field: Field): void {
  if (session.policy.secrets.isIn(field.value))
    forbid('it holds a secret, which cannot be edited or copied. Fill it whole, or press Enter or Tab.');
}

/** What was copied or dragged from a secret's site must not land on another. */
export async function checkTransfer({ session: { policy } }: Step, to: Frame): Promise<void> {
  const name = policy.secrets.usedOutside((await policy.placeOf(to)).origin ?? '');
  if (name) forbid(`that could carry the secret ${name} to another site. Use fill instead.`);
}

export async function checkKey(step: Step, frame: Frame, field: Field, stroke: KeyStroke): Promise<void> {
  if (!HARMLESS_KEYS.test(stroke.key)) checkEditable(step, field);
  if (isPaste(stroke) || stroke.key === 'Insert') await checkTransfer(step, frame);
}
