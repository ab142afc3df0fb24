import { runnerImport } from 'vite';

/** One of the TypeScript files with which `npm run test:apps` installs and starts programs. */
export async function importSupport(name) {
  return (await runnerImport(`./tests/real-apps/support/${name}.ts`)).module;
}
