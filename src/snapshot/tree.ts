/**
 * What both snapshot sources produce, and `render` turns into lines.
 * `Source` is whatever the producer needs to find the node again.
 */
export interface Part<Source> {
  kind: PartKind;
  source: Source;
  /** The text of a `text`, `verbatim` or `hint`; for a block, a signature that look-alike siblings share. */
  text: string;
  children: Part<Source>[];
  widget?: Widget | undefined;
  /** Of a heading. */
  level?: number | undefined;
  /** The caller wants to know this part's lines. */
  focus?: boolean | undefined;
  /** What only its style or its place shows. It is written before its content, in brackets. */
  note?: string | undefined;
  /** It is shut, so the reader is also told where it ends. */
  closed?: boolean | undefined;
  /** What sets its style, and that of the inline elements in it, for telling one part from its like. */
  classes: string;
  innerClasses: string;
}

export type PartKind =
  | 'text'
  /** Text whose white space is kept. */
  | 'verbatim'
  /** An icon's name: not drawn as text, but it names a control. */
  | 'hint'
  | 'break'
  | 'inline'
  | 'block'
  | 'heading'
  | 'item'
  | 'row'
  | 'cell'
  | 'frame';

/** Something that gets a UID. */
export interface Widget {
  role: string;
  states: string[];
  /** The name that the page gave it, apart from its content. */
  label: string;
  shape: WidgetShape;
  value?: string | undefined;
  /** The value as lines below the element, whatever its length. */
  code?: boolean | undefined;
  /** Its label is drawn on the page. */
  captioned?: boolean | undefined;
  /** Plain text that follows the element, such as a select's options. */
  note?: string | undefined;
  address?: string | undefined;
}

export type WidgetShape =
  /** It has no content to show: a field, an image. */
  | 'leaf'
  /** Its content is its name: a link, a button. */
  | 'named'
  /** It opens a region whose content follows: a dialog, a pane. */
  | 'region'
  /** Named when small, a region when large: a clickable card. */
  | 'loose'
  /** As `loose`, but left out when it holds controls, for which it probably only listens. */
  | 'listener';

/** A longer label is shown as text, and its field is named by its first words. */
export const LONGEST_LABEL = 300;

const NONE: never[] = [];

export function leaf<Source>(kind: PartKind, source: Source, text: string): Part<Source> {
  return part(kind, source, text, NONE);
}

export function branch<Source>(kind: PartKind, source: Source, widget?: Widget): Part<Source> {
  return part(kind, source, '', [], widget);
}

/** Every part has every field, as code that meets one shape of object runs faster. */
function part<Source>(kind: PartKind, source: Source, text: string, children: Part<Source>[], widget?: Widget) {
  return {
    kind,
    source,
    text,
    children,
    widget,
    level: undefined,
    focus: undefined,
    note: undefined,
    closed: undefined,
    classes: '',
    innerClasses: '',
  };
}
