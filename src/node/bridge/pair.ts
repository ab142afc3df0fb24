import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { formatCode, newKey } from '../../bridge/pairing';
import { checkBridge } from './check';
import { isPaired, readPairing, writePairing } from './pairing-file';

const DEFAULT_PORT = 19_826;
const PATIENCE_MS = 600_000;

export interface PairFlags {
  port?: number;
  reset?: boolean;
  wait: boolean;
}

/** Shows the pairing code, making one if there is none, and waits for the extension to use it. Gives the exit code. */
export async function pair({ port, reset, wait }: PairFlags): Promise<number> {
  const known = isPaired() && !reset ? readPairing() : undefined;
  const pairing = { port: port ?? known?.port ?? keptPort() ?? DEFAULT_PORT, key: known?.key ?? newKey() };
  writePairing(pairing);
  // This code is bundled into dist/node.
  const folder = fileURLToPath(new URL(/* @vite-ignore */ '../extension', import.meta.url));
  if (existsSync(folder)) {
    console.error(
      `If the extension is not installed: at chrome://extensions, turn on Developer mode and load ${folder}\n`,
    );
  }
  console.error('Paste this code under "Coding assistants" in the extension\'s settings, and press Pair:\n');
  console.log(formatCode(pairing));
  if (!wait) return 0;
  console.error('\nWaiting for the extension…');
  const { state, message } = await checkBridge(PATIENCE_MS);
  console.error(state === 'ok' ? `${message} Use it with --extension on \`mcp\` or \`run\`.` : message);
  return state === 'ok' ? 0 : 1;
}

/** A reset keeps the port, unless the file is what needs resetting. */
function keptPort(): number | undefined {
  try {
    return readPairing().port;
  } catch {
    return undefined;
  }
}
