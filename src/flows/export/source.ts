// A flow's templates as JavaScript. Whatever a page or a user wrote stays inside a literal.
import { squeeze } from '../../snapshot/format';
import { WILDCARDS } from '../template';
import type { Helper } from './helpers';

type Piece = { text: string } | { code: string } | { wildcard: string };

const SLOT = /(\\\{\{|\{\{\s*(?:secret:\s*[\w-]+|[#*]|[\p{L}\p{N}_-]+)\s*\}\})/u;
const IDENTIFIER = /^(?!__proto__$)[\p{ID_Start}_]\p{ID_Continue}*$/u;

/** JSON leaves as they are the characters that end a line of code, or that reorder it on the screen. */
const escaped = (text: string): string =>
  JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\(.)/g, (all, char) => (char === '"' ? char : all))
    .replace(/[\u2028-\u202e\u2066-\u2069]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);

export const string = (text: string): string => `'${escaped(text).replaceAll("'", "\\'")}'`;
export const keyOf = (name: string): string => (IDENTIFIER.test(name) ? name : `[${string(name)}]`);
export const memberOf = (name: string): string => `data${IDENTIFIER.test(name) ? '.' : ''}${keyOf(name)}`;

function joined(pieces: Piece[]): string {
  const [only] = pieces;
  if (pieces.length === 1 && only && 'code' in only) return only.code;
  const texts = pieces.flatMap((piece) => ('text' in piece ? piece.text : []));
  if (texts.length === pieces.length) return string(texts.join(''));
  const inner = pieces.map((piece) =>
    'code' in piece ? `\${${piece.code}}` : escaped('text' in piece ? piece.text : '').replace(/[`$]/g, '\\$&'),
  );
  return `\`${inner.join('')}\``;
}

export interface PatternOptions {
  /** Expression source for both ends. */
  start?: string;
  end?: string;
  /** The page's text has not had its white space collapsed. */
  raw?: boolean;
  /** In the path of an address, a number is only digits. */
  path?: boolean;
}

/** Writes expressions, and notes what they need above and below the test. */
export class Source {
  readonly helpers = new Set<Helper>();
  /** The names of the secrets that the steps use. */
  readonly secrets = new Set<string>();

  helper(name: Helper): string {
    this.helpers.add(name);
    return name;
  }

  hasWildcard(template: string): boolean {
    return this.pieces(template).some((piece) => 'wildcard' in piece);
  }

  hasWords(template: string): boolean {
    return this.pieces(template).some((piece) => 'text' in piece && /\p{L}/u.test(piece.text));
  }

  /** A value to type, in which a wildcard is only text. */
  text(template: string): string {
    return joined(
      this.pieces(template).map((piece) => ('wildcard' in piece ? { text: `{{${piece.wildcard}}}` } : piece)),
    );
  }

  /** A variable at the start is the address or its beginning; any other is one part of it. */
  address(template: string): string {
    const encode = (piece: Piece, index: number): Piece =>
      'code' in piece && index ? { code: `encodeURIComponent(${piece.code})` } : piece;
    return joined(this.pieces(template).map(encode));
  }

  pattern(template: string, { start = '^', end = '$', raw, path }: PatternOptions = {}): string {
    const pieces = this.pieces(squeeze(template)).map((piece): Piece => {
      if ('wildcard' in piece)
        return { text: path && piece.wildcard === '#' ? String.raw`\d+` : (WILDCARDS[piece.wildcard] as string) };
      if ('code' in piece) return { code: `${this.helper('literal')}(${piece.code})` };
      const text = piece.text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
      return { text: raw ? text.replaceAll(' ', String.raw`\s+`) : text };
    });
    const all = [{ text: start }, ...pieces, { text: end }];
    const source = all.map((piece) => ('text' in piece ? piece.text : '')).join('');
    const plain = all.every((piece) => 'text' in piece) && !/\p{C}|^$/u.test(source);
    return plain ? `/${source}/` : `new RegExp(${joined(all)})`;
  }

  private pieces(template: string): Piece[] {
    return template.split(SLOT).flatMap((part, index): Piece | [] => {
      if (index % 2 === 0) return part ? { text: part } : [];
      if (part.startsWith('\\')) return { text: '{{' };
      const name = part.slice(2, -2).replace(/\s/g, '');
      if (Object.hasOwn(WILDCARDS, name)) return { wildcard: name };
      if (name.startsWith('secret:')) this.secrets.add(name.slice('secret:'.length));
      return { code: memberOf(name) };
    });
  }
}
