import * as z from 'zod';
import { messageOf, PagehandError } from '../utils/errors';
import { jsonIn } from './models/arguments';
import { THINKING } from './models/reply';

const VERDICT = /^[ \t]*(?:#+ )?\**(DONE|FAILED)\**[ \t]*[:：](?:\*\*(?=\s|$))?\s*/m;
const MARKERS = ['DONE:', 'FAILED:', '**DONE:**', '**FAILED:**', '**DONE**:', '**FAILED**:'];

/** Splits a final reply into the model's first verdict, if it gave one, and the rest. */
export function readVerdict(reply: string): { done: boolean | undefined; text: string } {
  const word = VERDICT.exec(reply)?.[1];
  return { done: word ? word === 'DONE' : undefined, text: reply.replace(VERDICT, '').trim() };
}

/** The part of a reply so far that is meant for people. What may yet turn out to be a marker is held back. */
export function visibleText(streamed: string): string {
  let text = streamed.replace(THINKING, '').trimStart();
  if ('<think>'.startsWith(text)) return '';
  const lastLine = text.lastIndexOf('\n') + 1;
  const opening = text.slice(lastLine).replace(/^[ \t]*(#+ ?)?/, '');
  if (MARKERS.some((marker) => marker.startsWith(opening))) text = text.slice(0, lastLine);
  const [shown = ''] = text.replace(VERDICT, '').split('<tool_call>');
  const tag = shown.lastIndexOf('<');
  return tag >= 0 && '<tool_call>'.startsWith(shown.slice(tag)) ? shown.slice(0, tag) : shown;
}

export function toJsonSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return rest;
}

/** The shape that an answer must have. It is asked for in words, as many endpoints have no JSON-schema format. */
export class AnswerShape {
  readonly json: Record<string, unknown>;
  private readonly schema: z.ZodType;

  constructor(schema: z.ZodType | Record<string, unknown>) {
    try {
      if ('safeParse' in schema) {
        this.schema = schema as z.ZodType;
        this.json = toJsonSchema(this.schema);
      } else {
        const { $schema: _, ...json } = schema;
        if (!['type', 'enum', 'const', 'anyOf', 'oneOf', 'allOf', '$ref'].some((key) => key in json)) {
          throw new Error('it has no "type"');
        }
        this.schema = z.fromJSONSchema(schema);
        this.json = json;
      }
    } catch (error) {
      throw new PagehandError(
        'input',
        `The schema cannot be used: ${messageOf(error)}. Give a JSON Schema or a Zod 4 schema.`,
      );
    }
  }

  get instruction(): string {
    return `After "DONE: ", give the answer as JSON that fits this schema: ${JSON.stringify(this.json)}`;
  }

  async read(text: string): Promise<{ data: unknown } | { problem: string }> {
    let problem: string | undefined;
    for (const candidate of jsonIn(text.replace(/^```\w*|```$/g, '')).reverse()) {
      const result = await this.schema.safeParseAsync(candidate);
      if (result.success) return { data: result.data };
      problem ??= z.prettifyError(result.error);
    }
    return { problem: problem ?? 'It holds no JSON.' };
  }
}
