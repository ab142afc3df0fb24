// Which neighbouring lines say the same in fewer tokens as one.

/** A line of one plain link or button. Lines of several may be rows, which must stay apart. */
const MENU_ITEM = /^(?:\* )?\[\d+(?::button)?(?: [^\]\\]*)?\]$/;
const NAMED_REGION_OR_FIELD =
  /^\[\d+:(?:\w+box|spinbutton|slider|radio\w*|switch|group|list|form)[^ \]]* ([^\]\\]+?)(?:\]| = )/;
const TICKED = /\[\d+:(?:checkbox|radio|switch)[^ \]]* ([^\]\\]+)\]$/;
const GROUP = /^(?:\* )?\[\d+:(?:radio)?group[^ \]]* ([^\]\\]+)\]$/;
const PLAIN_GROUP = /^(\* )?\[\d+:group ([^\]\\]+)\]$/;
const BUTTON = /^\[\d+:button[^ \]]* ([^\]\\]+?)(?:\]| = )/;
const LONGEST = 160;

/** `line` merged into the one before, or undefined. `last` is the last line that went into that one. */
export function merge(before: string, last: string, line: string): string | undefined {
  // A caption after its checkbox, or a legend under its group, is that one's name already.
  const repeats = before.endsWith(']') && before.endsWith(` ${line}]`);
  if (repeats && (TICKED.exec(before) ?? GROUP.exec(before))?.[1] === line) return before;
  if (line[0] !== '[' || before.length >= LONGEST) return undefined;
  if (before.length + line.length < LONGEST && MENU_ITEM.test(line) && MENU_ITEM.test(last)) return before + line;
  // A caption above its field is the field's name already.
  const name = NAMED_REGION_OR_FIELD.exec(line)?.[1];
  if (name && (before === name || before === `* ${name}`)) return before === name ? line : `* ${line}`;
  // So is the name of a group that only wraps a button.
  const [, mark = '', wrapper] = PLAIN_GROUP.exec(before) ?? [];
  return wrapper && BUTTON.exec(line)?.[1] === wrapper ? mark + line : undefined;
}
