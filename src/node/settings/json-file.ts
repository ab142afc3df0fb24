import { readFileSync } from 'node:fs';
import { messageOf, PagehandError } from '../../utils/errors';

/** Throws, with the code `input`, a message that names the file and the line but quotes nothing: it may hold keys. */
export function readJsonFile(path: string): unknown {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new PagehandError('input', `Could not read ${path}: ${messageOf(error)}`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new PagehandError(
      'input',
      `${path} is not valid JSON${line}. It must be UTF-8, with straight double quotes, no comments and no trailing commas.`,
    );
  }
}
