// What JupyterLab and code-server have in common: a home folder of files, and a server that edits and runs them.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { freePort } from '../../support/processes';
import { account, startServer } from './process';

interface Application {
  /** The folder that it is installed in. */
  prefix: string;
  /** By their paths in the home folder. The server starts in `project`. */
  files: Record<string, string>;
  command(port: number, home: string): string[];
  readyPath: string;
  env: Record<string, string>;
}

/** Starts the application on loopback in a fresh home folder. `read` gives a file of the project as it is on disk. */
export async function startWorkspace({ prefix, files, command, readyPath, env }: Application) {
  const home = mkdtempSync(join(tmpdir(), 'workspace-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const { uid, gid } = account();
  execFileSync('chown', ['-R', `${uid}:${gid}`, home]);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const cwd = join(home, 'project');
  const stopServer = await startServer(command(port, home), url + readyPath, {
    uid,
    gid,
    cwd,
    detached: true,
    env: { ...env, HOME: home, SHELL: '/bin/bash', PATH: `${prefix}/bin:/usr/bin:/bin` },
  });
  return {
    url,
    read: (path: string) => readFileSync(join(cwd, path), 'utf8'),
    async stop() {
      await stopServer();
      // A terminal's shell may still be writing its history.
      await rm(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
