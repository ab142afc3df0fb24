export const geomean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export async function timed(work) {
  const begun = performance.now();
  const text = await work();
  return { text, ms: performance.now() - begun };
}

let turn = 0;

/** Takes them one at a time, and starts with another each time, so that the machine's moods fall on all alike. */
export async function inTurn(entrants, work) {
  const first = turn++ % entrants.length;
  for (const entrant of [...entrants.slice(first), ...entrants.slice(0, first)]) await work(entrant);
}

/** Times a reading, after a change to the page that it must show, so that no stored answer can serve. */
export async function afterChange(browser, read) {
  const mark = `mark${Math.random().toString(36).slice(2)}`;
  await browser.evaluate(`{
    const mark = document.getElementById('bench-mark') ?? document.createElement('p');
    document.body.prepend(Object.assign(mark, { id: 'bench-mark', textContent: '${mark}' }));
    document.body.offsetHeight;
  }`);
  const { text, ms } = await timed(read);
  if (!text.includes(mark)) throw new Error('A change to the page went unseen.');
  return ms;
}

/** Times a call, and the further readings that it takes until the outcome is known. */
export function untilShown(server, wanted, call) {
  return timed(async () => {
    const deadline = Date.now() + 30_000;
    let text = await call();
    while (!text.includes(wanted)) {
      if (Date.now() > deadline) throw new Error(`"${wanted}" never showed.`);
      text = await server.usual();
    }
    return text;
  });
}

/** Milliseconds, by what was waited for and by whom. */
export class Timings {
  rows = new Map();

  add(row, name, ms) {
    const cells = this.rows.get(row) ?? {};
    this.rows.set(row, { ...cells, [name]: [...(cells[name] ?? []), ms].sort((a, b) => a - b) });
  }

  medians(row) {
    const median = (times) => Math.round((times[(times.length - 1) >> 1] + times[times.length >> 1]) / 2);
    return Object.fromEntries(Object.entries(this.rows.get(row)).map(([name, times]) => [name, median(times)]));
  }
}
