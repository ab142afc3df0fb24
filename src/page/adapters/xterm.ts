/** The text of xterm.js's screen, if this element is that. Each colour is a box of its own there, which would part words. */
export function terminalText(element: Element, classes: string): string | undefined {
  if (!classes.startsWith('xterm-rows')) return undefined;
  const rows = [...element.children].map((row) => (row.textContent ?? '').replaceAll('\u00a0', ' ').trimEnd());
  return rows.join('\n').trimEnd();
}
