import { useLibrary } from './library';

export const range = (count, from = 1) => Array.from({ length: count }, (_, at) => at + from);
export const PROSE = 'Bees keep the hive at one temperature all year, fanning it in summer and shivering in winter. '
  .repeat(3)
  .trim();
/** What surrounds the content of most pages. */
export const CHROME = `<nav><ul>${['Home', 'Shop', 'Blog', 'About', 'Help'].map((name) => `<li><a href=/${name}>${name}</a>`).join('')}</ul></nav>`;
export const tableOf = (numbers) =>
  `<table><thead><tr><th>Order<th>Total<tbody>${numbers.map((n) => `<tr><td>Order ${n}<td>${n * 3}`).join('')}</table>`;

/** `open` gives a user of the library on a page or an address, with `rows`, which extracts as objects. */
export function useExtraction() {
  const stage = useLibrary([], { blank: false });
  async function open(page, options) {
    const user = stage.start(options);
    await user.ok('navigate', { url: page.startsWith('http') ? page : stage.site.page(page) });
    async function rows(input) {
      const { text, file } = await user.call('extract', { format: 'json', ...input });
      if (!file) throw new Error(text);
      return JSON.parse(file.text);
    }
    return { ...user, rows, summary: () => user.replies.at(-1).split('\n')[0] };
  }
  return { stage, open };
}
