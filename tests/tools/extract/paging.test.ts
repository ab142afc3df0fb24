import { describe, expect, test } from 'vitest';
import { CHROME, PROSE, range, tableOf, useExtraction } from '../../support/extraction';

const { stage, open } = useExtraction();
const ANTD = [
  'react/umd/react.production.min',
  'react-dom/umd/react-dom.production.min',
  'dayjs/dayjs.min',
  'antd/dist/antd.min',
]
  .map((name) => `<script src=/vendor/${name}.js></script>`)
  .join('');
const antd = (element) => `<div id=app></div>${ANTD}<script>const h = React.createElement;
  const data = (count) => Array.from({ length: count }, (_, at) => ({ key: at, order: 'Order ' + (at + 1), total: (at + 1) * 3 }));
  const columns = [{ title: 'Order', dataIndex: 'order', width: 200 }, { title: 'Total', dataIndex: 'total', width: 200 }];
  ReactDOM.createRoot(app).render(${element})</script>`;
const orders = (count) => range(count).map((n) => ({ Order: `Order ${n}`, Total: `${n * 3}` }));
const item = (n) =>
  `<div class=item style="height:60px"><a href=/i/${n}>Item number ${n}</a><p class=price>$${n}</p></div>`;
const titles = (rows) => rows.map(({ title }) => title);
const items = (count) => range(count).map((n) => `Item number ${n}`);

/** Serves pages 1 to `count`, and gives the first one's address. */
function paged(count, render) {
  const path = `/${crypto.randomUUID()}`;
  for (const page of range(count))
    stage.site.page(render(page, page < count && `${path}/${page + 1}`), `${path}/${page}`);
  return `${stage.site.origin}${path}/1`;
}

describe('what draws only the rows in view', () => {
  test('AG Grid gives every row and column, with pinned and grouped ones, and is scrolled back', async () => {
    const { rows } = await open(`<script src=/vendor/ag-grid-community/dist/ag-grid-community.min.js></script>
      <div id=grid style="width:700px;height:500px"></div><script>
      const fields = Array.from({ length: 9 }, (_, at) => 'c' + at);
      api = agGrid.createGrid(grid, {
        columnDefs: [{ field: 'part', pinned: 'left' }, { headerName: 'Size', children: [{ field: 'wide' }, { field: 'tall' }] }, ...fields.map((field) => ({ field, headerName: field }))],
        rowData: Array.from({ length: 70 }, (_, n) => ({ part: 'P' + n, wide: n, tall: n + 1, ...Object.fromEntries(fields.map((field) => [field, field + '-' + n])) })),
      })</script>`);
    const rest = (n) => Object.fromEntries(range(9, 0).map((c) => [`c${c}`, `c${c}-${n}`]));
    expect(await rows()).toEqual(
      range(70, 0).map((n) => ({ Part: `P${n}`, 'Size / Wide': `${n}`, 'Size / Tall': `${n + 1}`, ...rest(n) })),
    );
    expect(await stage.evaluate('api.getVerticalPixelRange().top + api.getHorizontalPixelRange().left')).toBe(0);
  });

  test("Ant Design's virtual table gives every row", async () => {
    const { rows } = await open(
      antd(
        'h(antd.Table, { columns, dataSource: data(120), virtual: true, pagination: false, scroll: { x: 400, y: 400 } })',
      ),
    );
    expect(await rows()).toEqual(orders(120));
  });

  test("Element Plus's virtual table, whose header comes last, gives every row", async () => {
    const { rows } = await open(`<link rel=stylesheet href=/vendor/element-plus/dist/index.css>
      <script src=/vendor/vue/dist/vue.global.prod.js></script><script src=/vendor/element-plus/dist/index.full.min.js></script>
      <div id=app><el-table-v2 :data=rows :columns=columns :width=600 :height=400></el-table-v2></div><script>
      const columns = ['Order', 'Total'].map((title) => ({ key: title, dataKey: title, title, width: 150 }));
      const rows = ${JSON.stringify(orders(60))}.map((row, id) => ({ id, ...row }));
      Vue.createApp({ data: () => ({ columns, rows }) }).use(ElementPlus).mount('#app')</script>`);
    expect(await rows()).toEqual(orders(60));
  });

  test.each(['pane', 'page'])(
    'a list that recycles its rows as the %s scrolls gives each once, in order',
    async (scroller) => {
      const { rows } = await open(`<div id=pane style="${scroller === 'pane' ? 'height:400px;overflow:auto' : ''}">
      <div id=room style="height:6000px;position:relative"></div></div><script>
      room.innerHTML = '<div class=item style="position:absolute;height:60px;width:400px"></div>'.repeat(16);
      function draw() {
        const first = Math.min(84, Math.floor((pane.scrollTop || scrollY) / 60));
        for (let n = first; n < first + 16; n++) {
          const row = room.children[n % 16];
          row.style.top = n * 60 + 'px';
          row.innerHTML = '<a href=/i/' + n + '>Item number ' + (n + 1) + '</a><p class=price>$' + n + '</p>';
        }
      }
      addEventListener('scroll', () => setTimeout(draw, 20), true); draw(); pane.scrollTop = 900</script>`);
      expect(titles(await rows())).toEqual(items(100));
    },
  );
});

