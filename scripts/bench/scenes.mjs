// What is timed. An entrant is a contender with its browser, and its server once that runs.
import { execFileSync } from 'node:child_process';
import { connect, processOptions } from './contenders.mjs';
import { importSupport } from './support.mjs';
import { afterChange, geomean, inTurn, timed, untilShown } from './timings.mjs';

export const ROWS = {
  arrive: 'A new page, to its first snapshot',
  arriveWhole: 'A new page, to all its text',
  click: 'A click, to its outcome',
  read: 'A whole reading of a changed page',
  issues: 'Gitea: a list of issues',
  issue: 'Gitea: a click on an issue, to its text',
  readme: 'Gitea: an 84 KB README',
  editor: 'Node-RED: the editor',
  start: 'Start-up, to the first snapshot',
  shell: 'A shell command: `snapshot`',
};
export const LIMIT = 'No tool';
/** Short waits vary more, so each run times them this often. */
const REPEATS = 5;

/** The page's markup. A saved page carries its style sheets and pictures inside it, which a live one does not. */
const HTML = `{
  const copy = document.documentElement.cloneNode(true);
  for (const each of copy.querySelectorAll('script, style')) each.remove();
  copy.outerHTML.replace(/data:[^"')]{100,}/g, '');
}`;

const tools = (entrants) => entrants.filter(({ contender }) => contender);

/** `work` gets what notes a time, and the round's number. Round 0 fills the caches, and does not count. */
async function rounds(count, timings, work) {
  for (let round = 0; round <= count; round++) await work((...sample) => round && timings.add(...sample), round);
}

export function startUp(entrants, runs, timings) {
  return rounds(runs, timings, (note) =>
    inTurn(tools(entrants), async ({ name, contender, browser }) => {
      let server;
      try {
        const start = async () => {
          server = await connect(contender, browser);
          return server.usual();
        };
        note(ROWS.start, name, await afterChange(browser, start));
      } finally {
        await server?.close();
      }
    }),
  );
}

export async function shellCommand(entrants, runs, timings) {
  const shells = entrants.filter(({ contender }) => contender?.shell);
  const run = ({ contender, browser }, ...words) => {
    const [program, ...args] = contender.shell.command;
    return execFileSync(program, [...args, ...words], { ...processOptions(contender, browser), encoding: 'utf8' });
  };
  try {
    for (const each of shells) run(each, 'snapshot', ...each.contender.shell.attach(each.browser));
    await rounds(runs * REPEATS, timings, async (note) => {
      await inTurn(shells, async (each) => {
        note(ROWS.shell, each.name, await afterChange(each.browser, () => run(each, 'snapshot')));
      });
      note(ROWS.shell, LIMIT, (await timed(() => execFileSync(process.execPath, ['-e', '0']))).ms);
    });
  } finally {
    for (const each of shells) run(each, 'close');
  }
}

/** On the counter's page. */
export async function click(entrants, runs, timings) {
  const buttons = {};
  for (const { name, server } of tools(entrants)) buttons[name] = server.find(await server.usual(), 'Add one');
  await rounds(runs * REPEATS, timings, (note, round) =>
    inTurn(tools(entrants), async ({ name, server }) => {
      const { ms, text } = await untilShown(server, `Count is ${round + 1}`, () => server.click(buttons[name]));
      // A peer's references may last only until its next snapshot.
      if (text.includes('Add one') && !server.hasBudget) buttons[name] = server.find(text, 'Add one');
      note(ROWS.click, name, ms);
    }),
  );
}

async function visit({ contender, browser, server }, url, keepsText) {
  const { text: usual, ms: arrive } = await timed(() => server.arrive(url));
  if (!contender) return { times: { arrive }, texts: keepsText && { whole: await browser.evaluate(HTML) } };
  const whole = server.hasBudget ? await timed(server.whole) : { text: usual, ms: 0 };
  const links = keepsText &&
    server.hasBudget && { whole: await server.whole({ links: true }), usual: await server.usual({ links: true }) };
  const times = { arrive, arriveWhole: arrive + whole.ms, read: await afterChange(browser, server.whole) };
  return { times, texts: { usual, whole: whole.text, links } };
}

/**
 * Gives each entrant's texts of the pages. Those that are `untimed` read them in the first run only.
 * A page that any fails on counts for none.
 */
export async function readPages(entrants, untimed, urls, runs, timings) {
  const visits = [];
  const kept = new Set(urls);
  for (let run = 0; run < runs; run++) {
    console.error(`Reading ${kept.size} pages, run ${run + 1} of ${runs}.`);
    for (const url of kept) {
      try {
        await inTurn(entrants, async (entrant) => {
          const found = await visit(entrant, url, !run).catch((error) => {
            throw new Error(`${entrant.name}: ${error.message}`);
          });
          visits.push({ name: entrant.name, run, url, ...found });
        });
        for (const { name, server } of run ? [] : untimed) {
          visits.push({ name, run, url, texts: { usual: await server.arrive(url), whole: await server.whole() } });
        }
      } catch (error) {
        kept.delete(url);
        console.error(`Left out ${url}. ${error.message.slice(0, 200)}`);
      }
    }
  }
  if (!kept.size) throw new Error('No page could be read.');
  const of = (name, run) => visits.filter((each) => each.name === name && each.run === run && kept.has(each.url));
  for (const { name } of entrants) {
    for (let run = 0; run < runs; run++) {
      const times = of(name, run).map((each) => each.times);
      for (const key in times[0]) timings.add(ROWS[key], name, geomean(times.map((each) => each[key])));
    }
  }
  return Object.fromEntries([...entrants, ...untimed].map(({ name }) => [name, of(name, 0).map(({ texts }) => texts)]));
}

export async function liveApplications(entrants, runs, timings) {
  const open = (note, row, url, wanted, then) =>
    inTurn(entrants, async (entrant) => {
      const { name, server, browser } = entrant;
      const { ms, text } = await untilShown(server, wanted, () => server.arrive(url));
      note(row, name, ms);
      await then?.(entrant, text);
      // What the application goes on doing must not slow the next entrant.
      await browser.open('about:blank');
    });

  const gitea = await (await importSupport('gitea')).startGitea();
  const repository = `${gitea.url}/boss/tracker`;
  await rounds(runs, timings, async (note) => {
    await open(note, ROWS.issues, `${repository}/issues`, '(case 60)', async ({ name, contender, server }, text) => {
      if (!contender) return;
      const link = server.find(text, '(case 60)');
      note(ROWS.issue, name, (await untilShown(server, 'Details 60', () => server.click(link))).ms);
    });
    await open(note, ROWS.readme, repository, 'Tracker operations guide');
  }).finally(gitea.stop);

  const nodeRed = await (await importSupport('node-red')).startNodeRed();
  await rounds(runs, timings, (note) => open(note, ROWS.editor, nodeRed.url, 'inject')).finally(nodeRed.stop);
}
