import { type ErrorCode, messageOf } from '../../utils/errors';
import { exitCodeOf } from './exit';
import { printable } from './printable';

/** What a command prints, and how it ends. */
export interface Output {
  /** For standard output, before the rest. */
  data?: string;
  /** Lines that are safe for a terminal. */
  out?: string;
  err?: string;
  exitCode?: number | undefined;
}

export function print({ data, out, err, exitCode }: Output): void {
  if (data !== undefined) printData(data);
  if (out !== undefined) process.stdout.write(`${out}\n`);
  if (err !== undefined) process.stderr.write(`${err}\n`);
  if (exitCode) process.exitCode = exitCode;
}

/** Exactly as it is into a file or a pipe, and made safe for a terminal. */
export function printData(data: string): void {
  process.stdout.write(process.stdout.isTTY ? `${printable(data.replaceAll('\r\n', '\n')).trimEnd()}\n` : data);
}

export function outputOfError(error: unknown, code: ErrorCode | undefined): Output {
  const text = messageOf(error);
  const out = process.argv.includes('--json') ? JSON.stringify({ text, isError: true, code }) : undefined;
  return { out, err: printable(text), exitCode: exitCodeOf(code) };
}

/** A reader that has had enough, such as `head`, is no fault. */
export function allowClosedPipe(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}