describe('a grid whose rows repeat', () => {
  const sales = range(60, 0).map((n) => ({
    Day: `2026-03-0${1 + (n >> 5)}`,
    Item: ['Tea', 'Bun', 'Soup'][(n ** 3 % 61) % 3],
  }));
  const script = `const sales = ${JSON.stringify(sales.map(Object.values))};
    const line = (cells, n) => '<div role=row style="position:absolute;display:flex;height:30px;top:' + n * 30 + 'px">' +
      cells.map((cell) => '<div role=gridcell style="width:120px">' + cell + '</div>').join('') + '</div>';
    const draw = (top, cells = (row) => row) => {
      const first = Math.floor(top / 30);
      sheet.innerHTML = sales.slice(first, first + 11).map((row, n) => line(cells(row, first + n), first + n)).join('');
    };
    draw(0);`;
  const grid = (
    overflow,
    code,
    height = 1800,
  ) => `<div role=grid style="width:300px"><div role=row style="display:flex">
    <b role=columnheader style="width:120px">Day</b><b role=columnheader style="width:120px">Item</b></div>
    <div id=pane style="height:300px;overflow:${overflow}"><div id=sheet style="position:relative;height:${height}px"></div></div></div>
    <script>${script}${code}</script>`;
  const wheel = `let at = 0; pane.onwheel = ({ deltaY }) => {
    at = Math.max(0, Math.min(1500, at + deltaY)); sheet.style.transform = 'translateY(' + -at + 'px)'; draw(at) }`;

  test.each([
    ['scrolls', grid('auto', 'pane.onscroll = () => draw(pane.scrollTop)')],
    ['is moved by a transform', grid('hidden', wheel, 0)],
    [
      'shows placeholders first',
      grid(
        'auto',
        `pane.onscroll = () => { draw(pane.scrollTop, () => ['…', '…']); fetch('/slow?ms=60').then(() => draw(pane.scrollTop)) }`,
      ),
    ],
  ])('and that %s gives each row', async (_, html) => {
    const { rows, summary } = await open(html);
    expect(await rows()).toEqual(sales);
    expect(summary()).toBe('Extracted 60 rows.');
  });

  test.each([
    ['draws no more when scrolled', grid('auto', '')],
    [
      'never fills its last rows in',
      grid('auto', `pane.onscroll = () => draw(pane.scrollTop, (row, n) => n > 56 ? ['…', '…'] : row)`),
    ],
  ])('and that %s is incomplete', async (_, html) => {
    const { extracted, text } = await (await open(html)).call('extract');
    expect(extracted).toMatchObject({ complete: false, shortfalls: [{ kind: 'undrawn' }] });
    expect(text).toContain('incomplete');
  });
});

test('columns that are drawn only when scrolled to, and have no index, are all read', async () => {
  const { rows, summary } = await open(`<div id=pane style="width:500px;overflow:auto"><div style="width:1500px">
    <table id=grid style="border-spacing:0;table-layout:fixed;width:600px;position:relative"></table></div></div>
    <style>td, th { padding: 0 }</style><script>(pane.onscroll = () => {
      const first = Math.min(9, Math.floor(pane.scrollLeft / 100));
      const cells = (tag, text) => '<tr>' + [0, 1, 2, 3, 4, 5].map((n) => '<' + tag + '>' + text(first + n)).join('');
      grid.style.left = first * 100 + 'px';
      grid.innerHTML = cells('th', (n) => 'Week ' + n) + cells('td', (n) => n % 2) + cells('td', (n) => n * 2);
    })()</script>`);
  const line = (value) => Object.fromEntries(range(15, 0).map((n) => [`Week ${n}`, `${value(n)}`]));
  expect(await rows()).toEqual([line((n) => n % 2), line((n) => n * 2)]);
  expect(summary()).toBe('Extracted 2 rows.');
});

