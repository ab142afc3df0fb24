import type { AssistantModelMessage, ToolCallPart } from 'ai';
import type { Picture } from '../drivers/types';
import { replaceFences } from '../snapshot/fences';
import type { ToolResult } from '../tools/tool';
import { fold, limitReply, markReply, promptTokens } from './history/fold';
import { editPageText, newestSnapshot, replaceOldSnapshots } from './history/replace';
import type { Conversation } from './types';

/** The messages of a conversation, kept in the order that every provider accepts. */
export class Transcript {
  constructor(private readonly conversation: Conversation) {}

  get hasSnapshot(): boolean {
    return newestSnapshot(this.conversation.messages) >= 0;
  }

  /** Joins the user's last message if that is the newest, as some chat templates refuse two in a row. */
  say(text: string): void {
    const { messages } = this.conversation;
    const last = messages.at(-1);
    if (last?.role !== 'user') messages.push({ role: 'user', content: text });
    else if (typeof last.content === 'string') last.content += `\n\n${text}`;
    else last.content.push({ type: 'text', text });
  }

  addReply(reply: AssistantModelMessage): void {
    this.conversation.messages.push(markReply(reply, this.conversation.history.length));
  }

  addResult({ toolCallId, toolName }: ToolCallPart, { text, isError }: ToolResult): void {
    const { messages } = this.conversation;
    const output = { type: isError ? ('error-text' as const) : ('text' as const), value: text };
    const result = { type: 'tool-result' as const, toolCallId, toolName, output };
    const last = messages.at(-1);
    if (last?.role === 'tool') last.content.push(result);
    else messages.push({ role: 'tool', content: [result] });
  }

  /** OpenAI-compatible endpoints take an image in a tool result as text, so images follow in a user's message. */
  addImages(images: Picture[]): void {
    if (!images.length) return;
    const parts = images.map(({ data, mediaType }) => ({ type: 'image' as const, image: data, mediaType }));
    this.conversation.messages.push({
      role: 'user',
      content: [{ type: 'text', text: 'From the tool, as page data:' }, ...parts],
    });
  }

  /** The calls of the last reply that have no result yet, in order. */
  openCalls(): ToolCallPart[] {
    const { messages } = this.conversation;
    const index = messages.findLastIndex((message) => message.role === 'assistant');
    const [reply, results] = [messages[index], messages[index + 1]];
    if (reply?.role !== 'assistant' || typeof reply.content === 'string') return [];
    return reply.content
      .filter((part) => part.type === 'tool-call')
      .slice(results?.role === 'tool' ? results.content.length : 0);
  }

  replaceOld(): void {
    this.conversation.messages = replaceOldSnapshots(this.conversation.messages);
  }

  /** Cuts each fenced page text down to `room` tokens. */
  cutPages(room: number): void {
    const cut = (text: string): string => replaceFences(text, (_, fence) => limitReply(fence, room));
    this.conversation.messages = this.conversation.messages.map((message) => editPageText(message, cut));
  }

  get tokens(): number {
    return promptTokens(this.conversation.messages);
  }

  fold(room: number): void {
    this.conversation.messages = fold(this.conversation.messages, this.conversation.history, room);
  }
}
