// The built command, run as from a shell.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { parseElements } from '../../src/snapshot/format';
import { CLI, testEnvironment } from './mcp';
import { listProcesses } from './processes';

/** A working directory, a home and a temporary folder, which go with their background browsers after the tests. */
export function useShell() {
  const cwd = mkdtempSync(join(tmpdir(), 'pagehand-cwd-'));
  const temporary = mkdtempSync(join(tmpdir(), 'ph-'));
  const env = testEnvironment({ TMPDIR: temporary, HOME: cwd });

  function start(args, { input = '', bin = CLI, ...options } = {}) {
    const child = spawn(process.execPath, [bin, ...args.map(String)], {
      cwd,
      ...options,
      env: { ...env, ...options.env },
    });
    const output = { out: '', err: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.out += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.err += text));
    child.stdin.end(input);
    return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
  }
  const run = (...args) => start(args).ended;

  afterAll(async () => {
    await run('close', '--all');
    for (const folder of [cwd, temporary, env.PAGEHAND_HOME]) rmSync(folder, { recursive: true, maxRetries: 10 });
  });
  return {
    cwd,
    temporary,
    home: env.PAGEHAND_HOME,
    start,
    run,
    /** The output of a command that must succeed. */
    async ok(...args) {
      const { code, out, err } = await run(...args);
      if (code !== 0) throw new Error(`pagehand ${args.join(' ')} exited with ${code}:\n${out}${err}`);
      return out;
    },
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    write(name, content) {
      writeFileSync(join(cwd, name), content);
      return name;
    },
    /** The ids of the processes that have a profile in this shell's temporary folder. */
    browsers: () =>
      listProcesses()
        .filter(({ command }) => command.includes(`--user-data-dir=${temporary}`))
        .map(({ pid }) => pid),
  };
}

export const uidIn = (text, name) => parseElements(text).findLast((element) => element.name === name).uid;
