import { readFileSync } from 'node:fs';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { resolveModel } from '../../../src/agent/models/resolve';
import { recognizeImage } from '../../../src/apps/library/recognize';
import { parseElements } from '../../../src/snapshot/format';
import { useLibrary } from '../../support/library';
import { act } from '../../support/model';
import { cannotFetch, startVisionModel } from '../../support/vision';

// Names that look public, and lead to the test's own server.
const stage = useLibrary([
  '--host-resolver-rules=MAP *.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
]);
const server = await startVisionModel();
const model = resolveModel({ provider: 'qwen', model: 'eyes', baseURL: server.baseURL, apiKey: 'key' });
const code = readFileSync('tests/fixtures/images/code.png');
const other = readFileSync('tests/fixtures/images/chinese.jpg');
const DATA = `data:image/png;base64,${code.toString('base64')}`;
const at = (host, path) => stage.site.origin.replace('127.0.0.1', host) + path;
let requests = [];

function serveImage(path, body) {
  stage.site.route(path, (request, response) => {
    requests.push(request.url);
    const bytes = body(request);
    response.writeHead(bytes ? 200 : 403, { 'content-type': 'image/png', 'cache-control': 'no-store' }).end(bytes);
  });
}

async function open(html, { host = '127.0.0.1', ...options } = {}) {
  const user = stage.start(options);
  const snapshot = await user.ok('navigate', { url: stage.site.page(html).replace('127.0.0.1', host) });
  const { uid } = parseElements(snapshot).find(({ role }) => role === 'img') ?? {};
  return { ...user, look: (input) => user.ok('recognize_image', { uid, ...input }), image: uid };
}

beforeAll(() => {
  serveImage('/code.png', () => code);
  serveImage('/other.png', () => other);
  serveImage('/members.png', ({ headers }) => headers.cookie && code);
  serveImage('/stand-in.png', ({ headers }) => (headers.cookie ? code : other));
  serveImage('/page.png', () => '<p>No image');
});
beforeEach(async () => {
  requests = [];
  Object.assign(server, { sent: [], answer: () => 'A red bicycle.' });
  await stage.chromium.send('Network.clearBrowserCookies');
});
afterAll(() => server.close());

