// Finds fences again in a conversation, where replies are only text.

/** A fence, and the line after it that continues a cut reply. Page text cannot hold `</page`, so the first one ends it. */
const FENCE = /^<page(?: ([^\n]*))?>\n(?:[^\n]*\n)*?<\/page>(?:\nMore: [^\n]*)?/gm;
/** Read from the end, as the title before it is page text. */
const SNAPSHOT = / url="([^"]*)" snapshot="([^"]*)"( part)?$/;

export interface FenceHead {
  /** `snapshot`, `part`, `changes`, or a listing's name. */
  kind: string;
  url?: string | undefined;
  snapshotId?: string | undefined;
}

function headOf(attributes = ''): FenceHead {
  const [, url, snapshotId, part] = SNAPSHOT.exec(attributes) ?? [];
  return snapshotId ? { kind: part ? 'part' : 'snapshot', url, snapshotId } : { kind: attributes.split(' ')[0] ?? '' };
}

export function fencesIn(text: string): FenceHead[] {
  return [...text.matchAll(FENCE)].map(([, attributes]) => headOf(attributes));
}

export function replaceFences(text: string, replace: (head: FenceHead, fence: string) => string): string {
  return text.replace(FENCE, (fence, attributes?: string) => replace(headOf(attributes), fence));
}

/** For text that was cut, perhaps inside a fence. */
export function closeFence(text: string): string {
  return /^<page(?![\s\S]*^<\/page>)/m.test(text) ? `${text}\n</page>` : text;
}
