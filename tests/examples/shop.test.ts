import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { testEnvironment } from '../support/mcp';
import { ROOT } from '../support/site';

test('npm start buys a bicycle with no model, and says that it is scripted', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, 'dist/node/demo.js')], {
    env: testEnvironment(),
  });
  expect(stdout).toMatch(/^These steps are scripted/);
  expect(stdout).toMatch(/about \d+ tokens; the page's HTML is about \d+/);
  expect(stdout).toContain('server recorded order 1001: Red city bicycle');
});
