import { execFileSync, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Installs once into the temporary folder, which Gitea's unprivileged user can read wherever the checkout is. */
export function install(name: string, command: (folder: string) => string[]) {
  const folder = join(tmpdir(), 'pagehand-apps', name);
  const finished = join(folder, '.installed');
  if (existsSync(finished)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, '..'), { recursive: true });
  const [program, ...args] = command(folder);
  console.error(`Installing ${name} with ${program}…`);
  execFileSync(program, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  writeFileSync(finished, '');
  return folder;
}

export const installFromConda = (name: string, version: string) =>
  install(`${name}-${version}`, (folder) => [
    'micromamba',
    'create',
    '-y',
    '-p',
    folder,
    '-c',
    'conda-forge',
    `${name}=${version}`,
  ]);

/** Gitea will not run as root, and an application that has a shell should not. */
export function account() {
  const { username, uid, gid } = userInfo();
  return uid === 0 ? { username: 'nobody', uid: 65534, gid: 65534 } : { username, uid, gid };
}

/** Starts a server, waits until `readyUrl` answers, and gives the function that ends it. */
export async function startServer([program, ...args]: string[], readyUrl: string, options: SpawnOptions = {}) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log += chunk));
  let running = true;
  const exited = once(child, 'exit').finally(() => (running = false));
  const stop = async () => {
    // A detached server leads a group, and its own children end with it.
    if (options.detached && running && child.pid) process.kill(-child.pid, 'SIGKILL');
    else child.kill('SIGKILL');
    await exited;
  };
  for (const deadline = Date.now() + 120_000; running && Date.now() < deadline; await sleep(100)) {
    const response = await fetch(readyUrl).catch(() => undefined);
    if (response?.ok) return stop;
  }
  await stop();
  throw new Error(`${program} did not start:\n${log}`);
}
