import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { PagehandError } from '../../utils/errors';
import { canWriteIn, scratchPath } from '../../utils/home';
import { within } from '../../utils/waiting';
import type { Link } from './browser';
import type { Transport } from './connection';
import { browserPath, snapFolder } from './find-browser';
import { browserFlags } from './flags';
import { checkSnapProfile, makeProfile, prepareProfile, removeProfile, watchProfile } from './profile';

export interface LaunchOptions {
  /** Show the window. */
  headed?: boolean | undefined;
  /** A folder that keeps logins. Without it the profile is temporary. */
  profile?: string | undefined;
  /** More flags for the browser. `PAGEHAND_BROWSER_ARGS`, one flag a line, adds to them. */
  args?: string[] | undefined;
}

/** What the browser says when it cannot start, and what to do about it. */
const REMEDIES: [RegExp, string][] = [
  [
    /No usable sandbox|SUID sandbox helper|Failed to move to new namespace/,
    "This system does not let it set up its sandbox: Ubuntu 23.10 and later allow that only to a browser that was installed as a package, and a container may not at all. Install Google Chrome's .deb, or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. For pages that you trust, PAGEHAND_BROWSER_ARGS=--no-sandbox does without it.",
  ],
  [/error while loading shared libraries/, "Install that library, or the system's own chromium package."],
  [/Missing X server|cannot open display|platform failed to initialize/, 'There is no display. Leave out --headed.'],
  [
    /Operation not permitted|bootstrap_check_in/,
    "A sandbox, such as a coding assistant's, keeps it from starting. Run Pagehand outside the sandbox, or attach to a running browser with --cdp.",
  ],
];

function whyNotStarted(log: string, profile: string | undefined): string {
  // Chromium complains of D-Bus wherever there is none, whatever else is wrong.
  const lines = log.split('\n').filter((line) => line.trim() && !line.includes('dbus/'));
  const [pattern, remedy] = REMEDIES.find(([each]) => lines.some((line) => each.test(line))) ?? [/FATAL/];
  const cause = (lines.find((line) => pattern.test(line)) ?? lines.at(-1) ?? 'it gave no reason').replace(
    /^\[.*?\] /,
    '',
  );
  const usual = `${profile ? 'Close any browser that uses the same profile, or check' : 'Check'} CHROME_PATH.`;
  return `(${cause.slice(0, 200)}). ${remedy ?? usual}`;
}

/** On Linux the browser keeps crash reports and caches in the home folder, and ends at once if it cannot. */
function environment(folder: string): NodeJS.ProcessEnv {
  const { env, platform } = process;
  if (platform !== 'linux' || canWriteIn(env.XDG_CONFIG_HOME || join(homedir(), '.config'))) return env;
  return { ...env, XDG_CONFIG_HOME: join(folder, 'xdg-config'), XDG_CACHE_HOME: join(folder, 'xdg-cache') };
}

/** Starts a browser on a pipe. It ends when the pipe closes, so it cannot outlive us. */
export async function launch({ headed, profile, args = [] }: LaunchOptions): Promise<Link> {
  const path = await browserPath();
  const snap = snapFolder(path);
  if (snap && profile) checkSnapProfile(profile, snap);
  const folder = profile ?? makeProfile(snap);
  const flags = browserFlags(headed, [
    ...prepareProfile(folder),
    // Chromium will not start its sandbox as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...args,
    ...(process.env.PAGEHAND_BROWSER_ARGS?.split(/\r?\n/).filter(Boolean) ?? []),
  ]);
  const downloads = snap ? join(snap, 'pagehand-downloads') : scratchPath('downloads');
  const group = process.platform !== 'win32';
  const child = spawn(path, [...flags, 'about:blank'], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    detached: group,
    env: environment(folder),
  });
  const unwatch = !profile && group && child.pid ? watchProfile(folder, child.pid) : undefined;
  let log = '';
  child.stderr?.on('data', (chunk) => {
    if (log.length < 20_000) log += chunk;
  });
  const exited = new Promise((resolve) =>
    child.once('exit', resolve).once('error', (error) => {
      log = error.message;
      resolve(undefined);
    }),
  );
  const kill = (): void => {
    try {
      if (child.pid) process.kill(group ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
    if (!profile) removeProfile(folder);
    unwatch?.();
  };
  process.once('exit', kill);

  const transport = pipeTransport(child.stdio[3] as Writable, child.stdio[4] as Readable);
  const close = async (): Promise<void> => {
    // Only an orderly end writes a kept profile's cookies to disk.
    if (profile) transport.send({ id: 0, method: 'Browser.close' });
    if (profile) await within(5000, exited);
    process.off('exit', kill);
    kill();
    await exited;
    if (!profile) removeProfile(folder);
  };
  const answered = new Promise((resolve) => {
    transport.onMessage = () => resolve(true);
    transport.send({ id: 0, method: 'Browser.getVersion' });
  });
  if (await within(60_000, Promise.race([answered, exited.then(() => false)]))) return { transport, close, downloads };
  await close();
  // Its last words can come after the news of its end.
  if (child.stderr) await within(500, finished(child.stderr)).catch(() => {});
  throw new PagehandError('gone', `${path} did not start ${whyNotStarted(log, profile)}`);
}

/** Messages are JSON, each ended by a zero byte. */
function pipeTransport(input: Writable, output: Readable): Transport {
  const transport: Transport = {
    send: (message) => void input.write(`${JSON.stringify(message)}\0`),
    close: () => input.end(),
  };
  let partial = '';
  output.setEncoding('utf8').on('data', (chunk: string) => {
    const pieces = chunk.split('\0');
    pieces[0] = partial + pieces[0];
    partial = pieces.pop() as string;
    for (const piece of pieces) transport.onMessage?.(JSON.parse(piece));
  });
  for (const stream of [input, output]) stream.on('error', () => transport.onClose?.());
  output.on('close', () => transport.onClose?.());
  return transport;
}
