import type { Part } from '../../snapshot/tree';

export function isStruck(tag: string, style: CSSStyleDeclaration): boolean {
  return tag === 'del' || style.textDecorationLine.includes('line-through');
}

/** Puts `~~` round the words, of which each line and each control has its own. */
export function strike(parts: Part<Node>[]): void {
  let run: Part<Node>[] = [];
  const close = (): void => {
    const [first, last] = [run[0], run.at(-1)];
    if (first) first.text = first.text.replace(/\S/, '~~$&');
    if (last) last.text = `${last.text.trimEnd()}~~${last.text.slice(last.text.trimEnd().length)}`;
    run = [];
  };
  for (const part of parts) {
    if (part.kind === 'text' || part.kind === 'verbatim') {
      if (part.text.trim()) run.push(part);
    } else {
      close();
      strike(part.children);
    }
  }
  close();
}
