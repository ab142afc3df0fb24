// The command and the library.
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, writeNotices } from '../bundle.mjs';
import { inlineScript } from '../inline-script.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Every start loads these with all that they import, and each file costs Node a millisecond or two. */
const LOADED_TOGETHER = { flags: 'src/apps/cli/main.ts', engine: 'src/node/engine.ts' };
const chunks = new Map();

function chunkOf(id, context) {
  const add = (each, name) => {
    if (chunks.has(each)) return;
    const { importedIds = [], isEntry } = context.getModuleInfo(each) ?? {};
    chunks.set(each, isEntry ? undefined : name);
    for (const imported of importedIds) add(imported, name);
  };
  for (const [name, root] of Object.entries(LOADED_TOGETHER)) add(resolve(root).replaceAll('\\', '/'), name);
  return chunks.get(id);
}

await build({
  plugins: [inlineScript()],
  // These keep `ws` from looking for its optional native parts.
  define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  resolve: { alias: { '@modelcontextprotocol/server/_shims': resolve('scripts/mcp-shims.mjs') } },
  // Development dependencies are bundled, which spares every start the search through node_modules.
  // So is Zod, which is a dependency only for the published types.
  ssr: { noExternal: true, external: Object.keys(dependencies).filter((name) => name !== 'zod') },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/node',
    rolldownOptions: {
      input: {
        cli: 'src/apps/cli/main.ts',
        index: 'src/apps/library/index.ts',
        demo: 'examples/shop/main.ts',
        try: 'examples/shop/try.ts',
        instance: 'src/apps/cli/instance/server.ts',
        catalogue: 'src/apps/cli/tools/catalogue.ts',
      },
      output: {
        entryFileNames: '[name].js',
        chunkFileNames: '[name]-[hash].js',
        codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: chunkOf, debugName: 'start' }] },
        // Names stay, for stack traces.
        minify: { compress: false, mangle: false },
        comments: false,
      },
    },
  },
});

writeNotices('dist/node');

const { commands } = await import('../../dist/node/catalogue.js');
writeFileSync('dist/node/commands.json', JSON.stringify(commands));

await build({
  define: { TOOL_COMMANDS: JSON.stringify([...new Set(commands.flatMap(({ name, tool }) => [name, tool]))]) },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/node',
    emptyOutDir: false,
    rolldownOptions: {
      input: 'src/apps/cli/bin.ts',
      output: { format: 'cjs', entryFileNames: 'pagehand.cjs', comments: false },
    },
  },
});
// A linked command must still run after a rebuild.
chmodSync('dist/node/pagehand.cjs', 0o755);
