import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useShell } from '../../support/shell';
import { ROOT } from '../../support/site';

const shell = useShell();

test('each command in docs/developing.md prints what the page says', async ({ onTestFinished }) => {
  const shop = spawn(process.execPath, [join(ROOT, 'examples/faulty-shop.mjs'), '0']);
  onTestFinished(() => shop.kill());
  const { host } = new URL(String((await once(shop.stdout, 'data'))[0]));
  const page = readFileSync(join(ROOT, 'docs/developing.md'), 'utf8').replaceAll('127.0.0.1:4100', host);
  const steps = [...page.matchAll(/^\$ pagehand (.*)\n((?:[^$`].*\n)*)/gm)];
  expect(steps.length).toBeGreaterThan(10);
  let request;
  for (const [, command, printed] of steps) {
    // Whether the browser has asked for an icon by then decides the number.
    const words = command.replace(/--id \d+/, `--id ${request}`).match(/'[^']*'|\S+/g);
    const { out, err, code } = await shell.run(...words.map((word) => word.replaceAll("'", '')));
    expect(code, `${command}: ${err}`).toBe(0);
    request ??= /#(\d+) POST/.exec(out)?.[1];
    for (const line of printed.split('\n')) expect(out, command).toContain(line);
  }
}, 120_000);
