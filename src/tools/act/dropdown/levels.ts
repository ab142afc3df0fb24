// Submenus and cascaders, where an option opens more options beside it.
import type { Option } from '../../../page/act/dropdown-methods';
import { findOption, unknownOption } from '../options';
import { clickOn, pointAt } from '../pointer';
import { refuse, type Step } from '../step';
import type { Menu } from './open';

/** How far a level may stand from the one that opened it, or lap over it. */
const GAP = 40;

function inColumnOf(one: Option, other: Option): boolean {
  const middle = (other.left + other.right) / 2;
  return middle > one.left && middle < one.right;
}

/** The options in a column that adjoins `option`'s, apart from the columns of those in `known`. */
export function levelBeside(option: Option, options: Option[], known: Option[]): Option[] {
  return options.filter(
    (each) =>
      Math.min(Math.abs(each.left - option.right), Math.abs(each.right - option.left)) < GAP &&
      ![option, ...known].some((other) => inColumnOf(other, each)),
  );
}

/** Opens each step of a path such as `Move to > Archive`, and gives its last. Nothing if its first is no option. */
export async function followPath(step: Step, { target: { frame } }: Menu, path: string[]): Promise<Option | undefined> {
  const look = async (): Promise<Option[]> => {
    const options = await frame.call('options');
    step.passed.push(...options.map(({ label }) => label));
    return options;
  };
  const labelsOf = (options: Option[]): string[] => options.map(({ label }) => label);
  const all = await look();
  let option = findOption(
    all.filter((each) => inColumnOf(all[0] as Option, each)),
    path[0] as string,
  );
  const opened: Option[] = [];
  for (const name of path.slice(1)) {
    if (!option) return undefined;
    const branch = option;
    if (branch.disabled) refuse('disabled', `the option ${step.quote(branch.label)} is disabled.`);
    const row = { frame, handle: branch.handle };
    const beside = async (): Promise<Option[]> => levelBeside(branch, (await step.outcome(look)) ?? [], opened);
    // What stands beside it may be another option's.
    const before = labelsOf(await beside()).join();
    await pointAt(step, row, {});
    let level = await beside();
    if (labelsOf(level).join() === before && !(branch.selected && before)) {
      // A click on any other option would choose it.
      if (!branch.branches)
        refuse(
          'no-option',
          `${step.quote(branch.label)} opens no more options under the pointer. If a click opens them, click through the list.`,
        );
      await clickOn(step, row);
      level = await beside();
    }
    opened.push(branch);
    option = findOption(level, name) ?? unknownOption(name, labelsOf(level));
  }
  return option;
}
