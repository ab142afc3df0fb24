import { originOf } from '../../policy/sites';
import { type Session, unlessNavigated } from '../../session/session';
import { escapeText, fence, quote } from '../../snapshot/format';
import { countFitting } from '../../snapshot/tokens';
import { PagehandError } from '../../utils/errors';
import { abortable } from '../../utils/waiting';
import { download, looksPublic } from '../../vision/address';
import type { ImageSource, Recognition } from '../../vision/types';
import { Vision } from '../../vision/vision';
import type { Handle } from '../act/step';
import { extra } from '../extras';
import type { ToolContext, ToolResult } from '../tool';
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

export async function recognize(input: Input, context: ToolContext): Promise<ToolResult> {
  const { session, signal, budget } = context;
  const vision = visions.get(session) ?? new Vision(session.options.vision);
  visions.set(session, vision);
  const { source, picked } = await abortable(find(input, Boolean(await vision.model()), context), signal);
  const question = input.question?.trim() || undefined;
  const { thumbnail, ...recognition } = await vision.recognize(source, { question, signal });
  const { kind, text } = recognition;
  if (picked && text && kind !== 'answer') {
    await extra(picked.frame, 'describePicture', text, kind === 'text').catch(unlessNavigated);
  }
  return { text: reply(recognition, question, budget), ...(thumbnail && { thumbnail }) };
}

function reply({ kind, text }: Recognition, question: string | undefined, budget: number): string {
  const unanswered = question ? ', so the question is not answered' : '';
  if (!text) return `Found no text in the image. With no vision model set, only text can be read${unanswered}.`;
  const lines = escapeText(text).split('\n');
  const count = countFitting(lines, budget - 80) || 1;
  return [
    ...(kind === 'text' ? [`Read text only (no vision model is set${unanswered}):`] : []),
    fence('image', lines.slice(0, count)),
    ...(count < lines.length
      ? [`${lines.length - count} more lines did not fit. The user can raise --max-tokens.`]
      : []),
  ].join('\n');
}

async function find({ uid, imageUrl }: Input, forModel: boolean, context: ToolContext): Promise<Subject> {
  const { session } = context;
  if (uid !== undefined) {
    const target = await session.resolve(uid);
    await session.policy.checkRead(target.frame);
    const handle = target.role === 'frame' ? null : await extra(target.frame, 'pickPicture', uid);
    const picked = handle ? { frame: target.frame, uid: handle } : undefined;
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
    const picked = handle ? { frame, uid: handle } : undefined;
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
