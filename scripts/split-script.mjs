// The bundler cannot split a classic script, as it can a module. This builds the entry as CommonJS chunks and joins
// them with a small loader, so each `import()` in the source becomes a file that shares the script's copy of common code.
import { minifySync } from 'vite';
import { build } from './bundle.mjs';
import { boot, PARAMETERS, start } from './script-loader.mjs';

/** A classic script is decoded in its page's encoding, which need not be UTF-8. The minifier's option skips `String.raw`. */
const ascii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * Builds `input` as the script `fileName`, with its lazy parts in `folder` beside it. Gives each file's text by path.
 * `shared` is more Vite configuration.
 */
export async function splitScript(input, fileName, folder, shared) {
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
          entryFileNames: fileName,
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
  const eager = closure(fileName);
  const lazy = [...chunks.keys()].filter((name) => !eager.includes(name));
  const parts = eager.map((name) => `"${name}":${factory(name)}`);
  const loader = `(${start})(page,"${fileName}","${folder}/",{${parts}})`;
  const { code } = minifySync(fileName, `(${boot})((page)=>${loader})`);
  const part = (name) => `export const needs=${JSON.stringify(closure(name))};export default ${factory(name)}\n`;
  return {
    [fileName]: `${ascii(code)}\n`,
    ...Object.fromEntries(lazy.map((name) => [`${folder}/${name}`, part(name)])),
  };
}
