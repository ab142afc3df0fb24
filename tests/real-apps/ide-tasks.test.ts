// Whole tasks in JupyterLab and code-server, done through the MCP server and checked in the files that they save.
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { useStage } from '../support/stage';
import { AREA_JS, PASSWORD, startCodeServer } from './support/code-server';
import { startJupyterLab, TOKEN } from './support/jupyterlab';
import { tasksOn } from './support/task';

const stage = useStage();
const task = tasksOn(stage);
const SLOWLY = { timeout: 120_000, interval: 200 };

/** Waits until a reply, from the last one on, has shown this. These applications go on starting long after they load. */
async function until(shown: RegExp): Promise<void> {
  const from = stage.replies.length - 1;
  const look = async (): Promise<string> => {
    if (!shown.test(stage.replies.slice(from).join('\n'))) await stage.ok('act', { actions: [{ do: 'wait' }] });
    return stage.replies.slice(from).join('\n');
  };
  await expect.poll(look, SLOWLY).toMatch(shown);
}

function useApplication(start: typeof startJupyterLab) {
  const application = {} as Awaited<ReturnType<typeof start>>;
  beforeAll(async () => void Object.assign(application, await start()));
  afterAll(async () => {
    // Either may ask before it is left.
    if ((await stage.call('navigate', { url: 'about:blank' })).isError) await stage.attempt('accept');
    await application.stop?.();
  });
  return application;
}

describe('JupyterLab', () => {
  const lab = useApplication(startJupyterLab);

  task('run a notebook, read its error, mend the cell and save', async ({ uid, act, click }) => {
    await stage.ok('navigate', { url: `${lab.url}/lab?token=${TOKEN}` });
    await until(/(?=.*:button rainfall\.ipynb)(?=.*:tabpanel Launcher)/s);
    await act({ do: 'dblclick', uid: uid('rainfall.ipynb', 'button') });
    await until(/(?=.*max\(week)(?=.*:button [^\]]*\| Idle\])/s);
    const lastCell = uid('', 'textbox');
    await act(click('Run', 'menuitem'));
    await act(click('Run All Cells', 'menuitem'));
    await until(/NameError: name 'week' is not defined/);
    await act({ do: 'fill', uid: lastCell, find: 'week\\[1:\\]', value: 'weeks\\[1:\\]' });
    await act({ do: 'press', value: 'Control+Enter' });
    await until(/wettest 40/);
    await act(click('Save'));
    await expect.poll(() => lab.read('rainfall.ipynb'), SLOWLY).toContain('wettest 40');
    expect(JSON.parse(lab.read('rainfall.ipynb')).cells[1].source).toEqual(["print('wettest', max(weeks[1:]))"]);
  });
});

describe('code-server', () => {
  const server = useApplication(startCodeServer);

  task('mend a file, save it, and read what it prints in the terminal', async ({ open, act, fill, click }) => {
    await open(server.url);
    await act(fill('PASSWORD', PASSWORD), click('SUBMIT'));
    await until(/:treeitem area\.js/);
    await act(click('area.js', 'treeitem'));
    await until(/const sides/);
    await act({ ...fill('area.js', ' * '), find: ' + ' }, { do: 'press', value: 'Control+S' });
    await expect.poll(() => server.read('area.js'), SLOWLY).toBe(AREA_JS.replace('+', '*'));
    await act({ do: 'press', value: 'Control+`' });
    await until(/project\$/);
    await act(fill('Terminal', 'node area.js\n'));
    await until(/area 42/);
  });
});
