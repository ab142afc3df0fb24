import type { PageContext } from '../api';
import { boxOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { elementOf } from '../dom/tree';
import { richText } from '../editors/editors';
import { Cell } from './cell';
import type { Choice } from './choice';
import { Dropdown } from './dropdowns';
import { scrollPane } from './scroll';
import { nextFrame } from './timing';

export interface Option extends Omit<Choice, 'element'> {
  handle: number;
  /** How far down its list it is, which tells it from its namesakes however the list is scrolled or drawn anew. */
  top: number;
  /** Its sides, which tell the levels of a menu apart. */
  left: number;
  right: number;
}

/** The page's half of working a dropdown, and a cell, which may open into one. */
export function dropdownMethods({ win, registry, node }: PageContext) {
  let dropdown: Dropdown | undefined;
  let cell: Cell | undefined;
  const drawn = (): Promise<void> => nextFrame(win).then(() => nextFrame(win));
  return {
    /** Starts to follow the cell that the element is in, if it is. The next three speak of it. */
    watchCell(handle: number, whole = false): boolean {
      cell = Cell.at(node(handle), whole);
      return Boolean(cell);
    },
    cellEditor(): number | null {
      const editor = cell?.findEditor();
      return editor ? registry.hold(editor) : null;
    },
    cellFacts: () => ({ before: cell?.shown ?? '', hasForm: cell?.hasForm ?? false }),
    cellText: (): string | null => cell?.text() ?? null,

    /** Starts to watch a dropdown. The next methods speak of it. */
    watchDropdown(handle: number, ofCell = false): { isLink: boolean; isHovered: boolean } {
      const control = elementOf(node(handle));
      dropdown = ofCell && dropdown ? dropdown.handOver(control) : new Dropdown(win, control);
      return {
        isLink: dropdown.isLink,
        isHovered: dom(dom(control).parentElement ?? control).matches(':hover:not(body)'),
      };
    },
    openingDropdown: (): void => dropdown?.opening(),
    dropdownFolded: (): boolean => dropdown?.folded() ?? false,
    options(): Option[] {
      const choices = dropdown?.choices() ?? [];
      const pane = dropdown?.pane(choices);
      const origin = pane ? boxOf(pane).y - dom(pane).scrollTop : 0;
      return choices.map(({ element, ...rest }) => {
        const { x, y, width } = boxOf(element);
        return { ...rest, handle: registry.hold(element), top: y - origin, left: x, right: x + width };
      });
    },
    dropdownIsVirtual: (): boolean => dropdown?.isVirtual() ?? false,
    dropdownHasButton: (): boolean => dropdown?.hasButton() ?? false,
    dropdownFilter(): number | null {
      const filter = dropdown?.filter();
      return filter ? registry.hold(filter) : null;
    },
    dropdownText: (withValues = true): string | null => dropdown?.shown(withValues) ?? null,
    dropdownState: () => dropdown?.state() ?? 'closed',
    leaveDropdown: (): void => dropdown?.leave(),
    foldDropdown: (): void => dropdown?.fold(),
    async scrollOptions(screens: number): Promise<boolean> {
      const pane = dropdown?.pane();
      const moved = pane ? scrollPane(pane, { screens }).moved : false;
      if (moved) await drawn();
      return moved;
    },
    async scrollOptionsTo(top: number): Promise<void> {
      const pane = dom(dropdown?.pane());
      pane?.scrollTo({ top: top - pane.clientHeight / 2, behavior: 'instant' });
      await drawn();
    },
    /** A sum of the page's words, in their order. Numbers are left out, as they may tick. */
    wordsSum(): number {
      let sum = 0;
      for (const char of richText(dom(win.document).documentElement).replace(/\d+/g, ''))
        sum = (sum * 31 + char.charCodeAt(0)) | 0;
      return sum;
    },
  };
}
