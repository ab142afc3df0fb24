import type { JSX } from 'preact';
import { LOGO } from './logo';

const PATHS = {
  send: 'M12 19V5M6 11l6-6 6 6',
  stop: 'M7.5 7.5h9v9h-9z',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6L6 18',
  alert: 'M12 8v5M12 16.5v.01M12 3a9 9 0 100 18 9 9 0 000-18z',
  unknown: 'M9 9a3 3 0 114.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18v.01',
  dot: 'M12 10.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3z',
  dash: 'M7 12h10',
  spinner: 'M12 4a8 8 0 108 8',
  chevron: 'M9 6l6 6-6 6',
  minimise: 'M6 9l6 6 6-6',
  plus: 'M12 5v14M5 12h14',
  pick: 'M9 20H6a2 2 0 01-2-2V6a2 2 0 012-2h12a2 2 0 012 2v3M11 11l3.5 10 1.8-4.7L21 14.5z',
  retry: 'M19 12a7 7 0 11-2.4-5.3M17.5 3v4.5H13',
  play: 'M8 5.5v13l10-6.5z',
  save: 'M7 4h10v16l-5-4-5 4z',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14',
  trash: 'M5 7h14M10 4h4M7 7l1 13h8l1-13',
  logo: LOGO,
};

export type IconName = keyof typeof PATHS;

/** A built-in icon by `name`, or any stroked `path` on a 24 by 24 grid. */
export type IconSource = { name: IconName; path?: undefined } | { name?: undefined; path: string };

/** A decorative line icon in the current text colour. */
export function Icon({ name, path }: IconSource): JSX.Element {
  return (
    <svg class={`icon icon-${name ?? 'own'}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={name ? PATHS[name] : path} />
    </svg>
  );
}

export type IconButtonProps = IconSource & { label: string; pressed?: boolean; disabled?: boolean; onClick(): void };

/** A button for a header or the composer. `label` is its accessible name and its tooltip. */
export function IconButton({ label, pressed, disabled, onClick, ...icon }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon {...icon} />
    </button>
  );
}
