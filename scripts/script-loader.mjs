// These two run in the page, as text.

/** Runs the chunk `entry`. `parts` has the chunks that came with the script. */
export function start(window, entry, folder, parts) {
  const base = window.document.currentScript?.src;
  const modules = {};
  const run = (name) => {
    if (!modules[name]) {
      modules[name] = {};
      parts[name](modules[name], require, window, window.document, window.CSSStyleSheet, window.EventTarget);
    }
    return modules[name];
  };
  // The bundler writes `import()` as a promise of `require()`, so a chunk that has yet to come can be a promise too.
  const require = (path) => {
    const name = path.slice('./'.length);
    return parts[name] ? run(name) : load(name).then(() => run(name));
  };
  // A chunk joins `parts` only together with all that it needs.
  const load = async (name) => {
    const missing = (await fetchPart(name)).needs.filter((each) => !parts[each]);
    const fetched = await Promise.all(missing.map(fetchPart));
    for (const [index, each] of missing.entries()) parts[each] = fetched[index].default;
  };
  let attempt = 0;
  const fetchPart = async (name) => {
    if (!base) throw new Error(`Pagehand cannot find its file ${name}. Load it by a <script src> tag.`);
    // A browser remembers a failed import, so a later try needs another address.
    const url = new URL(folder + (attempt ? `${name}?${attempt}` : name), base).href;
    return import(url).catch((cause) => {
      attempt++;
      const advice = 'Check the connection, and that the folder "pagehand" is served beside the script.';
      throw new Error(`Pagehand could not load ${url}. ${advice}`, { cause });
    });
  };
  run(entry);
}

/** What `start` hands each chunk. The last four are the page's, also when the code runs in a frame of its own. */
export const PARAMETERS = 'exports,require,window,document,CSSStyleSheet,EventTarget';

/** Runs `main`: here, or where the page has replaced built-ins, among the untouched ones of a blank frame. */
export function boot(main) {
  let tampered = 'toJSON' in [];
  for (const _ in {}) tampered = true;
  for (const each of [window.Map, window.Set, Array.from, Object.entries, Object.values, JSON.stringify]) {
    tampered ||= !/\[native code\]/.test(each);
  }
  let run = main;
  if (tampered) {
    const frame = document.createElement('iframe');
    frame.style.setProperty('display', 'none', 'important');
    frame.setAttribute('data-pagehand-ignore', '');
    try {
      run = document.documentElement.appendChild(frame).contentWindow.eval(`(${main})`);
    } catch {
      // The page's policy forbids it, and its built-ins may well be good enough.
      frame.remove();
    }
  }
  run(window);
}
