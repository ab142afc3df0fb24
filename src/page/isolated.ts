// The entry that a debugger injects into each document's isolated world.
import { createPageApi } from './api';
import { answer } from './dispatch';
import { adoptTree } from './read/adopt';

export const api = createPageApi(window, {}, adoptTree);

export function call(method: string, args: string): Promise<string> {
  return answer(api, method, JSON.parse(args)).then((reply) => JSON.stringify(reply));
}
