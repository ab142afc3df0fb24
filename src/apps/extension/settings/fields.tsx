import type { ComponentChildren, JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import { Button } from '../../../ui';
import { messageOf } from '../../../utils/errors';
import { Failure, Prose } from '../ui/mount';

export function Section(props: { title: string; hint?: string; children: ComponentChildren }): JSX.Element {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <div>
        <h2 id={id}>{props.title}</h2>
        {props.hint && (
          <p class="hint">
            <Prose text={props.hint} />
          </p>
        )}
      </div>
      {props.children}
    </section>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: [value: T, label: string, hint?: string][];
  onChange(value: T): void;
}

export function Select<T extends string>({ label, value, options, onChange }: ChoiceProps<T>): JSX.Element {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
      {options.map(([option, text]) => (
        <option value={option}>{text}</option>
      ))}
    </select>
  );
}

export function Radios<T extends string>(props: ChoiceProps<T> & { look: 'pills' | 'cards' }): JSX.Element {
  const name = useId();
  return (
    <div class={props.look} role="radiogroup" aria-label={props.label}>
      {props.options.map(([option, text, hint]) => (
        <label>
          <input type="radio" name={name} checked={option === props.value} onChange={() => props.onChange(option)} />
          <strong>{text}</strong>
          {hint && <span class="hint">{hint}</span>}
        </label>
      ))}
    </div>
  );
}

/** A row of fields with a button. When `onSubmit` throws, the message is shown and what was typed stays. */
export function AddForm(props: {
  button: string;
  onSubmit(field: (name: string) => string): void;
  children: ComponentChildren;
}): JSX.Element {
  const [failure, setFailure] = useState('');
  return (
    <>
      <form
        class="row add"
        autocomplete="off"
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          try {
            props.onSubmit((name) => String(new FormData(form).get(name)));
            form.reset();
            setFailure('');
          } catch (error) {
            setFailure(messageOf(error));
          }
        }}
      >
        {props.children}
        <Button type="submit" label={props.button} />
      </form>
      {failure && <Failure text={failure} />}
    </>
  );
}
