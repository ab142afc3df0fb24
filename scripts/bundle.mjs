// Vite's build, which also notes whose code goes into each bundle.
import { readFileSync, writeFileSync } from 'node:fs';
import { build as viteBuild } from 'vite';

export const NOTICES = 'THIRD-PARTY-NOTICES.txt';
const LIST = 'licences.json';
const RULE = `\n\n${'-'.repeat(80)}\n\n`;

const bundled = new Map();

const collect = {
  name: 'collect-licences',
  generateBundle: {
    order: 'post',
    handler(_, files) {
      for (const entry of JSON.parse(files[LIST].source)) bundled.set(`${entry.name} ${entry.version}`, entry);
      delete files[LIST];
    },
  },
};

export function build({ plugins = [], build, ...config }) {
  return viteBuild({
    configFile: false,
    logLevel: 'warn',
    ...config,
    plugins: [...plugins, collect],
    build: { ...build, license: { fileName: LIST } },
  });
}

/** The notices of the packages that were bundled since the last call. `more` is for what was copied instead. */
export function takeNotices(...more) {
  const entries = [...bundled].sort(([a], [b]) => a.localeCompare(b));
  bundled.clear();
  const notices = entries.map(([title, { identifier, text }]) => {
    if (!identifier && !text) throw new Error(`${title} states no licence, so it cannot be bundled.`);
    const terms = text ?? `The package has no licence file. The terms are at https://spdx.org/licenses/${identifier}`;
    return `${title}${identifier ? ` (${identifier})` : ''}\n\n${terms}`;
  });
  const all = [...more, ...notices];
  // Packages under this licence often only point to it, and it asks that a copy goes with them.
  if (all.some((notice) => notice.includes('Apache')))
    all.push(readFileSync('node_modules/typescript/LICENSE', 'utf8').trim());
  return `${['Pagehand is under the MIT License. These files also hold the work of others, as follows.', ...all].join(RULE)}\n`;
}

export function writeNotices(folder, ...more) {
  writeFileSync(`${folder}/${NOTICES}`, takeNotices(...more));
}
