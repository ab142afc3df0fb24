import { once } from 'node:events';
import { chmodSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { scratchPath } from '../../../utils/home';

const WINDOWS = process.platform === 'win32';

/** Holds the sockets. Only its user can enter it, which is what keeps others out of them. */
export function runFolder(): string {
  const folder = scratchPath('run');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  return folder;
}

/** Calls `use` with the socket's address. It is relative, as a socket's path may have only some 100 bytes. */
function withAddress<T>(name: string, use: (address: string) => T): T {
  const folder = runFolder();
  if (WINDOWS) return use(join('\\\\?\\pipe', folder, name));
  const cwd = process.cwd();
  process.chdir(folder);
  try {
    return use(`./${name}`);
  } finally {
    process.chdir(cwd);
  }
}

/** Connects to the process that holds the name, if there is one. */
export async function reach(name: string): Promise<Socket | undefined> {
  const socket = withAddress(name, (address) => connect(address));
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

export interface Claim {
  server: Server;
  release(): void;
}

/** Listens under the name, unless a living process does. Unlike a lock file, a socket cannot outlive a kill. */
export async function claim(name: string): Promise<Claim | undefined> {
  const path = join(runFolder(), name);
  const born = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ctimeMs;
  const seen = born();
  const holder = await reach(name);
  if (holder) return void holder.destroy();
  // Only the dead socket that we tried: a rival may have made a new one since.
  if (seen && seen === born()) rmSync(path, { force: true });
  const server = withAddress(name, (address) => createServer().listen(address));
  try {
    await once(server, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
  if (!WINDOWS) chmodSync(path, 0o600);
  // Closing removes the socket's file, by the address that it was given.
  return { server, release: () => void withAddress(name, () => server.close()) };
}
