// Debian's PHP applications, served by PHP itself. MariaDB listens on a socket in the data folder only.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../support/processes';
import { startServer } from './process';

export const LOGIN = { name: 'boss', password: 'boss-pass-123' };

export interface Site {
  url: string;
  data: string;
  /** The copy of the application that is served. */
  www: string;
  socket: string;
  /** Gives the rows, with tabs between the cells. */
  sql(statements: string): string;
}

/** Serves a fresh copy of a Debian package once `prepare` has set it up. */
export async function startLamp(name: string, readyPath: string, prepare: (site: Site) => void) {
  if (!existsSync(`/usr/share/${name}`)) throw new Error(`${name} is not installed: .ci/run names its packages.`);
  const data = mkdtempSync(join(tmpdir(), `${name}-`));
  const [www, socket] = [join(data, 'www'), join(data, 'db.sock')];
  // It reports an error for links to a manual that is not installed.
  spawnSync('cp', ['-rL', `/usr/share/${name}`, www]);

  const flags = ['--no-defaults', `--datadir=${data}/db`, `--user=${userInfo().username}`, '--innodb-log-file-size=8M'];
  execFileSync('mariadb-install-db', [...flags, '--auth-root-authentication-method=normal', '--skip-test-db']);
  const database = spawn('/usr/sbin/mariadbd', [...flags, `--socket=${socket}`, '--skip-networking'], {
    stdio: 'ignore',
  });
  const exited = once(database, 'exit');
  const client = ['--no-defaults', '-S', socket, '-u', 'root', '-N', '-r', '-e'];
  const sql = (statements: string) => execFileSync('mariadb', [...client, statements], { encoding: 'utf8' }).trim();

  let stopPhp: (() => Promise<void>) | undefined;
  async function stop() {
    await stopPhp?.();
    database.kill('SIGKILL');
    await exited;
    rmSync(data, { recursive: true, force: true, maxRetries: 5 });
  }
  try {
    while (database.exitCode === null && spawnSync('mariadb', [...client, 'select 1']).status !== 0) await sleep(100);
    const host = `127.0.0.1:${await freePort()}`;
    const site = { url: `http://${host}`, data, www, socket, sql };
    prepare(site);
    const settings = ['opcache.enable_cli=1', 'allow_url_fopen=0', `session.save_path=${data}`];
    const php = ['php', ...settings.flatMap((setting) => ['-d', setting]), '-S', host, '-t', www];
    stopPhp = await startServer(php, site.url + readyPath);
    return { ...site, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
