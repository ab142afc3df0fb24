import { LIMIT, ROWS } from './scenes.mjs';
import { HISTORIES, taskTokens, tokens } from './task.mjs';
import { geomean } from './timings.mjs';

const number = (value) => Math.round(value).toLocaleString('en');
const meanTokens = (pages, key) => Math.round(geomean(pages.map((page) => tokens(page[key]))));

function table(head, rows) {
  const cell = (value) => (typeof value === 'number' ? number(value) : value);
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.map(cell).join(' | ')} |`).join('\n');
}

/** The median, the least and the most of each wait. The quickest tool's is bold. */
function waits(names, timings) {
  const rows = Object.values(ROWS).filter((row) => timings.rows.has(row));
  const cells = (row) => {
    const medians = timings.medians(row);
    const best = Math.min(...names.flatMap((name) => (name !== LIMIT && medians[name]) || []));
    return names.map((name) => {
      const times = timings.rows.get(row)[name];
      if (!times) return '';
      const median = name !== LIMIT && medians[name] === best ? `**${number(best)}**` : number(medians[name]);
      return times.length > 1 ? `${median} (${number(times[0])}–${number(times.at(-1))})` : median;
    });
  };
  return table(
    ['Milliseconds', ...names],
    rows.map((row) => [row, ...cells(row)]),
  );
}

/** `readers` have a `name`, `schemas`, and the `usual` and `whole` text of their `pages`. */
function sizes(readers, html) {
  const rows = readers.map(({ name, pages, schemas }) => [
    name,
    meanTokens(pages, 'whole'),
    meanTokens(pages, 'usual'),
    tokens(schemas),
  ]);
  return table(['Tokens', 'Whole page', 'Default snapshot', 'Tool schemas'], [...rows, ['Raw HTML', html, '', '']]);
}

function growingTask(readers) {
  const count = readers[0].pages.length;
  const lengths = [...[1, 4, 8, 16].filter((length) => length < count), count];
  const rows = readers.flatMap(({ name, schemas, pages }) => {
    const snapshots = pages.map(({ usual }) => usual);
    return ['all kept', name.startsWith('Pagehand') ? 'old snapshots replaced' : 'newest kept'].map((history) => [
      `${name}, ${history}`,
      ...lengths.map((length) => taskTokens(schemas, snapshots.slice(0, length), HISTORIES[history])),
    ]);
  });
  return table(['Pages read', ...lengths], rows);
}

/** The Markdown tables, and the chart's panels. `texts` and `schemas` are by name. */
export function report(names, timings, texts, schemas) {
  const reader = (name) => ({ name, pages: texts[name], schemas: schemas[name] });
  const tools = names.filter((name) => name !== LIMIT);
  const [ours, ...peers] = tools.map(reader);
  const linked = { ...ours, name: `${ours.name}, \`links: true\``, pages: ours.pages.map(({ links }) => links) };
  const others = Object.keys(texts).filter((name) => !names.includes(name));
  const bars = (row) => [`${row}, ms`, Object.fromEntries(tools.map((name) => [name, timings.medians(row)[name]]))];
  const whole = [ours, linked, ...peers].map(({ name, pages }) => [
    name.replaceAll('`', ''),
    meanTokens(pages, 'whole'),
  ]);
  return {
    tables: [
      waits(names, timings),
      sizes([ours, linked, ...others.map(reader), ...peers], meanTokens(texts[LIMIT], 'whole')),
      growingTask([ours, ...peers]),
    ],
    panels: [...[ROWS.arrive, ROWS.click, ROWS.start].map(bars), ['A whole page, tokens', Object.fromEntries(whole)]],
  };
}
