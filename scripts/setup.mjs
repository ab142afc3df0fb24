// Gets a fresh clone ready: dependencies, the build, and a browser. It uses only Node, as nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changed('node_modules/.package-lock.json') < changed('package-lock.json')) {
  console.error('Installing dependencies.');
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
}
run('npm run --silent build');
run('node dist/node/cli.js install-browser --quiet');
