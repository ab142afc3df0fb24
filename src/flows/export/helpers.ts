// The few functions that an exported test may need below it, and the Playwright types that each uses.
import { CHOSEN, STATE_DATA } from '../../utils/state-marks';

export const HELPERS = {
  near: {
    types: ['Locator'],
    source: `/** The control in the smallest row, card or section that holds these texts. */
function near(control: Locator, ...texts: (string | RegExp)[]) {
  const page = control.page();
  let boxes = page.locator('*').filter({ has: control });
  for (const text of texts) {
    const exact = { exact: true };
    const whole = page.getByText(text, exact).or(page.getByAltText(text, exact)).or(page.getByTitle(text, exact));
    const has = typeof text === 'string' ? whole.or(page.locator(\`text=\${JSON.stringify(text)}\`)) : whole;
    boxes = boxes.filter({ has });
  }
  return boxes.filter({ hasNot: boxes }).locator(control);
}`,
  },
  combobox: {
    types: ['Page'],
    source: `/** By its label, or else by the caption inside it, which gives a combobox no accessible name. */
function combobox(page: Page, name: string | RegExp) {
  const captioned = page.getByRole('combobox').filter({ has: page.getByText(name, { exact: true }) });
  return page.getByRole('combobox', { name, exact: true }).or(captioned);
}`,
  },
  choose: {
    types: ['FrameLocator', 'Locator', 'Page'],
    source: `/** Picks an option of a native select, or of a dropdown that a script draws. */
async function choose(control: Locator, label: string, root: Page | FrameLocator = control.page()) {
  if (await control.evaluate((element) => element.matches('select'))) {
    await control.selectOption({ label });
    return;
  }
  // Such a control is often covered by the text that it shows.
  await control.click({ force: true });
  if (await control.evaluate((element) => element.matches('input:read-write'))) await control.fill(label);
  const option = root.getByRole('option', { name: label, exact: true }).or(root.getByText(label, { exact: true }));
  await option.filter({ visible: true }).last().click();
}`,
  },
  isSelected: {
    types: ['Locator'],
    source: `/** By its ARIA state, or else by a class of its own or of a box that holds nothing else. */
function isSelected(control: Locator) {
  return control.evaluate((element) => {
    let marks = '';
    for (let box: Element | null = element; box; box = box.parentElement) {
      if (box !== element && box.childElementCount > 1) break;
      // A class such as active:bg-blue only waits for a state.
      marks += [...box.classList].map((name) => (name.includes(':') ? '' : \` \${name}\`)).join('');
      for (const { name, value } of box.attributes) {
        const isState = ${STATE_DATA}.test(name);
        if (isState && value !== 'false') marks += \` \${name} \${value}\`;
      }
    }
    const words = marks.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase();
    const chosen = ${CHOSEN};
    return element.ariaSelected ? element.ariaSelected === 'true' : chosen.test(words);
  });
}`,
  },
  upload: {
    types: ['Locator'],
    source: `/** Gives files, one path a line, to the chooser that a control opens. */
async function upload(control: Locator, paths: string) {
  const chooser = control.page().waitForEvent('filechooser');
  await control.click();
  await (await chooser).setFiles(paths.split('\\n'));
}`,
  },
  statusOf: {
    types: ['Page'],
    source: `/** The status of the next such request. */
async function statusOf(page: Page, method: string, path: RegExp) {
  const response = await page.context().waitForEvent(
    'response',
    (each) => each.request().method() === method && path.test(new URL(each.url()).pathname),
  );
  return response.status();
}`,
  },
  literal: {
    types: [],
    source: String.raw`/** A text as a part of a regular expression. */
function literal(text: string) {
  return text.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+');
}`,
  },
} satisfies Record<string, { types: string[]; source: string }>;

export type Helper = keyof typeof HELPERS;
