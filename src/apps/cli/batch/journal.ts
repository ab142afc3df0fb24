import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { PagehandError } from '../../../utils/errors';
import type { Row } from './rows';

const VERSION = 1;

/** `unknown` is a row that was under way when its run was killed: it may or may not have taken effect. */
export type Status = 'done' | 'failed' | 'unknown';

export interface RowResult {
  status: Status;
  message: string;
  url?: string;
  output?: string;
}

interface Header {
  version: number;
  flow: string;
  /** The variables that tell one row from another. Fixed at the first run, so that a new column redoes nothing. */
  columns: string[];
}

/** The record of what a batch has sent: one JSON value a line, of which the last for each row holds. */
export class Journal {
  private readonly outcomes = new Map<string, RowResult>();
  private readonly keys = new Map<Row, string>();

  constructor(
    private readonly path: string,
    fresh: Omit<Header, 'version'>,
    rows: Row[],
  ) {
    const { columns } = this.load(fresh);
    const missing = columns.find((column) => !Object.hasOwn(rows[0]?.values ?? {}, column));
    if (missing) throw this.refuse(`was written for data with a column "${missing}"`);
    // By content and not by position, so that sorting the file or adding to it changes nothing.
    const seen = new Map<string, number>();
    for (const row of rows) {
      const content = JSON.stringify(columns.map((column) => row.values[column]));
      const hash = createHash('sha256').update(content).digest('base64url').slice(0, 22);
      seen.set(hash, (seen.get(hash) ?? 0) + 1);
      this.keys.set(row, `${hash}:${seen.get(hash)}`);
    }
  }

  outcome(row: Row): RowResult | undefined {
    return this.outcomes.get(this.keys.get(row) ?? '');
  }

  /** How many rows of earlier runs the data no longer has. */
  get orphans(): number {
    const current = new Set(this.keys.values());
    return [...this.outcomes.keys()].filter((key) => !current.has(key)).length;
  }

  /** On the disk when it returns. */
  write(row: Row, outcome: RowResult): void {
    const key = this.keys.get(row) ?? '';
    appendFileSync(this.path, `${JSON.stringify({ key, ...outcome })}\n`, { flush: true });
    this.outcomes.set(key, outcome);
  }

  private load(fresh: Omit<Header, 'version'>): Header {
    const bytes = existsSync(this.path) ? readFileSync(this.path) : Buffer.alloc(0);
    // A line that a kill cut short was never acted on.
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    if (!whole.length) {
      const header = { version: VERSION, ...fresh };
      writeFileSync(this.path, `${JSON.stringify(header)}\n`, { flush: true });
      return header;
    }
    const [first = '', ...rest] = whole.toString().trimEnd().split('\n');
    const header = this.parse<Header>(first, 1);
    if (header.version !== VERSION) {
      throw new PagehandError('input', `${this.path} was written by a newer release. Update Pagehand to resume it.`);
    }
    if (header.flow !== fresh.flow) throw this.refuse(`belongs to the flow ${header.flow}`);
    for (const [index, line] of rest.entries()) {
      const { key, ...outcome } = this.parse<RowResult & { key: string }>(line, index + 2);
      this.outcomes.set(key, outcome);
    }
    truncateSync(this.path, whole.length);
    return header;
  }

  private parse<T>(line: string, number: number): T {
    try {
      return JSON.parse(line);
    } catch {
      throw this.refuse(`is damaged at line ${number}`);
    }
  }

  private refuse(why: string): PagehandError {
    const next = 'Name other results with --out, or add --restart. Either sends every row again.';
    return new PagehandError('input', `${this.path} ${why}. ${next}`);
  }
}
