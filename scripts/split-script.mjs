// The bundler cannot split a classic script, as it can a module. This builds the entry as CommonJS chunks and joins
// them with a small loader, so each `import()` in the source becomes a file that shares the script's copy of common code.
import { minifySync } from 'vite';
import { build } from './bundle.mjs';
import { boot, PARAMETERS, start } from './script-loader.mjs';

/** A classic script is decoded in its page's encoding, which need not be UTF-8. The minifier's option skips `String.raw`. */
const ascii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

const ENTRY = 'entry.js';

/**
 * Builds `input` as scripts that share the lazy parts in `folder` beside them. `scripts` has, by each one's file name,
 * the lazy modules that it carries within it. Gives each file's text by path. `shared` is more Vite configuration.
 */
export async function splitScript(input, scripts, folder, shared) {
  const [{ output }] = await build({
    ...shared,
    build: {
      write: false,
      target: 'es2022',
      lib: { entry: input, formats: ['cjs'] },
      rolldownOptions: {
        // This package does not say that its unused modules can go.
        treeshake: { moduleSideEffects: (id) => (id.includes('/node_modules/diff/') ? false : undefined) },
        output: {
          entryFileNames: ENTRY,
          chunkFileNames: '[name]-[hash].js',
          minify: true,
          comments: false,
          // What the script needs at once stays in one piece, which minifies better.
          codeSplitting: { groups: [{ name: 'core', tags: ['$initial'] }] },
        },
      },
    },
  });
  const chunks = new Map(output.filter(({ type }) => type === 'chunk').map((chunk) => [chunk.fileName, chunk]));
  const closure = (name) => {
    const names = new Set([name]);
    for (const each of names) for (const needed of chunks.get(each).imports) names.add(needed);
    return [...names];
  };
  const factory = (name) => `function(${PARAMETERS}){"use strict";${chunks.get(name).code}\n}`;
  const chunkOf = (module) => [...chunks.values()].find(({ facadeModuleId }) => facadeModuleId?.endsWith(module));
  const script = ([fileName, carried]) => {
    const names = new Set([ENTRY, ...carried.map((module) => chunkOf(module).fileName)].flatMap(closure));
    const parts = [...names].map((name) => `"${name}":${factory(name)}`);
    const loader = `(${start})(page,"${ENTRY}","${folder}/",{${parts}})`;
    return [fileName, `${ascii(minifySync(fileName, `(${boot})((page)=>${loader})`).code)}\n`];
  };
  const lazy = [...chunks.keys()].filter((name) => !closure(ENTRY).includes(name));
  const part = (name) => `export const needs=${JSON.stringify(closure(name))};export default ${factory(name)}\n`;
  return {
    ...Object.fromEntries(Object.entries(scripts).map(script)),
    ...Object.fromEntries(lazy.map((name) => [`${folder}/${name}`, part(name)])),
  };
}