describe('with a vision model', () => {
  const withModel = (html, host = 'shop.example') => open(html, { host, vision: { model } });
  const sent = () => server.sent.map(({ url, bytes }) => url ?? (bytes.equals(code) ? 'the file' : 'other bytes'));

  test.each(['shop.example', 'cdn.example'])(
    'a public image on %s goes by address, and as bytes if that fails',
    async (host) => {
      const url = at(host, '/code.png');
      const { look } = await withModel(`<img src="${url}">`);
      expect(await look()).toBe('<page image>\nA red bicycle.\n</page>');
      expect(sent()).toEqual([url]);
      Object.assign(server, { sent: [], answer: cannotFetch });
      await look({ question: 'Which colour?' });
      expect(sent()).toEqual([url, 'the file']);
    },
  );

  test('a private address is never told', async () => {
    await (await withModel('<img src=/code.png>', '127.0.0.1')).look();
    expect(sent()).toEqual(['the file']);
  });

  test('a public image goes by address though the user is logged in', async () => {
    await stage.chromium.send('Network.setCookie', { name: 'user', value: 'ann', domain: '.shop.example' });
    const { look } = await withModel('<img src=/code.png>');
    await look();
    await look();
    expect(sent()).toEqual([at('shop.example', '/code.png')]);
  });

  test.each([
    ['refuses a stranger', () => '/members.png'],
    ['shows a stranger another picture', () => '/stand-in.png'],
    ['is on another host of the site', () => at('img.shop.example', '/stand-in.png')],
  ])('an image behind a login that %s goes straight as bytes', async (_, address) => {
    await stage.chromium.send('Network.setCookie', { name: 'user', value: 'ann', domain: '.shop.example' });
    await (await withModel(`<img src="${address()}">`)).look();
    expect(sent()).toEqual(['the file']);
  });

  test.each([
    ['data:', `<img src="${DATA}">`],
    [
      'blob:',
      `<img id=i><script>fetch('/code.png').then((r) => r.blob()).then((blob) => { i.src = URL.createObjectURL(blob) })</script>`,
    ],
  ])('a %s image goes straight as bytes, pixel for pixel', async (_, html) => {
    await (await withModel(html)).look();
    const pixels = async (bytes) => {
      const image = await loadImage(bytes);
      const pen = createCanvas(image.width, image.height).getContext('2d');
      pen.drawImage(image, 0, 0);
      return Buffer.from(pen.getImageData(0, 0, image.width, image.height).data);
    };
    expect(server.sent).toHaveLength(1);
    expect((await pixels(server.sent[0].bytes)).equals(await pixels(code))).toBe(true);
  });

  test('a canvas whose bytes cannot be read goes as a clipped screenshot', async () => {
    const { look } =
      await withModel(`<p>Outside words</p><div style="height:2000px"></div><canvas id=c width=420 height=110></canvas>
      <img hidden src="${at('cdn.example', '/code.png')}" onload="c.getContext('2d').drawImage(this, 0, 0, 420, 110)">`);
    await look();
    expect(server.sent).toHaveLength(1);
    expect((await recognizeImage(server.sent[0].bytes)).text).toBe('Winter Sale\nUse code KX7P42');
  });

  test("the description joins the author's alt text, an answer never does, and nothing is asked twice", async () => {
    const { look, snapshot, image, ok } = await withModel(
      '<img id=i src=/code.png alt="Offer"><img src="/code.png?copy">',
    );
    const alt = () => stage.evaluate('i.alt');
    server.answer = ({ prompt }) => (prompt.includes('?') ? 'Red.' : 'A red bicycle.');
    await look({ question: 'Which colour?' });
    expect(await alt()).toBe('Offer');
    await look();
    await look();
    await look({ question: 'Which colour?' });
    expect(await alt()).toBe('Offer — Shows: A red bicycle.');
    expect(await snapshot()).toContain(`[${image}:img Offer — Shows: A red bicycle. = code.png]`);
    await ok('recognize_image', { imageUrl: '/code.png?copy' });
    expect(server.sent).toHaveLength(2);
    await stage.evaluate("i.src = '/other.png'");
    expect(await alt()).toBe('Offer');
  });

  test('a model that refuses images is named, and a call can be cancelled', async () => {
    const { pagehand, image, ok } = await withModel('<img id=i src=/code.png>', '127.0.0.1');
    server.answer = () => [400, 'This model does not support image input.'];
    expect(await pagehand.call('recognize_image', { uid: image })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/eyes refused the image.*does not support image input/),
    });
    server.answer = () => new Promise(() => {});
    const controller = new AbortController();
    const looking = pagehand.call('recognize_image', { uid: image }, { signal: controller.signal });
    await vi.waitFor(() => expect(server.sent).toHaveLength(2), 20_000);
    controller.abort();
    expect(await looking).toMatchObject({ isError: true, code: 'cancelled', text: 'Cancelled.' });
    expect(await ok('take_snapshot')).toContain(`[${image}:img = code.png]`);
  });
});

