import { toPlaywright } from '../../../flows/export/playwright';
import { parseFlow } from '../../../flows/file';
import { readText } from '../../../node/files';
import { environmentName } from '../replay/variables';

export function runExport(path: string): void {
  process.stdout.write(toPlaywright(parseFlow(readText(path), path), environmentName));
}
