// npm run bench -- FOLDER|LIST|ADDRESS... [--runs N] [--chart FILE.svg] [--no-peers] [--no-apps]
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { startBrowser } from './browser.mjs';
import { chart } from './chart.mjs';
import { AX_SOURCE, bare, connect, installPeers, OURS } from './contenders.mjs';
import { addressesOf, serveCounter } from './pages.mjs';
import { report } from './report.mjs';
import { click, LIMIT, liveApplications, readPages, shellCommand, startUp } from './scenes.mjs';
import { Timings } from './timings.mjs';

const started = [];

async function enter(contenders, url) {
  const entrants = [];
  for (const [name, contender] of Object.entries(contenders)) {
    const entrant = { name, contender, browser: await startBrowser() };
    started.push(entrant);
    entrants.push(entrant);
    await entrant.browser.open(url);
  }
  return entrants;
}

async function measure(contenders, urls, runs, withApplications) {
  const counter = await serveCounter();
  const entrants = await enter({ ...contenders, [LIMIT]: undefined }, counter);
  const untimed = await enter(AX_SOURCE, counter);
  const timings = new Timings();
  console.error('Timing start-up, a shell command and a click.');
  await startUp(entrants, runs, timings);
  await shellCommand(entrants, runs, timings);
  const schemas = {};
  for (const each of started) {
    each.server = each.contender ? await connect(each.contender, each.browser) : bare(each.browser);
    schemas[each.name] = await each.server.schemas?.();
  }
  await click(entrants, runs, timings);
  const texts = await readPages(entrants, untimed, urls, runs, timings);
  if (withApplications) {
    console.error('Timing Gitea and Node-RED.');
    // The other figures are still worth printing.
    await liveApplications(entrants, runs, timings).catch(fail);
  }
  const names = entrants.map(({ name }) => name);
  return report(names, timings, texts, schemas);
}

function fail(error) {
  console.error(error.message);
  process.exitCode = 1;
}

try {
  const flag = { type: 'boolean' };
  const options = {
    runs: { type: 'string', default: '3' },
    chart: { type: 'string' },
    'no-peers': flag,
    'no-apps': flag,
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (!/^[1-9]\d*$/.test(values.runs)) throw new Error('--runs takes a whole number of at least 1.');
  const urls = await addressesOf(positionals);
  const contenders = { ...OURS, ...(!values['no-peers'] && (await installPeers())) };
  const { tables, panels } = await measure(contenders, urls, Number(values.runs), !values['no-apps']);
  console.log(tables.join('\n\n'));
  if (values.chart) writeFileSync(values.chart, chart(panels));
} catch (error) {
  fail(error);
} finally {
  for (const { server, browser } of started) {
    await server?.close();
    await browser.close();
  }
}
