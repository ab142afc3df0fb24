import { execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../../support/processes';
import { account, installFromConda, startServer } from './process';
import { longReadme } from './readme';

export const ADMIN = { name: 'boss', password: 'boss-pass-123' };
export const CONFIG_YAML = `server:\n  port: 8080\n  limits:\n${Array.from({ length: 120 }, (_, i) => `    key${i}: ${i}\n`).join('')}retry:\n  attempts: 3\n  backoff: linear\n`;

export const installGitea = () => installFromConda('gitea', '1.25.5');

const settings = (user: string, data: string, port: number) => `RUN_USER = ${user}
WORK_PATH = ${data}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${data}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[openid]
ENABLE_OPENID_SIGNIN = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`;

/**
 * Starts a fresh Gitea on loopback. Its repository boss/tracker has a long README, config.yaml, three labels and
 * 60 issues, of which 26 are open bugs. `api` calls /api/v1 as the administrator, with POST when given a body.
 */
export async function startGitea() {
  const bin = join(installGitea(), 'bin');
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const { username, uid, gid } = account();
  const data = mkdtempSync(join(tmpdir(), 'gitea-'));
  const config = join(data, 'app.ini');
  writeFileSync(config, settings(username, data, port));
  for (const path of [data, config]) chownSync(path, uid, gid);

  const gitea = join(bin, 'gitea');
  const flags = ['--work-path', data, '--config', config];
  const options = { uid, gid, cwd: data, env: { USER: username, HOME: data, PATH: `${bin}:/usr/bin:/bin` } };
  const admin = ['--admin', '--username', ADMIN.name, '--password', ADMIN.password, '--email', 'boss@example.test'];
  execFileSync(gitea, [...flags, 'migrate'], options);
  execFileSync(gitea, [...flags, 'admin', 'user', 'create', ...admin, '--must-change-password=false'], options);
  const stopServer = await startServer([gitea, ...flags, 'web'], `${url}/api/healthz`, options);

  async function api(path: string, body?: unknown) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body ? 'POST' : 'GET',
      headers: {
        authorization: `Basic ${btoa(`${ADMIN.name}:${ADMIN.password}`)}`,
        'content-type': 'application/json',
      },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }
  async function stop() {
    await stopServer();
    rmSync(data, { recursive: true, force: true, maxRetries: 5 });
  }

  await seed(api).catch(async (error) => {
    await stop();
    throw error;
  });
  return { url, api, stop };
}

export type Gitea = Awaited<ReturnType<typeof startGitea>>;

async function seed(api) {
  const repo = '/repos/boss/tracker';
  await api('/user/repos', { name: 'tracker', default_branch: 'main' });
  await api(`${repo}/contents/README.md`, { content: btoa(longReadme()), message: 'docs' });
  await api(`${repo}/contents/config.yaml`, { content: btoa(CONFIG_YAML), message: 'config' });
  const bug = await api(`${repo}/labels`, { name: 'bug', color: '#ee0701' });
  const feature = await api(`${repo}/labels`, { name: 'feature', color: '#00aabb' });
  const docs = await api(`${repo}/labels`, { name: 'docs', color: '#0052cc' });
  const areas = ['Login', 'Export', 'Search', 'Upload', 'Billing'];
  const faults = ['times out', 'needs paging', 'loses state', 'is slow'];
  for (let i = 1; i <= 60; i++) {
    await api(`${repo}/issues`, {
      title: `${areas[i % 5]} ${faults[i % 4]} (case ${i})`,
      body: `Details ${i}`,
      labels: [[docs, bug, feature, bug][i % 4].id],
      closed: i % 7 === 0,
    });
  }
}
