import { type Recorder, stringifyFlow } from '../../../flows';
import { replaceFile } from '../../../node/files';
import { messageOf } from '../../../utils/errors';
import { printable } from '../printable';
import { environmentName } from './variables';

/** Ends `run --save`. Gives whether there was a flow to write. */
export function saveFlow(recorder: Recorder, task: string, path: string): boolean {
  try {
    const flow = recorder.flow(task);
    replaceFile(path, stringifyFlow(flow));
    const needed = flow.passwords?.map(environmentName).join(' and ');
    const passwords = needed ? `Passwords are not saved: set ${needed}. ` : '';
    console.error(printable(`Saved ${flow.steps.length} steps. ${passwords}Run them with: pagehand replay ${path}`));
    return true;
  } catch (error) {
    console.error(`Did not save ${path}. ${messageOf(error)}`);
    return false;
  }
}
