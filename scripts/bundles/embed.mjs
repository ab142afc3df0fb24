// Pagehand in a page: the script tag with its lazy parts, the ES module, the userscript and the bookmarklet's page.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { defaultClientConditions } from 'vite';
import { build, NOTICES, takeNotices, writeNotices } from '../bundle.mjs';
import { inlineScript } from '../inline-script.mjs';
import { splitScript } from '../split-script.mjs';

const SOURCE = 'src/apps/embed';
const shared = {
  // The browser builds of some libraries use the page's document, whose properties its elements can shadow.
  resolve: { conditions: ['worker', ...defaultClientConditions] },
  define: { 'process.env.NODE_ENV': '"production"', 'globalThis.location': 'window.location' },
  plugins: [
    inlineScript(),
    {
      name: 'zod-apart',
      // Zod would try eval, which a strict CSP reports, and would share its settings with the page's own copy.
      transform: (code) =>
        code.replace('globalConfig = globalThis.__zod_globalConfig', 'globalConfig = {jitless: true}'),
    },
  ],
};
/** The tools use little of Zod, and the model layer most. One shared copy would put all of that in the script. */
const ownZodForTools = {
  name: 'own-zod-for-tools',
  enforce: 'pre',
  async resolveId(source, importer = '') {
    const isTools = source.startsWith('zod/') && importer.includes('/src/tools/');
    if (!isTools && !importer.endsWith('?tools')) return;
    const resolved = await this.resolve(source, importer.replace('?tools', ''));
    return { ...resolved, id: `${resolved.id}?tools` };
  },
};
const output = { minify: true, comments: false };

rmSync('dist/pagehand', { recursive: true, force: true });
mkdirSync('dist/pagehand', { recursive: true });
const scripts = { 'pagehand.js': [], 'pagehand.iife.js': ['src/page/api.ts'] };
const files = await splitScript(`${SOURCE}/script.ts`, scripts, 'pagehand', {
  ...shared,
  plugins: [ownZodForTools, ...shared.plugins],
});
for (const name of Object.keys(scripts))
  files[name] += `/*! Pagehand, MIT License. Code of others: see pagehand/${NOTICES} */\n`;
writeNotices('dist/pagehand');
for (const [path, text] of Object.entries(files)) writeFileSync(`dist/${path}`, text);
copyFileSync(`${SOURCE}/bookmarklet.html`, 'dist/bookmarklet.html');

await build({
  ...shared,
  build: {
    target: 'es2022',
    outDir: 'dist/embed',
    lib: { entry: `${SOURCE}/index.ts`, formats: ['es'], fileName: () => 'index.js' },
    rolldownOptions: { output: { minify: true, comments: { annotation: true, jsdoc: false, legal: false } } },
  },
});

writeNotices('dist/embed');

const [userscript] = await build({
  ...shared,
  build: {
    write: false,
    target: 'es2022',
    lib: { entry: `${SOURCE}/userscript.ts`, formats: ['iife'], name: 'unused' },
    rolldownOptions: { output },
  },
});
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const header = readFileSync(`${SOURCE}/userscript.txt`, 'utf8').replace('VERSION', version);
const notices = takeNotices().replace(/^/gm, '// ');
writeFileSync('dist/pagehand.user.js', `${header}${userscript.output[0].code}\n${notices}\n`);
