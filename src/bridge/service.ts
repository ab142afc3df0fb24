// What the two ends of the bridge ask of each other. The tools run in the extension; files stay with the client.
import type { ModelConfig } from '../agent/types';
import type { FileData } from '../drivers/content-script/messages';
import type { Rules } from '../policy/types';
import type { TextFile } from '../session/reply';
import type { SessionState } from '../session/state';
import type { StepEvent } from '../session/steps';
import type { CallOptions, ToolResult } from '../tools/tool';
import type { ToolboxOptions } from '../tools/toolbox';

/** A client's flags. Its rules add to those in the extension's settings. */
export interface ClientOptions extends Pick<ToolboxOptions, 'source' | 'enable' | 'maxTokens'> {
  rules?: Omit<Rules, 'approveSite' | 'consent'>;
  visionModel?: ModelConfig;
  /** Read and act on sites that have no lasting answer without asking. */
  yes?: boolean;
  /** Leaves the user's own tabs out of the list. */
  ownTabsOnly?: boolean;
}

/** It goes with every request, so that an extension that has just restarted needs nothing else. */
export interface Caller {
  /** The same for the life of the client's process. */
  id: string;
  name: string;
  options: ClientOptions;
  /** What the client's session saved after its last call. */
  state: SessionState;
  /** It has been given UIDs, which a restart of the extension makes void. */
  hasUids: boolean;
  /** It wants to be told of each step. */
  listens: boolean;
}

export interface ExtensionMethods {
  call(
    caller: Caller,
    tool: string,
    input: unknown,
    options: Omit<CallOptions, 'signal'>,
    /** The reply has no budget, which JSON cannot say in `maxTokens`, and brings its `file`. */
    whole: boolean,
  ): { result: ToolResult; state: SessionState; steps: StepEvent[] };
  url(caller: Caller): string;
  leave(id: string): void;
  version(): string;
}

export interface ClientMethods {
  /** Checks a path against the client's upload folder, and gives the real one. */
  resolveFile(path: string): string;
  readFile(path: string): FileData;
  saveFile(file: TextFile): string;
}
