// Whole tasks in real applications, done through the MCP server and checked through each application's own API.
// The list task is in extract.test.ts.
import { afterAll, describe, expect } from 'vitest';
import { useStage } from '../support/stage';
import { ADMIN, CONFIG_YAML, startGitea } from './support/gitea';
import { startNodeRed } from './support/node-red';
import { README_FACT } from './support/readme';
import { tasksOn } from './support/task';

const stage = useStage();
const task = tasksOn(stage);

describe('Gitea', async () => {
  const { url, api, stop } = await startGitea();
  afterAll(stop);
  const file = async (path) => atob((await api(`/repos/${path}`)).content);

  task('register, and create a private repository with a licence', async ({ uid, open, act, fill, click }) => {
    await open(`${url}/user/sign_up`);
    const register = (password) => [fill('Password', password), fill('Confirm Password', password), click('Register')];
    const refusal = await act(fill('Username', 'kai'), fill('Email', 'kai@example.test'), ...register('short'));
    expect(refusal).toContain('Password length cannot be less than');
    await act(...register('long-enough-1'));
    await act(click('New Repository', 'link'));
    await act(
      fill('Repository Name', 'notes'),
      { do: 'check', uid: uid('Make repository private') },
      { do: 'select', uid: uid('License', 'combobox'), value: 'MIT' },
      click('Create Repository'),
    );
    expect(await api('/repos/kai/notes')).toMatchObject({ private: true });
    expect(await file('kai/notes/contents/LICENSE')).toMatch(/^MIT License/);
  });

  task('find one fact in a long README', async ({ open }) => {
    await open(`${url}/boss/tracker`);
    const [, days] = /for (\d+) days/.exec(await stage.ok('search_page', { query: 'cold backups' }));
    expect(README_FACT).toContain(`for ${days} days`);
    expect(await file('boss/tracker/contents/README.md')).toContain(README_FACT);
  });

  task('change one line in Monaco, and commit', async ({ uid, open, act, fill, click }) => {
    await stage.chromium.send('Network.clearBrowserCookies');
    await open(`${url}/user/login?redirect_to=/boss/tracker/_edit/main/config.yaml`);
    const reply = await act(fill('Username', ADMIN.name), fill('Password', ADMIN.password), click('Sign In'));
    if (!reply.includes('attempts')) await act({ do: 'wait', value: 'attempts: 3' });
    await act(
      { do: 'fill', uid: uid('Editor content'), find: 'attempts: 3', value: 'attempts: 5' },
      click('Commit Changes'),
    );
    expect(await file('boss/tracker/contents/config.yaml')).toBe(CONFIG_YAML.replace('attempts: 3', 'attempts: 5'));
  });
});

describe('Node-RED', async () => {
  const { url, flows, stop } = await startNodeRed();
  afterAll(stop);

  task('drag in two nodes, wire them, and deploy', async ({ uid, open, act, click }) => {
    await open(url);
    const drop = (node, x) => ({ do: 'drag', uid: uid(node, 'draggable'), to: uid('', 'img'), at: [x, 120] });
    await act(drop('inject', 150), drop('debug', 450));
    await act({ do: 'drag', uid: uid('port-output'), to: uid('port-input') }, click('Deploy', 'link'));
    const [inject, debug] = await Promise.all(
      ['inject', 'debug'].map(async (type) => (await flows()).find((node) => node.type === type)),
    );
    expect(inject.wires).toEqual([[debug.id]]);
  });
});
