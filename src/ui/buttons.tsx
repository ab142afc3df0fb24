import type { ComponentProps, JSX } from 'preact';
import { Icon, type IconName } from './icons';

interface ButtonProps extends ComponentProps<'button'> {
  label: string;
  icon?: IconName;
  primary?: boolean;
  danger?: boolean;
}

/** A button with words on it. */
export function Button({ label, icon, primary, danger, ...rest }: ButtonProps): JSX.Element {
  return (
    <button type="button" class={primary ? 'button primary' : danger ? 'button danger' : 'button'} {...rest}>
      {icon && <Icon name={icon} />}
      {label}
    </button>
  );
}

/** A button that opens the file chooser. The same file can be chosen again. */
export function FileButton(props: { label: string; accept: string; onFile(file: File): void }): JSX.Element {
  const choose = (input: HTMLInputElement): void => {
    const [file] = input.files ?? [];
    input.value = '';
    if (file) props.onFile(file);
  };
  return (
    <label class="button">
      <Icon name="plus" />
      {props.label}
      <input class="unseen" type="file" accept={props.accept} onChange={(event) => choose(event.currentTarget)} />
    </label>
  );
}
