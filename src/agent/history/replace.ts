import { fencesIn, replaceFences } from '../../snapshot/fences';

/** Where the AI SDK and OpenAI's two APIs keep what a message says. */
const TEXT_KEYS = ['content', 'output', 'value', 'text'];
const IMAGE_TYPES = ['image', 'image_url', 'input_image', 'image-data', 'image-url', 'media'];
const OLD_SCREENSHOT = '{"skipped":true,"reason":"replaced_by_later_screenshot_or_snapshot"}';

type MessagePart = Record<string, unknown>;

interface Edits {
  text?(text: string): string;
  image?(part: MessagePart): MessagePart;
}

/** Gives `value` itself when nothing in it changed. */
function edit<T>(value: T, edits: Edits): T;
function edit(value: unknown, edits: Edits): unknown {
  if (typeof value === 'string') return edits.text?.(value) ?? value;
  if (typeof value !== 'object' || !value) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => edit(item, edits));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  let part = value as MessagePart;
  if (IMAGE_TYPES.includes(part.type as string)) return edits.image?.(part) ?? part;
  for (const key of TEXT_KEYS) {
    const edited = edit(part[key], edits);
    if (edited !== part[key]) part = { ...part, [key]: edited };
  }
  if (part.text === (value as MessagePart).text) return part;
  // A loop of one's own may pass on a whole ToolResult, whose data repeats the page.
  const { page: _, elements: __, ...rest } = part;
  return rest;
}

const isToolResult = (message: MessagePart = {}) => message.role === 'tool' || message.type === 'function_call_output';
const canHoldPages = (message: MessagePart) => isToolResult(message) || message.role === 'user';

const isReply = ({ role, type }: MessagePart) => role === 'assistant' || type === 'function_call';

/** Rewrites the texts of a message that can hold a page's. */
export function editPageText<Message extends object>(message: Message, text: (text: string) => string): Message {
  return canHoldPages(message as MessagePart) ? edit(message, { text }) : message;
}

/** How many whole-page reads a message holds. */
function snapshotsIn(message: object): number {
  let count = 0;
  if (!canHoldPages(message as MessagePart)) return count;
  edit(message, {
    text(text) {
      count += fencesIn(text).filter(({ kind }) => kind === 'snapshot').length;
      return text;
    },
  });
  return count;
}

/** The index of the message with the newest whole-page read, or -1. */
export function newestSnapshot(messages: readonly object[]): number {
  return messages.findLastIndex((message) => snapshotsIn(message) > 0);
}

/** An image that a user attached is no screenshot. One that a tool gave is in its result, or in the message after. */
function holdsScreenshot(messages: readonly MessagePart[], index: number): boolean {
  const message = messages[index] as MessagePart;
  const fromTool = isToolResult(message) || (message.role === 'user' && isToolResult(messages[index - 1]));
  return fromTool && edit(message, { image: () => ({}) }) !== message;
}

function stub(url?: string, originalSnapshotId?: string): string {
  return JSON.stringify({
    skipped: true,
    reason: 'replaced_by_later_snapshot',
    url,
    originalSnapshotId,
    message: 'Old',
  });
}

/** Replaces the reads in a message that come before the newest; `newer` is how many whole-page reads follow its start. */
function withoutOldReads(message: MessagePart, newer: number): MessagePart {
  let left = newer;
  return edit(message, {
    text(text) {
      const kept = replaceFences(text, ({ kind, url, snapshotId }, fence) => {
        if (kind === 'snapshot') left--;
        if (left <= 0) return fence;
        if (snapshotId) return stub(url, snapshotId);
        // A stub would often cost more than the changes did, and the outcome lines beside them stay.
        return kind === 'changes' ? '' : fence;
      });
      return kept === text ? text : kept.trimEnd() || stub();
    },
  });
}

/**
 * Keeps only the newest snapshot in a conversation, with the parts read and the changes reported since, and only a
 * screenshot that nothing has superseded. What came after the model's last reply stays, as it has yet to see that.
 * It takes AI SDK messages, OpenAI chat messages or Responses API items.
 * No message is added, removed or mutated, and one that needs no change is the same object.
 */
export function replaceOldSnapshots<Message extends object>(messages: readonly Message[]): Message[] {
  const all = messages as readonly MessagePart[];
  const newest = newestSnapshot(all);
  const newestView = Math.max(
    newest,
    all.findLastIndex((_, index) => holdsScreenshot(all, index)),
  );
  const lastReply = all.findLastIndex(isReply);
  return all.map((original, index) => {
    if (lastReply >= 0 && index > lastReply) return original as Message;
    let message = original;
    if (index <= newest && canHoldPages(message)) {
      message = withoutOldReads(message, index < newest ? Infinity : snapshotsIn(message));
    }
    if (index < newestView && holdsScreenshot(all, index)) {
      message = edit(message, {
        image: ({ type }) => ({ type: type === 'input_image' ? 'input_text' : 'text', text: OLD_SCREENSHOT }),
      });
    }
    return message as Message;
  });
}
