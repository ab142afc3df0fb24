import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../../support/processes';
import { install, startServer } from './process';

export const installNodeRed = () =>
  install('node-red-4.1.18', (folder) => ['npm', 'install', '--prefix', folder, '--ignore-scripts', 'node-red@4.1.18']);

/** Starts a fresh Node-RED on loopback. `flows` gives what is deployed. */
export async function startNodeRed() {
  const program = join(installNodeRed(), 'node_modules/node-red/red.js');
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const data = mkdtempSync(join(tmpdir(), 'node-red-'));
  const settingsFile = join(data, 'settings.js');
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    flowFile: 'flows.json',
    credentialSecret: false,
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] }, projects: { enabled: false } },
  };
  writeFileSync(settingsFile, `module.exports = ${JSON.stringify(settings)};`);
  const command = [process.execPath, program, '-u', data, '-s', settingsFile, '--no-telemetry'];
  const stopServer = await startServer(command, `${url}/flows`);
  return {
    url,
    flows: async () => (await fetch(`${url}/flows`)).json(),
    async stop() {
      await stopServer();
      rmSync(data, { recursive: true, force: true });
    },
  };
}
