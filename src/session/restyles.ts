import type { Frame } from '../drivers/types';
import { escapeText, formatName } from '../snapshot/format';
import type { Capture } from './capture';
import type { Session } from './session';

/** A changed line for each element that the last action's input changed only in style. */
export async function restyledLines({ uids, mask }: Session, { documents }: Capture): Promise<string[]> {
  const inFrame = async (frame: Frame): Promise<string[]> =>
    (await frame.call('restyled').catch(() => [])).map(({ name, how }) => {
      const what = name ? formatName({ ...name, uid: uids.uidOf(frame, name.uid), name: mask(name.name) }) : 'The page';
      return `+ ${what} (${escapeText(mask(how))})`;
    });
  return (await Promise.all(documents.map(inFrame))).flat();
}