test('a grid on a canvas is incomplete, and a table beside a chart is not', async () => {
  const canvas = '<canvas width=600 height=300 style="position:sticky;top:0;display:block"></canvas>';
  const grid = `${tableOf(range(2))}<div style="height:300px;overflow:auto"><div style="height:9000px">${canvas}</div></div>`;
  expect((await (await open(grid)).call('extract')).extracted.shortfalls).toMatchObject([{ kind: 'canvas' }]);
  expect((await (await open(canvas + tableOf(range(4)))).call('extract')).extracted.complete).toBe(true);
});

test('a table whose figures tick, in a box that could be moved by script, is read once', async () => {
  const { call } = await open(`<div style="overflow:hidden">${tableOf(range(5))}</div><script>let n = 0;
    setInterval(() => { for (const cell of document.querySelectorAll('td + td')) cell.textContent = ++n }, 20)</script>`);
  expect((await call('extract')).extracted).toMatchObject({ complete: true, rows: 5 });
});

test('an ordinary long table is read without scrolling', async () => {
  const { rows } = await open(
    `<div style="height:400px">Logo</div>${tableOf(range(200))}<script>onscroll = () => { window.moved = true }</script>`,
  );
  expect(await rows()).toEqual(orders(200));
  expect(await stage.evaluate('window.moved')).toBeUndefined();
});

test('a grid that holds fewer rows than it says admits to it', async () => {
  const row = (role, ...cells) =>
    `<div role=row>${cells.map((cell) => `<span role=${role}>${cell}</span>`).join('')}</div>`;
  const { rows, summary } = await open(
    `<div role=grid aria-rowcount=41>${row('columnheader', 'Order', 'Total')}${row('gridcell', 'Order 1', 3)}</div>`,
  );
  expect(await rows()).toEqual(orders(1));
  expect(summary()).toBe('Extracted 1 row, incomplete. The page says that there are 40.');
});

