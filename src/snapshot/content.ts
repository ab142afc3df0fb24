import { squeeze } from './format';
import type { Part } from './tree';

/** What lies inside a widget. */
export interface Content<Source> {
  /** Its text and its icons' names, without those of the controls in it. */
  name: string;
  /** Of that, the text that is drawn. */
  drawn: string;
  /** The widgets in it, which follow it in the snapshot. */
  inner: Part<Source>[];
  controls: number;
  /** It holds a table, code or a frame, which one line cannot show. */
  structured: boolean;
  heading: Part<Source> | undefined;
  focus: boolean;
}

const LONG_CAPTION = 40;
const LONGEST_ICON_NAME = 20;

export function contentOf<Source>(root: Part<Source>): Content<Source> {
  const content: Content<Source> = {
    name: '',
    drawn: '',
    inner: [],
    controls: 0,
    structured: false,
    heading: undefined,
    focus: false,
  };
  const captions: string[] = [];
  const hints: string[] = [];
  const visit = ({ children }: Part<Source>): void => {
    for (const part of children) {
      const { kind, widget } = part;
      const isListing = kind === 'verbatim' && part.text.trim().includes('\n');
      if (kind === 'frame' || kind === 'row' || isListing) content.structured = true;
      if (widget && (widget.shape !== 'region' || widget.role !== 'group')) {
        content.inner.push(part);
        if (widget.role !== 'img') content.controls++;
        else if (widget.label) {
          captions.push(widget.label);
          content.name += ` ${widget.label} `;
        }
        continue;
      }
      if (part.focus) content.focus = true;
      if (kind === 'text' || kind === 'verbatim') {
        content.name += part.text;
        content.drawn += part.text;
      } else if (kind === 'hint') {
        hints.push(part.text);
        content.name += ` ${part.text} `;
      } else {
        if (kind === 'heading') content.heading ??= part;
        content.name += ' ';
        content.drawn += ' ';
        visit(part);
        content.name += ' ';
        content.drawn += ' ';
      }
    }
  };
  visit(root);
  const same = content.name === content.drawn;
  content.drawn = squeeze(content.drawn);
  content.name = same ? content.drawn : squeeze(content.name);
  // An icon is often called what the words beside it say.
  const hint = hints.length === 1 && !captions.length ? hints[0] : undefined;
  if (hint && repeats(hint, content.drawn)) content.name = content.drawn;
  else if (hint && ` ${hint} `.includes(` ${content.drawn} `)) content.name = hint;
  // Teasers often repeat their headline as the picture's alt text.
  if (
    captions.length === 1 &&
    captions.every((text) => text === content.drawn || (text.length >= LONG_CAPTION && content.drawn.startsWith(text)))
  ) {
    content.name = content.drawn;
  }
  return content;
}

/** Whether the words after an icon begin with its name. */
function repeats(icon: string, text: string): boolean {
  const isName = icon === text || icon.length <= LONGEST_ICON_NAME;
  return isName && text.startsWith(icon) && !/[\p{L}\d]/u.test(text[icon.length] ?? '');
}

/** All the text that is drawn in a part, also that of its controls. */
export function wholeText<Source>(part: Part<Source>): string {
  const read = ({ text, kind, children }: Part<Source>): string =>
    kind === 'text' || kind === 'verbatim' ? text : ` ${children.map(read).join('')} `;
  return squeeze(read(part));
}

/** Whether a row reads well as one line. Rows of a layout table do not. */
export function isDataRow<Source>(row: Part<Source>): boolean {
  let room = 0;
  const fits = (part: Part<Source>): boolean => {
    const { kind } = part;
    if (kind === 'text') room -= part.text.trim().length;
    else if (kind === 'verbatim') return !part.text.trim().includes('\n');
    else if (kind === 'row' || kind === 'frame' || part.widget?.code) return false;
    return room > 0 && part.children.every(fits);
  };
  return row.children.every((cell) => {
    room = 600;
    return fits(cell);
  });
}
