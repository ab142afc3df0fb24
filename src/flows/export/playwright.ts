import { parseKey } from '../../page/act/keys';
import { messageOf, PagehandError } from '../../utils/errors';
import { describeStep, type Flow, type Step, type Target, variablesOf } from '../flow';
import { HELPERS } from './helpers';
import { keyOf, memberOf, Source, string } from './source';

/** Pagehand's own words for what has no role. Only its text can find such an element. */
const ROLELESS = /^(text|clickable|draggable|dropzone|scrollable|overlay|frame|audio)$/;
const ANSWERS = ['accept', 'dismiss'];
const HISTORY: Record<string, string> = { back: 'goBack', forward: 'goForward', reload: 'reload' };
const ANY_FRAME = 'page.frameLocator()';
const LAST_TAB = 'context.pages().at(-1)!';
const WRITE = /^([A-Z]+) (\/\S*) ([23])xx$/;

function noEquivalent(why: string): never {
  throw new PagehandError('unsupported', why);
}

/** The flow as a test for Playwright's runner. `environmentName` names the place of a value that has no default. */
export function toPlaywright(flow: Flow, environmentName: (variable: string) => string): string {
  const writer = new TestWriter();
  const body = flow.steps.flatMap((step, index) => {
    try {
      return writer.step(step, flow.steps.slice(index + 1), index + 1);
    } catch (error) {
      const which = `Step ${index + 1}, ${describeStep(step)}`;
      throw new PagehandError('unsupported', `${which}, has no equivalent in Playwright: ${messageOf(error)}`);
    }
  });
  const { helpers, secrets } = writer.source;
  const entries = [
    ...variablesOf(flow).map(({ name, value, password }) => ({
      name,
      value: password ? undefined : value,
      from: environmentName(name),
    })),
    ...[...secrets].map((name) => ({ name: `secret:${name}`, value: undefined, from: name })),
  ];
  const fromEnvironment = (name: string): string =>
    `process.env${/^[a-z_]\w*$/i.test(name) ? `.${name}` : `[${string(name)}]`} ?? ''`;
  const data = entries.map(
    ({ name, value, from }) => `  ${keyOf(name)}: ${value === undefined ? fromEnvironment(from) : string(value)},`,
  );
  const checks = entries
    .filter(({ value }) => value === undefined)
    .map(({ name, from }) => `expect(${memberOf(name)}, ${string(`${from} is set`)}).toBeTruthy();`);
  const used = Object.entries(HELPERS).flatMap(([name, helper]) => (helpers.has(name as never) ? helper : []));
  const types = [...new Set(used.flatMap((helper): string[] => helper.types))].sort().map((name) => `type ${name}, `);
  const title = flow.task?.trim().split('\n')[0] || 'recorded flow';
  const fixtures = writer.usesTabs ? 'context, page' : 'page';
  const lines = [...checks, ...body].map((line) => `  ${line}`);
  return `${[
    `import { expect, ${types.join('')}test } from '@playwright/test';`,
    ...(data.length ? [['const data = {', ...data, '};'].join('\n')] : []),
    [`test(${string(title)}, async ({ ${fixtures} }) => {`, ...lines, '});'].join('\n'),
    ...used.map(({ source }) => source),
  ].join('\n\n')}\n`;
}

class TestWriter {
  readonly source = new Source();
  usesTabs = false;
  /** Where the step in hand looks for its targets. */
  private inFrame = false;

  /** What must be set up before the action, the action, and what must hold after it. */
  step(step: Step, rest: Step[], number: number): string[] {
    const end = rest.findIndex((each) => !ANSWERS.includes(each.do));
    const answers = rest.slice(0, end < 0 ? undefined : end);
    // A dialog blocks the action until it is answered, so its step is a part of that action.
    if (ANSWERS.includes(step.do)) return number > 1 ? [] : noEquivalent('no step opens its dialog.');
    this.inFrame = Boolean(step.frame);
    // What a step brings up is often the frame that the next works in.
    const showsInFrame = Boolean(step.frame ?? rest[answers.length]?.frame);
    const outcomes = [step, ...answers].map((each, index) => this.outcome(each, number + index, showsInFrame));
    const counts = [step.on, step.to].flatMap((target) =>
      target?.of ? `await expect(${this.locator({ ...target, nth: undefined })}).toHaveCount(${target.of});` : [],
    );
    return [
      ...counts,
      ...outcomes.flatMap(({ before }) => before),
      ...this.answers(answers),
      ...this.action(step, number),
      ...outcomes.flatMap(({ after }) => after),
    ];
  }

  private answers([first, ...rest]: Step[]): string[] {
    if (!first) return [];
    const answer = `dialog.${first.do}(${first.value === undefined ? '' : this.source.text(first.value)})`;
    if (!rest.length) return [`page.once('dialog', (dialog) => ${answer});`];
    const inner = [...this.answers(rest), `return ${answer};`].map((line) => `  ${line}`);
    return [`page.once('dialog', (dialog) => {`, ...inner, '});'];
  }

  private action(step: Step, number: number): string[] {
    const { source } = this;
    const { on, to, at, value: template = '', find, path, hold, modifiers } = step;
    const value = (): string => source.text(template);
    const target = (): string => (on ? this.locator(on) : noEquivalent('it has no target.'));
    const point = at && `{ x: ${at[0]}, y: ${at[1]} }`;
    const keys = modifiers?.split('+').map((key) => string(parseKey(key).key));
    const options = (...given: (string | undefined | 0)[]): string =>
      given.some(Boolean) ? `{ ${given.filter(Boolean).join(', ')} }` : '';
    const pointer = (button?: string): string =>
      options(
        button,
        point && `position: ${point}`,
        keys && `modifiers: [${keys.join(', ')}]`,
        hold && `delay: ${hold}`,
      );
    const run = (code: string): string[] => [`await ${code};`];
    if (step.do.endsWith('_tab')) this.usesTabs = true;
    switch (step.do) {
      case 'open':
        return run(Object.hasOwn(HISTORY, template) ? `page.${HISTORY[template]}()` : this.goto(template));
      case 'click':
      case 'dblclick':
      case 'hover':
        return run(`${target()}.${step.do}(${pointer()})`);
      case 'rightclick':
        return run(`${target()}.click(${pointer("button: 'right'")})`);
      case 'check':
      case 'uncheck':
        return run(`${target()}.${step.do}()`);
      case 'fill':
        if (find !== undefined) noEquivalent('its fill cannot replace one passage. Fill the whole text.');
        return run(`${target()}.fill(${value()})`);
      case 'type':
        return on
          ? [...run(`${target()}.press('End')`), ...run(`${target()}.pressSequentially(${value()})`)]
          : run(`page.keyboard.type(${value()})`);
      case 'press': {
        const { key, modifiers: held } = parseKey(template);
        const name = [...held, key === ' ' ? 'Space' : key].join('+');
        return run(`${on ? target() : 'page.keyboard'}.press(${string(name)})`);
      }
      case 'select':
        return run(`${source.helper('choose')}(${target()}, ${value()}${this.inFrame ? `, ${ANY_FRAME}` : ''})`);
      case 'upload':
        return run(`${source.helper('upload')}(${target()}, ${value()})`);
      case 'drag':
        if (!to || path || hold || keys) noEquivalent('its dragTo only goes straight from one element to another.');
        return run(
          `${target()}.dragTo(${this.locator(to)}, ${options('steps: 8', point && `targetPosition: ${point}`)})`,
        );
      case 'scroll': {
        const screens = Number(template || 1);
        if (!Number.isFinite(screens)) noEquivalent('only a number of screens down or up can be scrolled.');
        const wheel = `page.mouse.wheel(0, ${screens} * (page.viewportSize()?.height ?? 720))`;
        return [...(on ? run(`${target()}.hover()`) : []), ...run(wheel)];
      }
      case 'wait':
        return template.trim() ? run(`expect(${this.shown(value())}.first()).toBeVisible()`) : [];
      case 'new_tab':
        return ['page = await context.newPage();', ...(template ? run(this.goto(template)) : [])];
      case 'select_tab':
        return [...run(`expect.poll(() => ${this.tab(template)}).toBeDefined()`), `page = ${this.tab(template)};`];
      case 'close_tab':
        return [
          ...run(`${template ? this.tab(template) : 'page'}.close()`),
          `if (page.isClosed()) page = ${LAST_TAB};`,
        ];
      default:
        return noEquivalent(`it has nothing that does ${step.do}. Take step ${number} out of a copy of the flow.`);
    }
  }

  private outcome(
    { expect = {}, sends = [], on, tab }: Step,
    number: number,
    inFrame: boolean,
  ): { before: string[]; after: string[] } {
    const { source } = this;
    const { url, text, gone, changed, value, state } = expect;
    const [before, after]: [string[], string[]] = [[], []];
    const own = (): string => (on ? this.locator(on) : noEquivalent('it expects something of a target that it lacks.'));
    const writes = sends.flatMap((pattern) => [WRITE.exec(pattern) ?? []].filter(({ length }) => length));
    for (const [index, [, method = '', path = '', digit]] of writes.entries()) {
      const name = `status${number}${index ? `_${index + 1}` : ''}`;
      before.push(
        `const ${name} = ${source.helper('statusOf')}(page, ${string(method)}, ${source.pattern(path, { path: true })});`,
      );
      after.push(`expect(await ${name}).toBeLessThan(${Number(digit) + 1}00);`);
    }
    if (tab) {
      this.usesTabs = true;
      before.push(
        `const tab${number} = ${tab === 'opens' ? "context.waitForEvent('page')" : "page.waitForEvent('close')"};`,
      );
      after.push(
        ...(tab === 'opens' ? [`page = await tab${number};`] : [`await tab${number};`, `page = ${LAST_TAB};`]),
      );
    }
    const saying = (template: string): string => this.saying(template, inFrame);
    if (url) {
      const route =
        url.includes('#/') || url.includes('#!/') ? "url.pathname + url.hash.split('?')[0]" : 'url.pathname';
      const test = url.includes('{{')
        ? `${source.pattern(url, { path: true })}.test(${route})`
        : `${route} === ${string(url)}`;
      after.push(`await expect(page).toHaveURL((url) => ${test});`);
    }
    if (text) after.push(`await expect(${saying(text)}.first()).toBeVisible();`);
    if (gone) {
      before.push(`const count${number} = await ${saying(gone)}.count();`);
      after.push(`await expect.poll(() => ${saying(gone)}.count()).toBeLessThan(count${number} || 1);`);
    }
    if (changed) {
      before.push(`const texts${number} = await ${saying(changed)}.allTextContents();`);
      after.push(`await expect(${saying(changed)}).not.toHaveText(texts${number});`);
    }
    if (value !== undefined) after.push(`await expect(${own()}).toHaveValue(${this.whole(value)});`);
    if (state?.endsWith('selected')) {
      // A snapshot also says this of what only a class selects.
      after.push(
        `await expect.poll(() => ${this.source.helper('isSelected')}(${own()})).toBe(${state === 'selected'});`,
      );
    } else if (state) {
      const name = state.replace(/^not /, '');
      const assertion = name === 'checked' ? 'toBeChecked()' : `toHaveAttribute(${string(`aria-${name}`)}, 'true')`;
      after.push(`await expect(${own()})${name === state ? '' : '.not'}.${assertion};`);
    }
    return { before, after };
  }

  private locator({ role, name, near = [], nth }: Target): string {
    const { source } = this;
    // A long name is cut short in a snapshot.
    const template = name.replace(/…$/, '{{*}}');
    const exact = source.hasWildcard(template) ? '' : 'exact: true';
    let code = `page.getByRole(${string(role)})`;
    if (ROLELESS.test(role)) {
      if (!name) noEquivalent('its target has neither a role nor any text to find it by.');
      const whole = role !== 'text' && exact;
      const text = exact ? source.text(template) : source.pattern(template, { start: '', end: '', raw: true });
      code = `page.getByText(${text}${whole ? `, { ${exact} }` : ''})`;
    } else if (name && role === 'combobox') code = `${source.helper('combobox')}(page, ${this.whole(template)})`;
    else if (name) code = `page.getByRole(${string(role)}, { name: ${this.whole(template)}${exact && `, ${exact}`} })`;
    if (near.length) code = `${source.helper('near')}(${[code, ...near.map((text) => this.whole(text))].join(', ')})`;
    if (this.inFrame)
      code = code.startsWith('page.') ? ANY_FRAME + code.slice('page'.length) : `${ANY_FRAME}.locator(${code})`;
    return nth ? `${code}.nth(${nth - 1})` : code;
  }

  private whole(template: string): string {
    return this.source.hasWildcard(template) ? this.source.pattern(template) : this.source.text(template);
  }

  /** With its letter case and as whole words: a plain `getByText('Saved')` finds "Not saved" too. */
  private saying(template: string, inFrame: boolean): string {
    const { source } = this;
    if (!source.hasWords(template) && !source.hasWildcard(template)) return this.shown(source.text(template), inFrame);
    const [start, end] = [/^\w/, /\w$/].map((edge) => (edge.test(template) ? String.raw`\b` : ''));
    return this.shown(source.pattern(template, { start, end, raw: true }), inFrame);
  }

  private shown(text: string, inFrame = false): string {
    return `${inFrame ? ANY_FRAME : 'page'}.getByText(${text}).filter({ visible: true })`;
  }

  private goto(template: string): string {
    const lacksScheme = /^[\w-]+(\.[\w-]+)*(:\d+)?(\/|$)/.test(template);
    const scheme = /^(localhost|[\d.]+)(:|\/|$)/.test(template) ? 'http://' : 'https://';
    const address = this.source.address(lacksScheme ? scheme + template : template);
    return `page.goto(${/^[./?#]/.test(template) ? `new URL(${address}, page.url()).href` : address})`;
  }

  private tab(place: string): string {
    return /^[1-9]\d*$/.test(place)
      ? `context.pages()[${Number(place) - 1}]`
      : noEquivalent('a tab is named by its place.');
  }
}
