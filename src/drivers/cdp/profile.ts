// The browser's profile. A temporary one goes however its owner ends.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { PagehandError } from '../../utils/errors';
import { ensureWritable } from '../../utils/home';

const TEMPORARY = 'pagehand-profile-';
const REMOVE = { recursive: true, force: true, maxRetries: 5 };

export function makeProfile(parent = tmpdir()): string {
  ensureWritable(parent);
  // Once the browser is on its way.
  setImmediate(removeAbandonedProfiles, parent);
  return mkdtempSync(join(parent, `${TEMPORARY}${process.pid}-`));
}

/** A snap would refuse a hidden folder, and keep a profile under /tmp only until the machine restarts. */
export function checkSnapProfile(profile: string, snapFolder: string): void {
  if (!relative(homedir(), profile).startsWith('.')) return;
  throw new PagehandError(
    'input',
    `This Chromium is a snap, which cannot use ${profile}. Give --profile ${join(snapFolder, basename(profile))}, or install Google Chrome.`,
  );
}

/** Sets a new profile up, and leaves a used one as its owner has it. Gives the browser's flags for it. */
export function prepareProfile(folder: string): string[] {
  ensureWritable(folder);
  const mark = join(folder, 'PagehandMockKeychain');
  if (mkdirSync(join(folder, 'Default'), { recursive: true })) {
    // By default the browser asks Google whether each typed password has leaked.
    const preferences = { credentials_enable_service: false, profile: { password_manager_leak_detection: false } };
    writeFileSync(join(folder, 'Default/Preferences'), JSON.stringify(preferences));
    writeFileSync(mark, '');
  }
  // macOS may ask for the keychain's password in a window, but cookies that were sealed with it are lost without it.
  return [`--user-data-dir=${folder}`, ...(existsSync(mark) ? ['--use-mock-keychain'] : [])];
}

export function removeProfile(folder: string): void {
  try {
    // Chromium keeps a socket in a folder of its own, and removes that only at an orderly end.
    const sockets = dirname(readlinkSync(join(folder, 'SingletonSocket')));
    if (/^\.?(org|com)\./.test(basename(sockets))) rmSync(sockets, REMOVE);
  } catch {
    // There is none.
  }
  rmSync(folder, REMOVE);
}

/**
 * Clears up if we are killed outright: a shell waits for its pipe from us to close, and gives the browser a moment to
 * end by itself. Gives the function that calls it off.
 */
export function watchProfile(folder: string, browserGroup: number): () => void {
  const script = 'read _; sleep 2; kill -9 "-$2"; rm -rf "$1"';
  const watcher = spawn('/bin/sh', ['-c', script, 'sh', folder, String(browserGroup)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watcher.on('error', () => {});
  return () => void watcher.kill('SIGKILL');
}

/** Where the watcher was killed too, or there is no shell, the next start clears up. */
function removeAbandonedProfiles(parent: string): void {
  for (const name of readdirSync(parent)) {
    const owner = name.startsWith(TEMPORARY) && Number.parseInt(name.slice(TEMPORARY.length), 10);
    try {
      if (owner && !isAlive(owner)) removeProfile(join(parent, name));
    } catch {
      // It is another user's.
    }
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
