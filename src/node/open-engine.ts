import type { DevFileOptions } from './dev-files';
import { type Engine, type EngineOptions, openToolbox } from './engine';

/** The command line's options, which can also choose the user's own browser. */
export interface CommandOptions extends EngineOptions, DevFileOptions {
  extension?: boolean | undefined;
}

/** `name` is what the extension shows the user. The bridge is loaded only for `--extension`. */
export async function openEngine(options: CommandOptions, name: string): Promise<Engine> {
  return options.extension ? new (await import('./bridge/tools')).BridgeTools(name, options) : openToolbox(options);
}
