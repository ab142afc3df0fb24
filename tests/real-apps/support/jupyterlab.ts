import { randomUUID } from 'node:crypto';
import { installFromConda } from './process';
import { startWorkspace } from './workspace';

export const TOKEN = randomUUID();
export const installJupyterLab = () => installFromConda('jupyterlab', '4.6.4');

const notebook = (...sources: string[]) =>
  JSON.stringify({
    nbformat: 4,
    nbformat_minor: 4,
    metadata: { kernelspec: { name: 'python3', display_name: 'Python 3' } },
    cells: sources.map((source) => ({ cell_type: 'code', source, metadata: {}, outputs: [], execution_count: null })),
  });

/** Starts a fresh JupyterLab. The second cell of rainfall.ipynb misspells a name. */
export const startJupyterLab = () =>
  startWorkspace({
    prefix: installJupyterLab(),
    files: {
      'project/about.txt': 'Rain by the week, in millimetres.\n',
      'project/rainfall.ipynb': notebook('weeks = [12, 40, 7]', "print('wettest', max(week[1:]))"),
      '.jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings': JSON.stringify({
        fetchNews: 'false',
        checkForUpdates: false,
      }),
    },
    command: (port) => [
      'jupyter-lab',
      '--no-browser',
      '--ip=127.0.0.1',
      `--port=${port}`,
      '--LabApp.extension_manager=readonly',
    ],
    readyPath: '/api',
    env: { JUPYTER_TOKEN: TOKEN },
  });
