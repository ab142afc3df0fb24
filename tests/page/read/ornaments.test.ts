// Dots and icons beside words are read where they differ from row to row, and nowhere else.
import { expect, test } from 'vitest';
import { useStage } from '../../support/stage';

const stage = useStage();
const bare = (text) => text.replace(/\[\d+/g, '[').replace(/^<page .*\n|\n<\/page>$/g, '');
const read = async (html) => bare(await stage.open(html));
const each = (items, write) => items.map(write).join('');
const NAMES = ['Ash', 'Elm', 'Fir', 'Oak'];
const list = (signs) => `<ul>${each(signs, (sign, n) => `<li>${sign} ${NAMES[n]}`)}</ul>`;
const dot = (colour) =>
  `<span style="display:inline-block;width:8px;height:8px;border-radius:50%;background:${colour}"></span>`;
const icon = (name, fill = '#333') =>
  `<svg class="${name && `icon-${name}`}" width=16 height=16 fill="${fill}"><path d="M0 0h9v9z"/></svg>`;

test.each([
  ['lights of two colours', [dot('#1a4'), dot('#d22'), dot('#1a4')], '(green dot) Ash\n(red dot) Elm\n(green dot) Fir'],
  ['a dot on one row', ['', dot('#25e'), ''], 'Ash\n(blue dot) Elm\nFir'],
  [
    'icons that are named with their set',
    ['pass', 'pass', 'fail'].map((name) => `<svg class=${name} data-icon=ui:${name} width=16 height=16></svg>`),
    '(pass) Ash\n(pass) Elm\n(fail) Fir',
  ],
  ['ticks and a cross', [icon('tick'), icon('tick'), icon('cross')], '(tick) Ash\n(tick) Elm\n(cross) Fir'],
  [
    'icons with no name',
    [icon('', '#1a4'), icon('', '#d22'), icon('', '#1a4')],
    '(green icon) Ash\n(red icon) Elm\n(green icon) Fir',
  ],
  ['one bullet', [dot('#25e'), dot('#25e'), dot('#25e')], 'Ash\nElm\nFir'],
  ['an icon for each row', [icon('leaf', '#1a4'), icon('bolt', '#d22'), icon('lock')], 'Ash\nElm\nFir'],
])('a list with %s', async (_, signs, lines) => {
  expect(await read(list(signs))).toBe(lines);
});

test('a dot in a link is its state, and one whose caption tells it says nothing', async () => {
  const page =
    await read(`<div>${each(['', '', dot('#25e')], (sign, n) => `<a href=/${n}>${NAMES[n]}${sign}</a>`)}</div>
    <table>${each([1, 0, 1], (up, n) => `<tr><td>${NAMES[n]}<td>${up ? `${dot('#1a4')} Up` : `${dot('#d22')} Down`}`)}</table>`);
  expect(page).toBe('[ Ash][ Elm][:link,blue-dot Fir]\nAsh|Up\nElm|Down\nFir|Up');
});

test('bullets that a class draws are named where they differ', async () => {
  const page = await read(`<style>.yes::before { content: "\\f00c" } .no::before { content: "\\f00d" }</style>
    <ul>${each(['yes', 'no', 'yes'], (name, n) => `<li class=${name}>${NAMES[n]}`)}</ul>`);
  expect(page).toBe('(yes) Ash\n(no) Elm\n(yes) Fir');
});

test('five icons are a rating where the first are lit', async () => {
  const icons = { '+': icon('star', '#fb0'), '-': icon('star', '#ccc'), '/': icon('star-half', '#fb0') };
  const rows = ['+++--', '+++/-', '+++++', '+-+-+'].map((row) => each([...row], (sign) => icons[sign]));
  const cards = each(['visa', 'amex', 'jcb', 'maestro', 'diners'], (name) => icon(name, '#25e'));
  const page = await read(`${each(rows, (row, n) => `<p>${NAMES[n]} <span>${row}</span> 12`)}<h2>Pay ${cards}</h2>`);
  expect(page.replace(/^\* /gm, '')).toBe(
    'Ash (3 of 5 lit) 12\nElm (3.5 of 5 lit) 12\nFir (5 of 5 lit) 12\nOak 12\n## Pay',
  );
});

test('five stars alike have a value only where another rating shows what they are', async () => {
  const stars = (full, style = '') =>
    `<p><span style="display:flex;${style}">${each([1, 2, 3, 4, 5], (n) => icon(full.includes(n) ? 'star' : 'star-o', '#fb0'))}</span>`;
  expect(await read(`<h2>Ash</h2>${stars([])}`)).toBe('## Ash');
  const page = await read(`<h2>Ash</h2>${stars([])}<h2>Elm</h2>${stars([4, 5], 'flex-direction:row-reverse')}`);
  expect(page).toBe('## Ash\n(0 of 5 lit)\n## Elm\n(2 of 5 lit)');
});

test('a rating whose label gives its value does not say it again', async () => {
  const stars = each(['#fb0', '#fb0', '#ccc', '#ccc', '#ccc'], (fill) => icon('star', fill));
  expect(await read(`<span role=img aria-label="Rated 2">${stars}</span>`)).toBe('Rated 2');
});

test('a row of signs that lies over another is read as far as it reaches', async () => {
  const page = await read(`<p>Taste <span style="position:relative;display:inline-block;color:#ccc">★★★★★<span
    style="position:absolute;left:0;width:70%;overflow:hidden;white-space:nowrap;color:#fa0">★★★★★</span></span>`);
  expect(page).toBe('Taste ★★★★★ (3.5 of 5 lit)');
});

test('each dot and icon is read for itself, as its colour may come from elsewhere', async () => {
  const lights = each(
    ['#1a4', '#d22', '#1a4'],
    (ink, n) => `<li><font color=${ink}>${dot('currentColor')}</font> ${NAMES[n]}`,
  );
  expect(await read(`<ul>${lights}<li>Oak</ul>`)).toContain('(green dot) Ash\n(red dot) Elm');
  const shape = (fill, size) => `<svg width=16 height=16><path fill=${fill} d="M0 0h${size}v9z"/></svg>`;
  expect(await read(list([shape('#1a4', 9), shape('#d22', 9), shape('#1a4', 9), shape('#25e', 5)]))).toContain(
    '(red icon) Elm',
  );
  const faded = `<style>li:nth-child(2) svg { opacity: 0 }</style>`;
  expect(await read(faded + list([icon('tick'), icon('tick'), icon('cross')]))).not.toContain('(tick) Elm');
});

test('a rating that a clip, a gradient or a second row of icons draws is given no value', async () => {
  const over = (style, signs) =>
    `<span style="position:absolute;left:0;white-space:nowrap;overflow:hidden;${style}">${signs}</span>`;
  const under = (signs) => `<p>Taste <span style="position:relative;display:inline-block;color:#ccc">${signs}</span>`;
  const stars = (...fills) => `<span>${each(fills, (fill) => icon('star', fill))}</span>`;
  const [gold, grey] = ['#fb0', '#ccc'];
  const page = await read(
    under(`★★★★★${over('color:#fa0;clip-path:inset(0 60% 0 0)', '★★★★★')}`) +
      under(stars(grey, grey, grey, grey, grey) + over('width:30%', stars(gold, gold, gold, gold, gold))) +
      under(stars(gold, gold, gold, gold, 'url(#half)')) +
      under(stars(gold, gold, gold, grey, grey)),
  );
  expect(page.match(/\(.*?\)/g)).toEqual(['(? of 5 lit)', '(3 of 5 lit)']);
});
