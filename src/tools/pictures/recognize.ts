import { originOf } from '../../policy/sites';
import type { Reply } from '../../session/reply';
import type { Session } from '../../session/session';
import type { Handle } from '../../session/uids';
import { escapeText, quote } from '../../snapshot/format';
import { ignoring, PagehandError } from '../../utils/errors';
import { abortable } from '../../utils/waiting';
import { download, looksPublic } from '../../vision/address';
import type { ImageSource, Recognition } from '../../vision/types';
import { Vision } from '../../vision/vision';
import { extra } from '../extras';
import type { ToolContext } from '../tool';
import { framesIn, unlessTop } from './camera';
import { clipOf, sourceOf } from './source';

interface Input {
  uid?: number | undefined;
  imageUrl?: string | undefined;
  question?: string | undefined;
}

interface Subject {
  source: ImageSource;
  /** The picture on the page, which gets the description. */
  picked?: Handle;
}

const visions = new WeakMap<Session, Vision>();

export async function recognize(input: Input, context: ToolContext): Promise<Reply> {
  const { session, signal } = context;
  const vision = visions.get(session) ?? new Vision(session.options.vision);
  visions.set(session, vision);
  const { source, picked } = await abortable(find(input, Boolean(await vision.model()), context), signal);
  const question = input.question?.trim() || undefined;
  const { thumbnail, kind, marked, text: plain } = await vision.recognize(source, { question, signal });
  // A mark within a secret would keep it from being masked.
  const text = marked && session.mask(plain) === plain ? marked : plain;
  if (picked && text && kind !== 'answer') {
    await extra(picked.frame, 'describePicture', text, kind === 'text').catch(ignoring('navigated'));
  }
  return { ...reply({ kind, text: session.mask(text) }, question, text === marked), thumbnail };
}

function reply({ kind, text }: Recognition, question: string | undefined, unsure: boolean): Reply {
  const unanswered = question ? ', so the question is not answered' : '';
  if (!text)
    return { message: `Found no text in the image. With no vision model set, only text can be read${unanswered}.` };
  const ending = (omitted: number): string =>
    omitted ? `${omitted} more lines did not fit. The user can raise --max-tokens.` : '';
  return {
    message:
      kind === 'text'
        ? `Read text only (no vision model is set${unanswered})${unsure ? '. A word with (?) may be misread' : ''}:`
        : undefined,
    view: { kind: 'list', name: 'image', lines: escapeText(text).split('\n'), ending },
  };
}

async function find({ uid, imageUrl }: Input, forModel: boolean, context: ToolContext): Promise<Subject> {
  const { session } = context;
  if (uid !== undefined) {
    const target = await session.resolve(uid);
    await session.policy.checkRead(target.frame);
    const handle = target.element.role === 'frame' ? null : await extra(target.frame, 'pickPicture', target.handle);
    const picked = handle ? { frame: target.frame, handle } : undefined;
    if (picked) return { picked, source: await sourceOf(picked, forModel, context) };
    // A chart may be drawn with plain boxes, and a document in a frame.
    const bytes = await clipOf(target, context);
    if (bytes) return { source: { bytes } };
    throw new PagehandError('input', `${target.label} shows no image. Give the UID of an "img" element.`);
  }
  if (!imageUrl?.trim()) throw new PagehandError('input', 'Give the "uid" of an image, or its "imageUrl".');
  for (const frame of await framesIn(await (await session.tab()).top())) {
    if (await session.policy.refusalOf(frame).catch(() => true)) continue;
    const handle = await extra(frame, 'pickPicture', imageUrl).catch(unlessTop(frame));
    const picked = handle ? { frame, handle } : undefined;
    if (picked) return { picked, source: await sourceOf(picked, forModel, context) };
  }
  return { source: await fromAllowedSite(imageUrl.trim(), context) };
}

/** Page text must not be able to have just any address fetched, so only a site that the user named will do. */
async function fromAllowedSite(address: string, { session, signal }: ToolContext): Promise<ImageSource> {
  const check = (each: string): void => {
    if (session.options.rules?.allowedSites && originOf(each) && session.policy.allowsSite(each)) return;
    throw new PagehandError(
      'forbidden',
      `${quote(each, 200)} is neither an image on this page nor on a site that the user allowed. Give the image's "uid".`,
    );
  };
  check(address);
  const bytes = await download(address, { signal, checkRedirect: check });
  return { bytes, publicUrl: looksPublic(address) ? address : undefined };
}
