import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test } from 'vitest';
import { recognizeImage } from '../../../src/apps/library/recognize';
import { useLibrary } from '../../support/library';

// A dense screen, where CSS pixels, device pixels and those of the image all differ.
const stage = useLibrary(['--force-device-scale-factor=2']);
const RED = '255,0,0';
const target = (style) =>
  `<button aria-label=Target onclick="hit = true" style="width:60px;height:40px;border:0;background:red;${style}"></button>`;

async function open(html, options) {
  const user = stage.start(options);
  await user.ok('navigate', { url: stage.site.page(`<body style="margin:0">${html}`) });
  async function shoot(input) {
    const { text, image, thumbnail } = await user.call('take_screenshot', input);
    if (!image) throw new Error(text);
    const bytes = Buffer.from(image.data, 'base64');
    const picture = await loadImage(bytes);
    const { width, height } = picture;
    const pen = createCanvas(width, height).getContext('2d');
    pen.drawImage(picture, 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    /** The points that have a colour, row by row. */
    const find = (colour) => {
      const [red, green, blue] = colour.split(',').map(Number);
      const points = [];
      for (let at = 0; at < data.length; at += 4)
        if (data[at] === red && data[at + 1] === green && data[at + 2] === blue)
          points.push([(at / 4) % width, Math.floor(at / 4 / width)]);
      return points;
    };
    return { text, bytes, width, height, find, thumbnail };
  }
  return { ...user, shoot };
}

test.each([
  [
    'the viewport of a scrolled page',
    `<div style="height:3000px"></div>${target('margin-left:700px')}<script>scrollTo(0, 3000)</script>`,
    {},
  ],
  [
    'a whole page that is scaled down',
    `<div style="height:4500px"></div>${target('margin-left:700px')}`,
    { fullPage: true },
  ],
  [
    'a page that moves when its scroll bar goes',
    `<div style="height:900px"></div>${target('float:right;width:10px;padding:0')}`,
    { fullPage: true },
  ],
  [
    'a wide right-to-left page',
    `<html dir=rtl><div style="width:2500px;height:900px"></div>${target('margin-right:2000px')}`,
    { fullPage: true },
  ],
])('a point in a screenshot of %s can be clicked', async (_, html, input) => {
  const { shoot, ok } = await open(html);
  const { width, height, find, text, thumbnail } = await shoot(input);
  expect(Math.max(width, height)).toBeLessThanOrEqual(2000);
  expect(text).toContain(`${width}×${height}`);
  expect(thumbnail.data.length).toBeLessThan(20_000);
  const [x, y] = find(RED)[0];
  await ok('act', { actions: [{ do: 'click', at: [x + 5, y + 5] }] });
  expect(await stage.evaluate('window.hit')).toBe(true);
});

const BLUR = '<div style="position:absolute;inset:0;box-shadow:inset 0 0 40px blue;filter:blur(9px)"></div>';

test.each([
  ['a frame of another site', ''],
  ['a frame that is slow to draw', `<div style="position:fixed;inset:0;z-index:-1">${BLUR.repeat(30)}</div>`],
])('an element is shown alone, from far down a pane in %s', async (_, backdrop) => {
  const inner = stage.foreign.page(
    `<div style="height:150px;overflow:auto"><div style="height:900px"></div>${target()}</div>${backdrop}`,
  );
  const { shoot, uid } = await open(
    `<div style="height:2000px"></div><iframe style="margin:30px;border:9px solid" height=200 src="${inner}"></iframe>`,
  );
  const { width, height, find } = await shoot({ uid: await uid('Target') });
  expect([width, height]).toEqual([60, 40]);
  expect(find(RED).length).toBeGreaterThan(0.9 * 60 * 40);
});

test.each([
  ['the document', '', 'document.documentElement'],
  ['a main pane', 'height:calc(100vh - 70px);margin:70px 0 0 150px;overflow:auto', 'pane'],
])('a whole page has all of %s once, with what is lazy, and is left as it was', async (_, style, scroller) => {
  const square = (colour) =>
    `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="40"><rect width="60" height="40" fill="${colour}"/></svg>`;
  const late = stage.site.route(`/${scroller}.svg`, (_, response) =>
    response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(square('red')),
  );
  const { shoot } = await open(
    `<header style="position:fixed;top:0;left:400px;width:60px;height:40px;background:#f0f"></header>
    <main id=pane style="${style}"><div style="position:sticky;top:0;margin-left:500px;width:60px;height:40px;background:#0ff"></div>
    <div style="height:1300px"></div><img id=lazy width=60 height=40>
    <iframe style="border:0" width=60 height=40 src="${stage.foreign.page('<body style="background:#00f">')}"></iframe>
    <div style="height:400px"></div><div style="width:60px;height:40px;background:#0f0"></div></main>
    <script>new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (lazy.src = '${late}')).observe(lazy);
    ${scroller}.scrollTop = 120</script>`,
  );
  const state = `[${scroller}.scrollTop, ${scroller}.clientWidth, document.getAnimations().length]`;
  const before = await stage.evaluate(state);
  const { find, text } = await shoot({ fullPage: true });
  expect([RED, '0,0,255', '0,255,0', '0,255,255', '255,0,255'].map((colour) => find(colour).length)).toEqual(
    Array(5).fill(60 * 40),
  );
  expect(text).not.toMatch(/only a part|blank|not loaded/);
  expect(await stage.evaluate(state)).toEqual(before);
});

test('a whole page says that a small pane in it is cut', async () => {
  const { shoot } = await open('<div style="height:90px;width:200px;overflow:auto"><p style="height:400px"></div>');
  expect((await shoot({ fullPage: true })).text).toContain('1 scrolling pane shows only a part');
});

test('a very long page is cut, and the reply says where', async () => {
  const { shoot } = await open('<div style="height:50000px"></div><script>scrollTo(0, 10000)</script>');
  const { text, height } = await shoot({ fullPage: true });
  expect(height).toBe(2000);
  expect(text).toContain('It shows 10000 to 16000 of 50000 px');
});

test('labels are the UIDs of what can be seen, in frames too, and leave the page untouched', async () => {
  const button = (name) => `<button aria-label=${name} style="margin:40px;width:90px;height:30px"></button>`;
  const { shoot, uid } = await open(
    `${button('Top')}<iframe src="${stage.foreign.page(button('Framed'))}"></iframe>
    <div style="position:relative">${button('Covered')}<div style="position:absolute;inset:0;background:white"></div></div>
    <script>changes = 0; onload = () => new MutationObserver(() => changes++).observe(document, { subtree: true, childList: true, attributes: true })</script>`,
    { state: { nextUid: 4711 } },
  );
  const { text } = await recognizeImage((await shoot({ labels: true })).bytes);
  expect(text.match(/\d+/g).sort()).toEqual([`${await uid('Top')}`, `${await uid('Framed')}`]);
  expect(await stage.evaluate('changes')).toBe(0);
});

test('a card number is painted over, and a page that shows a secret is not photographed', async () => {
  const field = (attributes) => `<input style="font-size:30px;margin:20px" ${attributes}>`;
  const { shoot } = await open(field('value=Visible') + field('autocomplete=cc-number value=4242424242'));
  expect((await recognizeImage((await shoot()).bytes)).text).toBe('Visible');

  const secrets = { key: { value: 'sk-live-7788', sites: ['127.0.0.1'] } };
  const { call } = await open('<p>Your key is sk-live-7788', { rules: { secrets } });
  expect(await call('take_screenshot')).toMatchObject({ isError: true, code: 'forbidden' });
});

test('an element that is not drawn is an error', async () => {
  const { call, uid } = await open(target());
  const hidden = await uid('Target');
  await stage.evaluate("document.querySelector('button').hidden = true");
  expect(await call('take_screenshot', { uid: hidden })).toMatchObject({
    isError: true,
    text: expect.stringContaining('not shown'),
  });
});
