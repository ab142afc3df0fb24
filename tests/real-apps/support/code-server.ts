import { randomUUID } from 'node:crypto';
import { installFromConda } from './process';
import { startWorkspace } from './workspace';

export const PASSWORD = randomUUID();
export const AREA_JS = "const sides = [6, 7];\n\nconsole.log('area', sides[0] + sides[1]);\n";
export const installCodeServer = () => installFromConda('code-server', '4.114.0');

/** Nothing that asks another host, and no saving but the task's own. */
const SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'files.autoSave': 'off',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
};

/** Starts a fresh code-server. Its folder has area.js, which adds where it should multiply. */
export const startCodeServer = () =>
  startWorkspace({
    prefix: installCodeServer(),
    files: { 'project/area.js': AREA_JS, 'data/User/settings.json': JSON.stringify(SETTINGS) },
    command: (port, home) => [
      'code-server',
      `--bind-addr=127.0.0.1:${port}`,
      `--user-data-dir=${home}/data`,
      ...['telemetry', 'update-check', 'proxy', 'workspace-trust'].map((feature) => `--disable-${feature}`),
      '.',
    ],
    readyPath: '/healthz',
    env: { PASSWORD, EXTENSIONS_GALLERY: '{}' },
  });
