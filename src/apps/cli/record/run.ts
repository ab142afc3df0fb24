import { describeStep } from '../../../flows/flow';
import { type Gap, Recording } from '../../../flows/record/recording';
import { MOST_STEPS } from '../../../flows/record/step-history';
import { openToolbox } from '../../../node/engine';
import { checkWritable } from '../../../node/files';
import type { CommandOptions } from '../../../node/open-engine';
import { completeAddress } from '../../../tools/address';
import { PagehandError } from '../../../utils/errors';
import { interruption } from '../exit';
import { printable } from '../printable';
import { writeFlow } from '../replay/save';
import { firstAddressOf } from '../tools/input';

export interface RecordFlags extends CommandOptions {
  save: string;
  task?: string;
}

const GAPS: Record<Gap, string> = {
  unnamed: 'it acted on something that has neither a name nor text. Do it another way, such as with the keyboard.',
  drag: 'the place of the drop has no name. Drop it on an item or a drop zone.',
  formatting: "a flow holds an editor's text without its formatting. Use the editor's buttons.",
  deselect: 'a flow can add an option to a list, but not take one out.',
  early: 'the page was left before it could be read. Go back, and do it again.',
  unreadable: 'your rules keep Pagehand out of this site, so nothing that is done here is recorded.',
  limit: `a recording holds ${MOST_STEPS} steps, and no more are taken. End it here.`,
};

const say = (text: string): void => console.error(printable(text));

/** Gives the exit code. */
export async function runRecord(given: string, flags: RecordFlags): Promise<number> {
  if (flags.extension)
    throw new PagehandError('input', "To record in your own Chrome, press Record in the extension's side panel.");
  checkWritable(flags.save);
  const url = completeAddress(firstAddressOf(given));
  const signal = interruption();
  const interrupted = new Promise((resolve) => signal.addEventListener('abort', resolve));
  const toolbox = openToolbox({ ...flags, headed: true });
  toolbox.session.policy.admit(url);
  const printed: string[] = [];
  let gaps = 0;
  const recording: Recording = new Recording(toolbox, {
    onChange() {
      // A step that turns out to be another, as two clicks become a choice, is printed again under its number.
      const lines = recording.flow.steps.slice(0, recording.settledSteps).map((step) => describeStep(step));
      for (const [index, line] of lines.entries()) if (printed[index] !== line) say(`${index + 1}. ${line}`);
      printed.splice(0, lines.length, ...lines);
    },
    onGap(gap) {
      gaps++;
      say(`Not recorded: ${GAPS[gap]}`);
    },
  });
  try {
    const { isError, code, summary, text } = await toolbox.call('navigate', { url }, { signal });
    if (isError) throw new PagehandError(code ?? 'navigation', summary ?? text);
    await recording.start(toolbox.mask(url));
    say('Recording. Do the job in the window, then close it or press Ctrl+C here.');
    await Promise.race([recording.closed, interrupted]);
    await recording.stop();
    const { version, ...rest } = recording.flow;
    const flow = { version, ...(flags.task && { task: flags.task }), ...rest };
    if (flow.steps.length < 2) {
      say(`Did not save ${flags.save}: nothing was done in the page.`);
      return 1;
    }
    say(writeFlow(flow, flags.save));
    if (flow.steps.some((step) => step.do === 'upload'))
      say(
        'A page is told only the name of a file. Put it in the folder that you replay from, or give its path with --var.',
      );
    if (gaps) say(`${gaps === 1 ? 'One thing' : `${gaps} things`} that you did could not be recorded: see above.`);
    return 0;
  } finally {
    await toolbox.close();
  }
}
