import { existsSync } from 'node:fs';
import { templateOf, writeSheet } from '../../../flows/batch';
import type { Flow } from '../../../flows/flow';
import { checkWritable, replaceFile } from '../../../node/files';
import { PagehandError } from '../../../utils/errors';
import { printData } from '../print';
import { environmentName } from './variables';

/** `replay --template`: a data file to start from, printed or written to `out`. */
export async function writeTemplate(flow: Flow, out: string | undefined): Promise<void> {
  if (out && existsSync(out)) throw new PagehandError('input', `${out} exists, and may hold rows. Name another file.`);
  if (out) checkWritable(out);
  const content = await writeSheet(out ?? '', templateOf(flow));
  if (out) replaceFile(out, content);
  else printData(Buffer.from(content).toString());
  const needed = flow.passwords?.map(environmentName).join(' and ');
  if (needed) console.error(`Passwords have no column. Add one, or set ${needed}.`);
}
