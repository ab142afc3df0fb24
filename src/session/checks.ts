// What tools ask before they look at the current page by other means than a capture.

import { forbid } from '../policy/policy';
import { ignoring } from '../utils/errors';
import { Capture } from './capture';
import type { Session } from './session';

export async function checkPage(session: Session): Promise<void> {
  const tab = await session.tab();
  await session.policy.checkRead(await tab.top()).catch(ignoring('navigated'));
}

/** Pixels cannot be masked, so no picture is taken of a page that shows a secret. */
export async function checkPicture(session: Session): Promise<void> {
  const { secrets } = session.policy;
  if (!secrets.any) return;
  const { masked, documents } = await Capture.take(session, { unseen: true });
  const texts = await Promise.all(documents.map((frame) => frame.call('shownTexts')));
  if (masked || texts.flat().some((text) => secrets.isIn(text)))
    forbid('The page shows a secret, so no picture is taken of it. Take a snapshot to read it.');
}
