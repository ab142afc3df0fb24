import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { lookup } from 'mrmime';
import { Broken } from '../../bridge/peer';
import type { Caller } from '../../bridge/service';
import type { FileData } from '../../drivers/content-script/messages';
import type { StepListener } from '../../session/steps';
import type { CallOptions, ToolResult, ToolSpec } from '../../tools/tool';
import type { Toolbox } from '../../tools/toolbox';
import { failureOf, PagehandError } from '../../utils/errors';
import { oneAtATime, within } from '../../utils/waiting';
import { type Engine, type EngineOptions, openToolbox } from '../engine';
import { visionModel } from '../settings/model';
import { BridgeConnection } from './connection';

/** Chrome may take 30 s to start a service worker that it has stopped. */
const PATIENCE_MS = 40_000;
const LARGEST_FILE = 25_000_000;

export interface BridgeOptions extends EngineOptions {
  yes?: boolean | undefined;
  ownTabsOnly?: boolean;
}

/** The tools in the user's own browser, reached through the extension. */
export class BridgeTools implements Engine {
  readonly session: Engine['session'];
  private readonly identity: Pick<Caller, 'id' | 'name' | 'options'>;
  private readonly listeners = new Set<StepListener>();
  private hasUids = false;
  /** It never starts a browser: it checks the options, describes the tools and guards the files. */
  private readonly local: Toolbox;
  private readonly connection: BridgeConnection;
  private readonly inTurn = oneAtATime();

  /** `name` is what the extension shows the user. */
  constructor(name: string, { source, enable, maxTokens, yes, ownTabsOnly, ...rest }: BridgeOptions) {
    this.local = openToolbox({ ...rest, enable });
    const { rules, resolveFile, saveFile } = this.local.session.options as Required<Toolbox['session']['options']>;
    const vision = visionModel({ model: rest.visionModel, baseUrl: rest.visionBaseUrl });
    const options = { source, enable, maxTokens, yes, ownTabsOnly, rules, visionModel: vision };
    this.session = this.local.session;
    this.identity = { id: crypto.randomUUID(), name, options };
    this.connection = new BridgeConnection({
      resolveFile: (_, path) => resolveFile(path),
      readFile: async (_, path) => load(await resolveFile(path)),
      saveFile: (_, file) => saveFile(file),
    });
  }

  /** Takes the name that an MCP client gives for itself. */
  introduce(name: string | undefined): void {
    if (name) this.identity.name = name.replaceAll('`', '').slice(0, 60);
  }

  list(): ToolSpec[] {
    return this.local.list();
  }

  mask(text: string): string {
    return this.local.mask(text);
  }

  call(tool: string, input?: unknown, options: CallOptions = {}): Promise<ToolResult> {
    // One at a time, so that a break leaves only one call in doubt.
    return this.inTurn(() => this.send(tool, input, options));
  }

  listen(listener: StepListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async url(): Promise<string> {
    const extension = await this.connection.extension(PATIENCE_MS);
    return extension.request('url', [this.caller]).catch(() => '');
  }

  async close(): Promise<void> {
    const leaving = this.connection.current?.request('leave', [this.caller.id]);
    if (leaving) await within(2000, leaving).catch(() => undefined);
    await this.connection.close();
  }

  private get caller(): Caller {
    return { ...this.identity, state: this.session.save(), hasUids: this.hasUids, listens: this.listeners.size > 0 };
  }

  private async send(tool: string, input: unknown, { signal, ...options }: CallOptions): Promise<ToolResult> {
    try {
      const extension = await this.connection.extension(PATIENCE_MS, signal);
      if (signal?.aborted) throw new PagehandError('cancelled', 'Cancelled.');

      const { result, state, steps } = await extension.request(
        'call',
        [this.caller, tool, input ?? {}, options, options.maxTokens === Infinity],
        signal,
      );
      this.session.restore(state);
      this.hasUids ||= Boolean(result.elements?.length);
      for (const step of steps) for (const listener of this.listeners) listener(step);
      return result;
    } catch (error) {
      if (!(error instanceof Broken)) return failureOf(error);
      const text = this.list().find(({ name }) => name === tool)?.readOnly
        ? 'The connection to the extension broke before it answered. Call again.'
        : 'The connection to the extension broke during this call, so it is unknown whether it took effect. It was not sent again: take a snapshot to see.';
      return { text, isError: true, code: 'gone' };
    }
  }
}

async function load(path: string): Promise<FileData> {
  if ((await stat(path)).size > LARGEST_FILE) {
    throw new PagehandError('limit', 'without the debugger, a file may have at most 25 MB. Ask the user to choose it.');
  }
  return { name: basename(path), type: lookup(path) ?? '', base64: await readFile(path, 'base64') };
}
