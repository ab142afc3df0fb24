import { messageOf } from '../../utils/errors';
import { BridgeConnection } from './connection';
import { isPaired, readPairing } from './pairing-file';

export interface BridgeCheck {
  /** `unset` means unpaired, which is no fault for those who do not use the extension. */
  state: 'ok' | 'unset' | 'failed';
  /** What was found and, unless connected, the next step. */
  message: string;
}

/** Whether the extension answers over the bridge. Until there is a pairing, no port is opened or dialled. */
export async function checkBridge(patienceMs = 5000): Promise<BridgeCheck> {
  if (!isPaired()) return { state: 'unset', message: 'Not paired. To use --extension, run `pagehand pair`.' };
  const noFiles = (): never => {
    throw new Error('A check has no files.');
  };
  const connection = new BridgeConnection({ resolveFile: noFiles, readFile: noFiles, saveFile: noFiles });
  try {
    const version = await (await connection.extension(patienceMs)).request('version', []);
    return { state: 'ok', message: `Extension ${version} is connected on port ${readPairing().port}.` };
  } catch (error) {
    return { state: 'failed', message: messageOf(error) };
  } finally {
    await connection.close();
  }
}
