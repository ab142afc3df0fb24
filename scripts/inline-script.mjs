import { build } from './bundle.mjs';

/** `import source from './entry.ts?script'` gives that entry, bundled, as text to inject into a page. */
export function inlineScript() {
  return {
    name: 'inline-script',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith('?script')) return;
      const [{ output }] = await build({
        build: {
          write: false,
          target: 'es2022',
          lib: { entry: id.slice(0, -'?script'.length), formats: ['iife'], name: 'script' },
        },
      });
      return `export default ${JSON.stringify(`(()=>{${output[0].code};return typeof script=='undefined'?0:script})()`)}`;
    },
  };
}
