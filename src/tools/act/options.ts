// Which of a list's options a model means.
import { quote, unescapeText } from '../../snapshot/format';
import { nearest } from '../../snapshot/search';
import { refuse } from './step';

export interface Named {
  label: string;
  group: string;
  aliases?: string[];
  /** Of a native option. Two with the same value are one choice. */
  value?: string;
}

const NEAREST_SHOWN = 8;

/** By its label, then without regard to case, then by another of its texts if only one has it. */
export function findOption<Each extends Named>(options: Each[], wanted: string): Each | undefined {
  const forms = [wanted, unescapeText(wanted)];
  const lower = forms.map((form) => form.toLowerCase());
  const isMeant = (name: string): boolean => lower.includes(name.toLowerCase());
  const exact = options.filter(({ label }) => forms.includes(label));
  const alike = exact.length ? exact : options.filter(({ label }) => isMeant(label));
  if (alike.some(({ value }, n) => n && (value === undefined || value !== alike[0]?.value))) {
    refuse('ambiguous', `it has ${alike.length} options ${quote(wanted)}. Give one of these as the value.`, {
      options: alike.slice(0, 20).map((option) => fullName(option, alike)),
    });
  }
  const label = labelIn(unescapeText(wanted)).toLowerCase();
  const namesakes = options.filter((option) => option.label.toLowerCase() === label);
  const others = options.filter(({ aliases, value }) => aliases?.some(isMeant) || value === wanted);
  return (
    alike[0] ?? namesakes.find((option) => isMeant(fullName(option, namesakes))) ?? (others[1] ? undefined : others[0])
  );
}

export function isLabelOf({ label, aliases = [] }: Named, wanted: string): boolean {
  const names = [label, ...aliases].map((name) => name.toLowerCase());
  return [wanted, unescapeText(wanted)].some((form) => names.includes(form.toLowerCase()));
}

/** `Group > Label`, or where groups do not tell it from its namesakes, `Label #2`. */
function fullName(option: Named, namesakes: Named[]): string {
  const { group, label } = option;
  const apart = group && namesakes.every((other) => other === option || other.group !== group);
  return apart ? `${group} > ${label}` : `${label} #${namesakes.indexOf(option) + 1}`;
}

export function labelIn(name: string): string {
  return name.replace(/^.*? > | #\d+$/g, '');
}

/** `findOption` in a list that is known whole. */
export function requireOption<Each extends Named>(options: Each[], wanted: string): Each {
  const labels = options.map(({ label }) => label);
  return findOption(options, wanted) ?? unknownOption(wanted, labels);
}

export function unknownOption(wanted: string, labels: string[]): never {
  const near = nearest(wanted, labels.filter(Boolean), NEAREST_SHOWN);
  if (!near.length)
    refuse('no-option', `it showed no options for ${quote(wanted)}. If it is no dropdown, use click or fill.`);
  return refuse('no-option', `it has no option ${quote(wanted)}.`, { options: near });
}
