import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from './buttons';
import { IconButton } from './icons';
import type { Strings } from './strings';

interface Props {
  label: string;
  t: Strings;
  onDelete(): void;
  /** The buttons beside it, which make room for the question. */
  children?: ComponentChildren;
}

/** A bin that asks first. */
export function DeleteButton({ label, t, onDelete, children }: Props): JSX.Element {
  const [asking, setAsking] = useState(false);
  const keep = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => keep.current?.focus(), [asking]);
  // The second half of a double click lands on whatever the first half put there.
  const single = (act: () => void) => (event: MouseEvent) => event.detail < 2 && act();
  return asking ? (
    <>
      <Button danger label={t.confirmDelete} onClick={single(onDelete)} />
      <Button label={t.keep} ref={keep} onClick={single(() => setAsking(false))} />
    </>
  ) : (
    <>
      {children}
      <IconButton name="trash" label={label} onClick={() => setAsking(true)} />
    </>
  );
}
