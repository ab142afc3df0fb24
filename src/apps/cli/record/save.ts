import type { Flow } from '../../../flows/flow';
import { checkWritable } from '../../../node/files';
import { hasCode, PagehandError } from '../../../utils/errors';
import { askSteps } from '../instance/client';
import { printable } from '../printable';
import { writeFlow } from '../replay/save';

export interface SaveFlags {
  name: string;
  task?: string;
  discard?: boolean;
}

export async function runSave(path: string | undefined, { name, task, discard = false }: SaveFlags): Promise<void> {
  if (Boolean(path) === discard)
    throw new PagehandError('input', 'save needs a file to write, or else --discard. Usage: pagehand save FLOW.yaml');
  let note = 'Forgot the steps so far. The next flow starts here.';
  if (path) {
    checkWritable(path);
    const { data } = await askSteps(name, { do: 'flow', task }).catch((error) => {
      if (!hasCode(error, 'unsupported', 'limit')) throw error;
      throw new PagehandError(
        error.code,
        `${error.message} To start anew, run pagehand save --discard, then do the job.`,
      );
    });
    note = writeFlow(data as Flow, path);
  }
  // Only now, so that a file which cannot be written loses nothing.
  await askSteps(name, { do: 'forget' });
  console.log(printable(note));
}
