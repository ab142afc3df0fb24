import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { PagehandError } from '../../utils/errors';
import { within } from '../../utils/waiting';
import type { Link } from './browser';
import type { Transport } from './connection';
import { ensureBrowser } from './find-browser';
import { makeProfile, removeProfile, setPreferences, watchProfile } from './profile';

export interface LaunchOptions {
  /** Show the window. */
  headed?: boolean | undefined;
  /** A folder that keeps logins. Without it the profile is temporary. */
  profile?: string | undefined;
  /** More flags for the browser. `PAGEHAND_BROWSER_ARGS`, one flag a line, adds to them. */
  args?: string[] | undefined;
}

const FLAGS = [
  '--remote-debugging-pipe',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-domain-reliability',
  '--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying',
  // These two services have no switch, so they get an address that leads nowhere.
  '--component-updater=url-source=data:',
  '--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}',
  '--disable-search-engine-choice-screen',
  '--password-store=basic',
  '--window-size=1280,800',
];

/** Starts a browser on a pipe. It ends when the pipe closes, so it cannot outlive us. */
export async function launch({ headed, profile, args = [] }: LaunchOptions): Promise<Link> {
  const path = await ensureBrowser();
  if (profile) mkdirSync(profile, { recursive: true, mode: 0o700 });
  const folder = profile ?? makeProfile();
  setPreferences(folder);
  const flags = [
    ...FLAGS,
    `--user-data-dir=${folder}`,
    ...(headed ? [] : ['--headless', '--mute-audio']),
    // Chromium will not start its sandbox as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...args,
    ...(process.env.PAGEHAND_BROWSER_ARGS?.split('\n').filter(Boolean) ?? []),
  ];
  const group = process.platform !== 'win32';
  const child = spawn(path, [...flags, 'about:blank'], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    detached: group,
  });
  const unwatch = !profile && group && child.pid ? watchProfile(folder, child.pid) : undefined;
  let complaint = '';
  child.stderr?.on('data', (chunk) => {
    // Chromium complains of D-Bus wherever there is none, whatever else is wrong.
    complaint = `${complaint}${chunk}`.replace(/^.*dbus\/.*\n/gm, '').slice(-400);
  });
  const exited = new Promise((resolve) =>
    child.once('exit', resolve).once('error', (error) => {
      complaint = error.message;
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
  if (await within(60_000, Promise.race([answered, exited.then(() => false)]))) return { transport, close };
  await close();
  const hint = profile
    ? 'Close any browser that uses the same profile, or check'
    : headed
      ? 'Check that there is a display, and'
      : 'Check';
  throw new PagehandError(
    'gone',
    `${path} did not start (${complaint.trim().split('\n').at(-1)}). ${hint} CHROME_PATH.`,
  );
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
