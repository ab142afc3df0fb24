import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { resolveModel } from '../../src/agent/models/resolve';
import { recognizeImage } from '../../src/apps/library/recognize';
import { download, looksPublic } from '../../src/vision/address';
import { Vision } from '../../src/vision/vision';
import { collect } from '../support/collect';
import { serve } from '../support/site';
import { cannotFetch, startVisionModel } from '../support/vision';

const path = (name) => `tests/fixtures/images/${name}`;
const bytes = readFileSync(path('code.png'));
const publicUrl = 'https://shop.example/banner.png';
const folder = mkdtempSync(join(tmpdir(), 'pagehand-vision-'));
const server = await startVisionModel();
const eyes = (provider = 'qwen') =>
  new Vision({ model: resolveModel({ provider, model: 'eyes', baseURL: server.baseURL, apiKey: 'key' }) });

async function redraw(width, height, draw) {
  const canvas = createCanvas(width, height);
  draw(canvas.getContext('2d'), await loadImage(bytes));
  return canvas.encodeSync('png');
}

beforeEach(() => Object.assign(server, { sent: [], answer: () => 'A red bicycle.' }));
afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

describe('embedded text recognition', () => {
  test.each([
    ['code.png', 'Winter Sale\nUse code KX7P42'],
    ['chinese.jpg', '全场满299减50元\n活动截止8月26日'],
    ['white-on-nothing.png', 'Northern Lights'],
    ['faint.webp', 'Invoice 58213'],
  ])('reads %s', async (name, text) => {
    expect(await recognizeImage(path(name))).toEqual({ kind: 'text', text });
  });

  test('reads € and £, which the model lacks, and takes no letter for one', async () => {
    const lines = ['Was €1,299.00, now £45', 'Total 84,50 €', 'Gate E12, seat C4, f2'];
    const image = await redraw(420, 150, (pen) => {
      pen.font = '26px Liberation Sans, Arial';
      for (const [index, line] of lines.entries()) pen.fillText(line, 15, 35 + 45 * index);
    });
    expect(await recognizeImage(image)).toEqual({ kind: 'text', text: lines.join('\n') });
  });

  test('marks a price whose sign it does not know', async () => {
    const image = await redraw(260, 60, (pen) => {
      pen.font = '26px DejaVu Sans';
      pen.fillText('Only ₹499 today', 15, 40);
    });
    expect((await recognizeImage(image)).marked).toMatch(/^Only \S*499\(\?\) today$/);
  });

  test('reads the sign after a number or after a minus, or marks the number', async () => {
    const image = await redraw(420, 150, (pen) => {
      pen.font = 'bold 44px DejaVu Sans';
      pen.fillText('Room 68,00 €', 15, 50);
      pen.font = 'italic 32px DejaVu Serif';
      pen.fillText('Credit -£36.10', 15, 120);
    });
    const { text, marked = text } = await recognizeImage(image);
    expect(marked).toMatch(/68,00( ?€|\S*\(\?\))/);
    expect(marked).toMatch(/£36\.10|36\.10\(\?\)/);
  });

  test('reads print that is small, tilted or on its side', async () => {
    const small = await redraw(168, 44, (pen, image) => pen.drawImage(image, 0, 0, 168, 44));
    const turned = (angle) =>
      redraw(460, 460, (pen, image) => {
        pen.fillStyle = '#14213d';
        pen.fillRect(0, 0, 460, 460);
        pen.translate(230, 230);
        pen.rotate(angle);
        pen.drawImage(image, -210, -55);
      });
    for (const image of [small, await turned(0.3), await turned(-Math.PI / 2)]) {
      expect((await recognizeImage(image)).text).toContain('KX7P42');
    }
  });

  test('finds no text where there is none, down to one pixel', async () => {
    for (const side of [1, 200]) {
      expect((await recognizeImage(await redraw(side, side, (pen) => pen.fillRect(0, 0, 90, 200)))).text).toBe('');
    }
  });

  test('stops when cancelled', async () => {
    await expect(recognizeImage(bytes, { signal: AbortSignal.timeout(1) })).rejects.toThrow(/aborted/);
  });
});