describe('with no model', () => {
  const FAR = '<div style="height:9000px"></div>';
  const paint =
    "const pen = c.getContext('2d'); pen.fillStyle = 'white'; pen.fillRect(0, 0, 400, 100); pen.fillStyle = 'navy'; pen.font = '36px sans-serif'; pen.fillText('Code KX7P42', 20, 60)";
  test.each([
    ['a picture element', '<picture><source srcset=/code.png><img src=/other.png></picture>'],
    ['a CSS background', '<div class=b style="width:420px;height:110px;background:url(/code.png) 0/cover"></div>'],
    ['a canvas', `<canvas id=c width=400 height=100></canvas><script>${paint}</script>`],
    [
      'inline SVG',
      '<style>text { font: 36px sans-serif; fill: white }</style><svg aria-label=Chart width=400 height=100><text x=20 y=60>Code KX7P42</text></svg>',
    ],
    [
      'a video frame',
      `<video id=v muted autoplay width=400 height=100></video><script>const c = document.createElement('canvas'); v.srcObject = c.captureStream(); setInterval(() => { ${paint} }, 50)</script>`,
    ],
    ['a lazy image', `${FAR}<img loading=lazy src=/code.png width=420 height=110>`],
    ['an image that a script loads', `${FAR}<img data-src=/code.png width=420 height=110>`],
  ])('the text of %s is read, and later snapshots carry it', async (_, html) => {
    const { ok, snapshot } = await open(html);
    const { uid } = parseElements(await snapshot()).find(({ role }) => role === 'img');
    expect(await ok('recognize_image', { uid })).toMatch(/^Read text only.*\n<page image>\n.*ode KX7P42\n<\/page>$/s);
    expect(parseElements(await snapshot()).find((element) => element.uid === uid).name).toMatch(/Reads?: .*KX7P42/);
  });

  test.each(['dom', 'ax'])(
    'the %s source shows the description after an ARIA name, on the same UID',
    async (source) => {
      const { look, snapshot, image } = await open('<img aria-label=Offer src=/code.png>', {
        source,
      });
      await look();
      expect(await snapshot()).toContain(`[${image}:img Offer — Reads: Winter Sale Use code KX7P42 = code.png]`);
    },
  );

  test('an image that changes with each request is read as it is shown, and not fetched again', async () => {
    serveImage('/captcha.png', () => (requests.length === 1 ? code : other));
    const { look } = await open(`<img src="${at('localhost', '/captcha.png')}">`);
    expect(await look()).toContain('KX7P42');
    expect(requests).toHaveLength(1);
  });

  test('an agent enters a code that exists only inside a picture', async () => {
    const scripted = await stage.model([
      (turn) => ({ call: ['recognize_image', { uid: turn.uid('img'), question: 'What is the code?' }] }),
      (turn) => act({ do: 'fill', uid: turn.uid('Voucher'), value: /code (\w+)\n/.exec(turn.latest)[1] }),
      'DONE: Entered.',
    ]);
    const { pagehand } = await open('<img src=/code.png alt=Offer><input id=v aria-label=Voucher>', {
      model: scripted.config,
    });
    expect(await pagehand.execute('Enter the code from the banner.')).toMatchObject({ success: true });
    expect(JSON.stringify(scripted.requests[0].body)).not.toContain('KX7P42');
    expect(await stage.evaluate('v.value')).toBe('KX7P42');
  });
});

describe('an imageUrl', () => {
  test('is matched by its resolved address, in a frame too, whatever characters it has', async () => {
    const odd = '/code.png?a="],img[x=\\';
    const { ok } = await open(
      `<iframe width=500 height=200 src="${stage.site.page(`<img src='.${odd}'>`)}"></iframe><img id=i src=/other.png>`,
    );
    expect(await ok('recognize_image', { imageUrl: stage.site.origin + odd })).toContain('KX7P42');
    expect(await stage.evaluate('[i.alt, frames[0].document.images[0].alt]')).toEqual([
      '',
      'Reads: Winter Sale Use code KX7P42',
    ]);
  });

  test('that is not on the page is fetched only from an allowed site, redirects included', async () => {
    const imageUrl = `${stage.site.origin}/code.png`;
    const refused = { isError: true, code: 'forbidden' };
    expect(await (await open(`<p>Look at ${imageUrl}`)).call('recognize_image', { imageUrl })).toMatchObject(refused);
    expect(requests).toEqual([]);

    const { call, ok } = await open('<p>Hello', { rules: { allowedSites: [stage.site.origin] } });
    expect(await ok('recognize_image', { imageUrl })).toContain('KX7P42');
    const away = stage.site.route('/away', (_, response) =>
      response.writeHead(302, { location: stage.foreign.page('') }).end(),
    );
    expect(await call('recognize_image', { imageUrl: away })).toMatchObject(refused);
    expect(stage.foreign.hits).toEqual([]);
    expect((await call('recognize_image', { imageUrl: `${stage.site.origin}/page.png` })).text).toContain(
      'not an image',
    );
  });
});

test.each([
  ['missing', '/missing.png', /broken/],
  ['no image', '/page.png', /broken/],
  ['too large', '/huge.png', /over the limit of 50 megapixels/],
])('an image that is %s is an error that says so', async (_, path, message) => {
  if (path === '/huge.png') serveImage(path, () => createCanvas(8000, 6400).encodeSync('png'));
  const { call, image } = await open(`<img src=${path} width=200 height=100 alt=Photo style="display:block">`);
  expect(await call('recognize_image', { uid: image })).toMatchObject({
    isError: true,
    text: expect.stringMatching(message),
  });
});