describe('next', () => {
  const linked = (link) => (page, next) => `${CHROME}${tableOf(range(5, page * 5 - 4))}${next ? link(next) : ''}`;

  test.each([
    ['Next', (to) => `<a href=${to}>Next ›</a>`],
    ['下一页', (to) => `<meta charset=utf-8><a href=${to}>下一页</a>`],
    [
      'an icon',
      (to) => `<button aria-label="Go to next page" onclick="location='${to}'"><svg width=9 height=9></svg></button>`,
    ],
  ])('follows %s to the end', async (_, link) => {
    const { rows, summary } = await open(paged(3, linked(link)));
    expect(await rows({ next: true })).toEqual(orders(15));
    expect(summary()).toMatch(/^Extracted 15 rows from 3 pages\. Reached the end\./);
  });

  test('stops at maxPages and says so, and without next says that there is more', async () => {
    const { rows, summary } = await open(
      paged(
        5,
        linked((to) => `<a href=${to}>Next</a>`),
      ),
    );
    expect(await rows()).toEqual(orders(5));
    expect(summary()).toMatch(/incomplete.*more pages/);
    expect(await rows({ maxPages: 2 })).toEqual(orders(10));
    expect(summary()).toContain('Stopped at maxPages');
  });

  test("pages through Ant Design's table, whose header is a table of its own, until Next is disabled", async () => {
    const { rows, summary } = await open(
      antd('h(antd.Table, { columns, dataSource: data(21), rowSelection: {}, scroll: { y: 300 } })'),
    );
    expect(await rows({ next: true })).toEqual(orders(21));
    expect(summary()).toContain('from 3 pages. Reached the end.');
  });

  test('follows bare page numbers, to a last page with one record', async () => {
    const pager = (page, next) =>
      `<div class=pager><span class=current>${page}</span> ${next ? `<a href=${next}>${page + 1}</a>` : ''}</div>`;
    const { rows } = await open(
      paged(
        3,
        (page, next) =>
          `<div class=all>${range(next ? 4 : 1, page * 4 - 3)
            .map(item)
            .join('')}</div>${pager(page, next)}`,
      ),
    );
    expect(titles(await rows({ next: true }))).toEqual(items(9));
  });

  test.each([
    [
      'an endless scroll',
      'new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && more()).observe(end)',
      '<p id=end>…</p>',
    ],
    ['Load more', 'end.onclick = more', '<button id=end>Load more</button>'],
  ])('follows %s', async (_, trigger, end) => {
    const { rows, summary } = await open(`<div id=list></div>${end}<script>const item = ${item}; let n = 0;
      const add = () => { for (let i = 0; i < 15; i++) list.insertAdjacentHTML('beforeend', item(++n)); if (n === 45) end.remove() };
      const more = () => fetch('/slow?ms=150').then(add); add(); ${trigger}</script>`);
    expect(titles(await rows({ next: true }))).toEqual(items(45));
    expect(summary()).toContain('Reached the end.');
  });

  test('takes the UID of a control that it does not know', async () => {
    const { rows, summary, uid } = await open(
      paged(
        3,
        linked((to) => `<a href=${to}>Edasi</a>`),
      ),
    );
    expect(await rows({ next: true })).toEqual(orders(5));
    expect(summary()).toContain('Found no Next control');
    expect(await rows({ next: await uid('Edasi') })).toEqual(orders(15));
  });

  test.each([
    ['leads to an error page', '<a href=/missing>Next</a>', {}, /incomplete.*404/],
    ['does nothing', '<button>Next</button>', {}, /brought nothing new/],
    [
      'is covered',
      '<a href=/2>Next</a><div role=dialog style="position:fixed;inset:0">Cookies</div>',
      {},
      /Stopped before the end.*covered/,
    ],
    [
      'may not be clicked',
      '<button onclick="hit = 1">Next</button>',
      { rules: { readOnly: true } },
      /Stopped before the end.*read-only/,
    ],
  ])('keeps its rows and claims no end when Next %s', async (_, control, options, ending) => {
    const { rows, summary } = await open(tableOf(range(4)) + control, options);
    expect(await rows({ next: true })).toEqual(orders(4));
    expect(summary()).toMatch(ending);
    expect(await stage.evaluate('window.hit')).toBeUndefined();
  });

  const metro = '<tr><td>2026-03-02<td>Metro<td>2.90';
  const statement = (rows) =>
    `<table><thead><tr><th>Date<th>Payee<th>Sum<tbody>${rows}<tfoot><tr><td>Total<td><td>99</table>`;

  test('keeps equal rows on either side of a page break, and a total that every page has once', async () => {
    const lines = ['', `<tr><td>2026-03-01<td>Rent<td>500${metro}`, metro + metro, metro + metro, metro];
    const { rows, summary } = await open(
      paged(
        4,
        (page, next) => `${statement(lines[page])}<p>Sheet ${page}</p>${next ? `<a href=${next}>Next</a>` : ''}`,
      ),
    );
    expect((await rows({ next: true })).map(({ Payee, Date: day }) => Payee || day)).toEqual([
      'Rent',
      ...Array(6).fill('Metro'),
      'Total',
    ]);
    expect(summary()).toContain('Reached the end.');
  });

  test('places rows by the range that the page states, and checks their number against it', async () => {
    const render = (total) => (page, next) =>
      `${tableOf(range(6, page * 5 - 4))}<p>Zeilen ${page * 5 - 4} bis ${page * 5 + 1} von ${total}</p>${next ? `<a href=${next}>Weiter</a>` : ''}`;
    const whole = await open(paged(3, render(16)));
    expect(await whole.rows({ next: true })).toEqual(orders(16));
    expect(whole.summary()).toContain('Reached the end.');
    const { extracted, text } = await (await open(paged(2, render('1.260')))).call('extract', { next: true });
    expect(extracted).toMatchObject({
      complete: false,
      rows: 11,
      total: 1260,
      pages: 2,
      shortfalls: [{ kind: 'count' }],
    });
    expect(text).not.toContain('Reached the end');
  });

  /** Next is disabled while `address` is fetched, and for good once that has worked. */
  const fetching = (address) => `<div id=list>${tableOf(range(4))}</div><button id=next>Next</button><script>
    next.onclick = async () => {
      next.disabled = true;
      if ((await fetch('${address}')).ok) list.innerHTML = '${tableOf(range(4, 5))}';
    }</script>`;

  test('waits for a page that takes longer than an action is waited for', async () => {
    const { rows, summary } = await open(fetching('/slow?ms=5000'));
    expect(await rows({ next: true })).toEqual(orders(8));
    expect(summary()).toContain('Reached the end.');
  });

  test.each([
    ['Next', fetching('/missing')],
    ['a scroll', `${tableOf(range(4))}<p style="height:2000px"><script>onscroll = () => fetch('/missing')</script>`],
  ])('claims no end when the request that %s sends fails', async (_, html) => {
    const { rows, summary } = await open(html);
    expect(await rows({ next: true })).toEqual(orders(4));
    expect(summary()).toMatch(/incomplete.*GET \/missing failed \(404\)/);
  });

  test('joins the pages of an article', async () => {
    const { call } = await open(
      paged(
        2,
        (page, next) =>
          `<article><h1>Bees</h1><p>Part ${page}. ${PROSE}</article>${next ? `<a rel=next href=${next}>More</a>` : ''}`,
      ),
    );
    expect((await call('extract', { next: true })).file.text).toBe(`# Bees\n\nPart 1. ${PROSE}\n\nPart 2. ${PROSE}\n`);
  });
});