describe('a vision model', () => {
  test.each(['openai', 'qwen', 'anthropic', 'gemini'])('%s gets the address, then the bytes', async (provider) => {
    expect((await eyes(provider).recognize({ bytes, publicUrl })).text).toBe('A red bicycle.');
    expect(server.sent.splice(0)).toMatchObject([{ url: publicUrl }]);
    server.answer = cannotFetch;
    expect((await eyes(provider).recognize({ bytes, publicUrl })).text).toBe('A red bicycle.');
    expect(server.sent).toMatchObject([{ url: publicUrl }, { bytes, mediaType: 'image/png' }]);
  });

  test('gets a large image scaled down', async () => {
    await eyes().recognize({ bytes: await redraw(6000, 3000, (pen, image) => pen.drawImage(image, 0, 0, 6000, 3000)) });
    const { width, height } = await loadImage(server.sent[0].bytes);
    expect([width, height]).toEqual([2000, 1000]);
  });

  test('gets SVG as pixels, never by address', async () => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"><circle r="30" fill="red"/></svg>';
    await eyes().recognize({ bytes: Buffer.from(svg), publicUrl });
    expect(server.sent).toMatchObject([{ mediaType: 'image/jpeg' }]);
  });

  test('is asked once for the same content and question', async () => {
    const vision = eyes();
    await vision.recognize({ bytes, publicUrl });
    await vision.recognize({ bytes: Buffer.from(bytes), publicUrl: 'https://cdn.example/copy.png' });
    expect((await vision.recognize({ bytes }, { question: 'Colour?' })).kind).toBe('answer');
    await vision.recognize({ bytes }, { question: 'Colour?' });
    expect(server.sent.map(({ prompt }) => prompt === 'Colour?')).toEqual([false, true]);
  });

  test('that refuses images, or the key, is named with the cause', async () => {
    server.answer = () => [400, 'unknown variant `image_url`, expected `text`'];
    await expect(eyes().recognize({ bytes })).rejects.toThrow(/eyes refused the image .*unknown variant.*Set a vision/);
    Object.assign(server, { sent: [], answer: () => [401, 'Incorrect API key'] });
    await expect(eyes().recognize({ bytes, publicUrl })).rejects.toThrow(/refused the key/);
    expect(server.sent).toHaveLength(1);
  });

  test('is never told a private address', () => {
    const hosts =
      'localhost 127.0.0.1 10.1.2.3 172.20.0.1 192.168.1.1 100.64.0.1 [::1] [fd00::1] [::ffff:10.0.0.1] wiki nas.local a.internal ann:pw@shop.example';
    expect(hosts.split(' ').filter((host) => looksPublic(`http://${host}/a.png`))).toEqual([]);
    expect(['blob:https://shop.example/1', 'data:image/png,', 'file:///a.png', publicUrl].filter(looksPublic)).toEqual([
      publicUrl,
    ]);
  });
});

describe('bad input', () => {
  test('a server that never answers is given up on, also after a garbage collection', async () => {
    const site = await serve();
    onTestFinished(() => site.close());
    site.route('/stalled.png', () => collect());
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    const spy = vi.spyOn(AbortSignal, 'timeout').mockImplementation(() => timeout(500));
    const downloading = download(`${site.origin}/stalled.png`);
    // Or the spy would keep the signal alive among its results.
    spy.mockRestore();
    await expect(downloading).rejects.toThrow('it took over 30 s');
  });

  test('says what is wrong with the file', async () => {
    await expect(recognizeImage(Buffer.from('<!doctype html><p>Sign in'))).rejects.toThrow('not an image');
    await expect(recognizeImage(new Uint8Array())).rejects.toThrow('not an image');
    await expect(recognizeImage(bytes.subarray(0, 40))).rejects.toThrow('damaged');
    await expect(recognizeImage(path('none.png'))).rejects.toThrow('was not found');
    await expect(recognizeImage(folder)).rejects.toThrow('is not a file');
  });

  test('refuses too many bytes or pixels before decoding', async () => {
    const heavy = join(folder, 'heavy.png');
    writeFileSync(heavy, bytes);
    truncateSync(heavy, 21 * 2 ** 20);
    await expect(recognizeImage(heavy)).rejects.toThrow('limit of 20 MB');
    const vast = Buffer.from(bytes);
    for (const at of [16, 20]) vast.writeUInt32BE(30_000, at);
    await expect(recognizeImage(vast)).rejects.toThrow('30000×30000, over the limit of 50 megapixels');
  });
});

describe('pagehand recognize', () => {
  const run = (...args) =>
    new Promise((resolve) => {
      const env = { PAGEHAND_HOME: folder, PAGEHAND_VISION_API_KEY: 'key' };
      execFile(process.execPath, ['dist/node/cli.js', 'recognize', ...args], { env }, (error, stdout, stderr) =>
        resolve({ failed: Boolean(error), stdout, stderr }),
      );
    });

  test('prints the text alone, and says that it read text only', async () => {
    const { stdout, stderr } = await run(path('code.png'));
    expect(stdout).toBe('Winter Sale\nUse code KX7P42\n');
    expect(stderr).toMatch(/^Read text only/);
  });

  test('asks the vision model that the flags name', async () => {
    const flags = ['--vision-model', 'eyes', '--vision-base-url', server.baseURL, '--question', 'What is it?'];
    expect(await run(path('code.png'), ...flags)).toEqual({ failed: false, stdout: 'A red bicycle.\n', stderr: '' });
    expect(server.sent).toMatchObject([{ bytes, prompt: 'What is it?' }]);
  });

  test("keeps the SDK's warnings about an unknown model out of its output", async () => {
    const { stdout } = await run(
      path('code.png'),
      '--vision-model',
      'anthropic/eyes',
      '--vision-base-url',
      server.baseURL,
    );
    expect(stdout).toBe('A red bicycle.\n');
  });

  test('fails on a file that is no image', async () => {
    expect(await run('package.json')).toMatchObject({ failed: true, stderr: expect.stringContaining('not an image') });
  });
});
