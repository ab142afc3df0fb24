// The unpacked extension, and the same as a zip for a store.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { zipSync } from 'fflate';
import { defaultClientConditions } from 'vite';
import { build, writeNotices } from '../bundle.mjs';
import { inlineScript } from '../inline-script.mjs';
import { copyOcr } from '../ocr-files.mjs';

const SOURCE = 'src/apps/extension';
const OUT = 'dist/extension';
const PAGES = ['panel', 'settings', 'approve', 'microphone'];
const INJECTED = {
  picker: `${SOURCE}/picker.ts`,
  content: 'src/drivers/content-script/page/content.ts',
  'main-world': 'src/drivers/content-script/page/main-world.ts',
};

function bundle(input, output) {
  return build({
    plugins: [inlineScript()],
    // A service worker has no document, which the browser builds of some libraries use.
    resolve: { conditions: ['worker', ...defaultClientConditions] },
    build: {
      target: 'chrome140',
      outDir: OUT,
      emptyOutDir: false,
      modulePreload: false,
      chunkSizeWarningLimit: 4000,
      rolldownOptions: {
        input,
        checks: { ineffectiveDynamicImport: false, emptyImportMeta: false },
        external: ['/ocr/engine.js'],
        // Zod otherwise tries `eval`, which Chrome lists as an error of the extension.
        output: { entryFileNames: '[name].js', intro: 'globalThis.__zod_globalConfig??={jitless:true};', ...output },
      },
    },
  });
}

rmSync(OUT, { recursive: true, force: true });
cpSync(`${SOURCE}/static`, OUT, { recursive: true });
await copyOcr(OUT);
for (const folder of ['cmaps', 'standard_fonts', 'wasm'])
  cpSync(`node_modules/pdfjs-dist/${folder}`, `${OUT}/pdf/${folder}`, { recursive: true });
await Promise.all([
  bundle(Object.fromEntries(PAGES.map((page) => [page, `${SOURCE}/${page}/main.tsx`]))),
  // A service worker may not call import().
  bundle({ worker: `${SOURCE}/worker/main.ts` }, { codeSplitting: false }),
  ...Object.entries(INJECTED).map(([name, entry]) =>
    bundle({ [name]: entry }, { format: 'iife', codeSplitting: false, intro: '' }),
  ),
]);

for (const page of PAGES) {
  writeFileSync(
    `${OUT}/${page}.html`,
    `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>Pagehand</title>
<script type="module" src="${page}.js"></script>
`,
  );
}

const manifest = JSON.parse(readFileSync(`${SOURCE}/manifest.json`, 'utf8'));
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
writeFileSync(`${OUT}/manifest.json`, JSON.stringify({ ...manifest, version }, null, 2));
cpSync('LICENSE', `${OUT}/LICENSE`);
writeNotices(OUT);

mkdirSync(`${OUT}/icons`);
const icon = await loadImage(`${SOURCE}/icon.svg`);
for (const [name, path] of Object.entries(manifest.icons)) {
  const size = Number(name);
  const canvas = createCanvas(size, size);
  canvas.getContext('2d').drawImage(icon, 0, 0, size, size);
  writeFileSync(`${OUT}/${path}`, canvas.toBuffer('image/png'));
}

const files = readdirSync(OUT, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => join(entry.parentPath, entry.name))
  // Packing the models would take seconds and save little.
  .map((path) => [
    relative(OUT, path).replaceAll('\\', '/'),
    [readFileSync(path), { level: path.endsWith('.onnx') ? 0 : 1 }],
  ]);
writeFileSync('dist/pagehand-extension.zip', zipSync(Object.fromEntries(files)));
