// Stands in for a model in `npm run demo`, for one task. It speaks OpenAI's protocol, and the actions are real.
import { randomUUID } from 'node:crypto';
import { parseElements } from '../../src/snapshot/format';
import { STEPS } from './tour';

export const SCRIPTED_TASK = 'Buy the red city bicycle in Medium, gift-wrapped, for Demo Customer in Estonia';

interface Message {
  role: string;
  content: unknown;
  tool_calls?: { id: string }[];
}

const TO_CHECKOUT = STEPS.findIndex(([first]) => first?.[1] === 'Go to checkout');
const ONLY_ONE =
  'FAILED: No model is set, so I know only the suggested task. For any task, start the demo with `npm run demo -- --model provider/name`.';

export function scriptedReply(request: unknown): object {
  const { messages } = request as { messages: Message[] };
  const message = { role: 'assistant', ...move(messages) };
  return { choices: [{ index: 0, message, finish_reason: 'tool_calls' in message ? 'tool_calls' : 'stop' }] };
}

function move(messages: Message[]): object {
  const textOf = ({ content }: Message): string =>
    Array.isArray(content) ? content.map((part) => part.text).join('\n') : String(content ?? '');
  const start = messages.findLastIndex((each) => each.role === 'user' && textOf(each).includes(SCRIPTED_TASK));
  const since = messages.slice(Math.max(start, 0));
  const replies = since.filter(({ role }) => role === 'assistant');
  if (start < 0 || replies.some((reply) => textOf(reply))) return { content: ONLY_ONE };

  const seen = since.map(textOf).join('\n');
  const uids = new Map(parseElements(seen).map(({ name, uid }) => [name, uid]));
  // A call's id says what comes after it.
  const call = (next: number | 'basket', name: string, input: object): object => ({
    tool_calls: [
      { id: `${next}-${randomUUID()}`, type: 'function', function: { name, arguments: JSON.stringify(input) } },
    ],
  });
  const take = (index: number): object => {
    const actions = STEPS[index]?.map(([verb, name, value]) => ({ do: verb, uid: uids.get(name), value }));
    if (actions) return call(index + 1, 'act', { actions });
    const receipt = /Order \d+ is on its way[^\n]*/.exec(seen)?.[0];
    return { content: receipt ? `DONE: ${receipt}` : 'FAILED: The shop did not confirm the order.' };
  };
  const goHome = (): object => call(0, 'navigate', { url: '/' });

  const next = replies.at(-1)?.tool_calls?.[0]?.id.split('-')[0];
  if (next === 'basket') return seen.includes('Red city bicycle|Medium') ? take(TO_CHECKOUT) : goHome();
  if (next) return take(Number(next));
  // A run that was stopped half way may have left the bicycle there.
  if (/Basket \([1-9]/.test(seen)) return call('basket', 'navigate', { url: '/basket' });
  return seen.includes('Everything for the ride') ? take(0) : goHome();
}
