import { dom } from '../../page/dom/native';
import { LOGO } from '../../ui/logo';
import type { PanelElement } from './host';
import css from './launcher.css?raw';
import type { PanelOptions } from './options';

const SVG = 'http://www.w3.org/2000/svg';

/** Draws the button that stands in for the panel until that has loaded, with the reason if it could not. */
export function showLauncher(
  { root, screen }: PanelElement,
  options: PanelOptions,
  onClick: () => void,
  problem?: string,
): void {
  if (!root.adoptedStyleSheets.length) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [sheet];
  }
  const icon = dom(document).createElementNS(SVG, 'svg');
  icon.setAttribute('viewBox', '0 0 24 24');
  icon.appendChild(dom(document).createElementNS(SVG, 'path')).setAttribute('d', LOGO);
  const button = Object.assign(dom(document).createElement('button'), {
    type: 'button',
    className: `dock launcher ${options.position ?? 'right'}`,
    ariaLabel: problem ?? options.title ?? 'Pagehand',
    ariaExpanded: 'false',
    onclick: onClick,
  });
  button.append(icon, problem ?? '');
  screen.replaceChildren(button);
}
