/** An element as a snapshot shows it: `[UID:role,state,… name = value]`. */
export interface SnapshotElement {
  uid: number;
  role: string;
  states: readonly string[];
  name: string;
  value?: string | undefined;
}

export type ElementName = Pick<SnapshotElement, 'uid' | 'role' | 'name'>;

/** A stretch of a line: one element, or the text between two. `raw` is as written, `text` as the page has it. */
export interface Segment {
  raw: string;
  text: string;
  element?: SnapshotElement;
}

const SPECIAL = /[\\[\]]|<(?=\/?page)/gi;
const UID = /\\.|\[(\d+)/gs;
const ELEMENT = /\\.|\[(\d+)(?::([^\s\]]+))?(?: ((?:\\.|[^\]\\])*))?\]/gs;

/** Makes page text unable to pass for an element or a fence. */
export function escapeText(text: string): string {
  return /[\\[\]<]/.test(text) ? text.replace(SPECIAL, '\\$&') : text;
}

export function unescapeText(text: string): string {
  return text.replace(/\\([\\[\]<=|])/g, '$1');
}

/** Collapses white space, as a browser does outside preformatted text. */
export function collapse(text: string): string {
  // Replacing each single space by itself is most of the cost.
  return /[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, ' ') : text;
}

export function squeeze(text: string): string {
  return collapse(text).trim();
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** Page or model text for use inside one of our own sentences. */
export function quote(text: string, length = 120): string {
  return `"${escapeText(shorten(squeeze(text), length))}"`;
}

export function formatElement({ uid, role, states, name, value }: SnapshotElement): string {
  let text = `[${uid}`;
  if (states.length) text += `:${role},${states.join(',')}`;
  else if (role !== 'link') text += `:${role}`;
  if (name) text += ` ${name.includes('=') ? escapeText(name).replace(/(?<=^| )=(?= |$)/g, '\\=') : escapeText(name)}`;
  if (value) text += ` = ${escapeText(value)}`;
  return `${text}]`;
}

/** An element as a sentence names it: `[12:button Pay]`. */
export function formatName({ uid, role, name }: ElementName): string {
  return formatElement({ uid, role, states: [], name: shorten(name, 60) });
}

/** The line with each element's number replaced. */
export function renumber(line: string, change: (uid: number) => number): string {
  return line.includes('[') ? line.replace(UID, (all, uid?: string) => (uid ? `[${change(Number(uid))}` : all)) : line;
}

export function uidsIn(line: string): number[] {
  return [...line.matchAll(UID)].flatMap(([, uid]) => (uid ? Number(uid) : []));
}

export function parseLine(line: string): Segment[] {
  const segments: Segment[] = [];
  let end = 0;
  const textUpTo = (index: number): void => {
    const raw = line.slice(end, index);
    if (raw) segments.push({ raw, text: unescapeText(raw) });
  };
  for (const match of line.matchAll(ELEMENT)) {
    const [raw, uid, kind = 'link', label = ''] = match;
    if (!uid) continue;
    // Elements that touch are still separate words.
    if (end && end === match.index) segments.push({ raw: '', text: ' ' });
    textUpTo(match.index);
    end = match.index + raw.length;
    const [role = 'link', ...states] = kind.split(',');
    const divide = /(?:^| )= /.exec(label);
    const name = unescapeText(divide ? label.slice(0, divide.index) : label);
    const value = divide ? unescapeText(label.slice(divide.index + divide[0].length)) : undefined;
    const text = value === undefined ? name : `${name} ${value}`;
    segments.push({ raw, text, element: { uid: Number(uid), role, states, name, value } });
  }
  textUpTo(line.length);
  return segments;
}

/** The elements in a snapshot or any other reply, in order. */
export function parseElements(text: string): SnapshotElement[] {
  return parseLine(text).flatMap(({ element }) => element ?? []);
}

/** What a person would read in a line: no UIDs, roles or escapes. */
export function plainText(line: string): string {
  if (!/[[\\]/.test(line)) return line;
  return parseLine(line)
    .map(({ text }) => text)
    .join('');
}

export function attribute(name: string, value: string, length = 200): string {
  return `${name}="${escapeText(shorten(squeeze(value), length)).replaceAll('"', "'")}"`;
}

/** Marks `lines`, which are already escaped, as coming from the page. */
export function fence(head: string, lines: readonly string[]): string {
  return lines.length ? `<page ${head}>\n${lines.join('\n')}\n</page>` : `<page ${head}>\n</page>`;
}
