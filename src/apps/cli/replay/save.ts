import { type Flow, type Recorder, stringifyFlow } from '../../../flows';
import { replaceFile } from '../../../node/files';
import { messageOf } from '../../../utils/errors';
import { printable } from '../printable';
import { environmentName } from './variables';

/** Gives the words that say so. */
export function writeFlow(flow: Flow, path: string): string {
  replaceFile(path, stringifyFlow(flow));
  const needed = flow.passwords?.map(environmentName).join(' and ');
  const passwords = needed ? `Passwords are not saved: set ${needed}. ` : '';
  return `Saved ${flow.steps.length} steps. ${passwords}Run them with: pagehand replay ${path}`;
}

/** Ends `run --save`. Gives whether there was a flow to write. */
export function saveFlow(recorder: Recorder, task: string, path: string): boolean {
  try {
    console.error(printable(writeFlow(recorder.flow(task), path)));
    return true;
  } catch (error) {
    console.error(`Did not save ${path}. ${messageOf(error)}`);
    return false;
  }
}
