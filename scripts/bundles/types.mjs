// Type declarations for the library and for `pagehand/embed`.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';

const OUT = 'dist/types';
const all = mkdtempSync(join(tmpdir(), 'pagehand-types-'));
// Faults are for `npm run typecheck` to report.
execSync(`npx tsc --declaration --emitDeclarationOnly --noCheck --stripInternal --outDir "${all}"`, {
  stdio: 'inherit',
});
rmSync(OUT, { recursive: true, force: true });

/** Publishes a file and those that it imports, with the extensions that Node's resolution wants. */
const reached = new Set();
function publish(file, head = '') {
  if (reached.has(file)) return;
  reached.add(file);
  const text = readFileSync(join(all, file), 'utf8').replace(/(?<=(?:from |import\()["'])\.[^"']*/g, (path) => {
    const full = existsSync(join(all, dirname(file), `${path}.d.ts`)) ? path : `${path}/index`;
    publish(join(dirname(file), `${full}.d.ts`));
    return `${full}.js`;
  });
  mkdirSync(join(OUT, dirname(file)), { recursive: true });
  writeFileSync(join(OUT, file), head + text);
}

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
// The AI SDK's types use Node's without saying so.
for (const { types } of Object.values(exports))
  if (types) publish(relative(OUT, types), '/// <reference types="node" />\n');
rmSync(all, { recursive: true });
