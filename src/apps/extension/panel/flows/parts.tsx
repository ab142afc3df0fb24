import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../../../../ui';
import type { PageProps } from '../../ui/mount';
import type { SidePanel } from '../side-panel';

export interface ScreenProps extends PageProps {
  host: SidePanel;
  /** Goes to the list of flows. */
  onClose(): void;
}

/** A button for what cannot be undone. It asks again in other words, until it loses the focus. */
export function TwiceButton(props: { label: string; again: string; onClick(): void }): JSX.Element {
  const [asked, setAsked] = useState(false);
  return (
    <Button
      danger={asked}
      label={asked ? props.again : props.label}
      onBlur={() => setAsked(false)}
      onClick={({ detail }) => {
        if (detail > 1) return;
        setAsked(!asked);
        if (asked) props.onClick();
      }}
    />
  );
}
