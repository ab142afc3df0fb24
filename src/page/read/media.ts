import type { Widget } from '../../snapshot/tree';

/** Adds what a player is doing. Its position is left out while it plays, as that would change with every reading. */
export function withPlayback(widget: Widget, player: HTMLMediaElement): Widget {
  const { paused, ended, muted, error, currentTime, duration } = player;
  if (error) widget.states.push('failed');
  else if (ended || !paused || currentTime) widget.states.push(ended ? 'ended' : paused ? 'paused' : 'playing');
  if (muted) widget.states.push('muted');
  if (paused && Number.isFinite(duration)) widget.note = `(at ${clock(currentTime)} of ${clock(duration)})`;
  return widget;
}

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;
}
