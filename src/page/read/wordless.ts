// Parts for what a picture alone says.
import { branch, leaf, type Part } from '../../snapshot/tree';
import { isMapOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { isIgnored, isRendered, isTag } from '../dom/tree';
import { familyOf, firstOf, iconName, swatchColour } from './icons';
import { ariaName } from './names';
import { type WidgetContext, widgetOf } from './widgets';

/** The areas of a picture's image map. */
export function areasOf(image: HTMLImageElement, context: WidgetContext): Part<Node>[] {
  const maps = dom(image.getRootNode() as Document).querySelectorAll('map');
  const areas = [...maps].find((map) => isMapOf(image, map))?.querySelectorAll('area') ?? [];
  return [...areas]
    .filter((area) => !isIgnored(area) && (area.href || area.alt))
    .map((area) => branch<Node>('inline', area, widgetOf(area, 'area', area.href ? '' : 'button', context)));
}

/** An icon beside words decorates them, but one that has a cell to itself is the cell's value: a tick, a red light. */
export function nameWordlessCell({ source, children }: Part<Node>): void {
  if (!dom(source as Element).firstElementChild || children.some(hasContent)) return;
  const inner = familyOf(source as Element).slice(1);
  if (inner.some((each) => isIgnored(each) || isTag(each, 'label'))) return;
  const drawn = inner.filter((each) => isRendered(each) || dom(each).localName === 'use');
  const name = firstOf(drawn, (each) => dom(each).getAttribute('title') || ariaName(each) || iconName(each));
  const seen = name || firstOf(drawn, swatchColour);
  if (seen) children.push(leaf('hint', source, `(${seen})`));
}

function hasContent({ widget, kind, children }: Part<Node>): boolean {
  return Boolean(widget) || kind === 'hint' || children.some(hasContent);
}
