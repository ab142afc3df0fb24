import { expect, test } from 'vitest';
import { useStage } from '../../support/stage';

const stage = useStage();

test('tells of a canvas that an action drew anew, and not of one that moves by itself', async () => {
  await stage.open(`<button onclick="chart.getContext('2d').fillRect(9, 9, 60, 60)">Last year</button><button>Help</button>
    <canvas id=chart aria-label=Sales></canvas><canvas id=game aria-label=Game></canvas><script>n = 0;
    (function draw() { game.width = 300; game.getContext('2d').fillRect(n++ * 7 % 250, 0, 50, 50); requestAnimationFrame(draw) })()</script>`);
  expect(await stage.act('click', 'Last year')).toMatch(/Sales.*canvas drawn anew/);
  expect(await stage.act('click', 'Help')).toContain('Nothing changed');
});

test("reads a terminal's lines whole, whatever their colours", async () => {
  await stage.open(String.raw`<link rel=stylesheet href=/vendor/@xterm/xterm/css/xterm.css><script src=/vendor/@xterm/xterm/lib/xterm.js></script>
    <div id=box></div><script>const terminal = new Terminal({ rows: 4 }); terminal.open(box);
    terminal.write('src/\x1b[36mapp\x1b[0m.ts  \x1b[31merror\x1b[0m\r\n    at main')</script>`);
  await stage.act('wait', undefined, 'at main');
  expect(await stage.snapshot()).toContain('src/app.ts  error\n    at main');
});

test("leaves an editor's picture as it was when it is recognised", async () => {
  await stage.open(`<div contenteditable id=post><img id=picture alt=Sign></div><script>
    const pen = document.createElement('canvas').getContext('2d'); pen.font = '48px sans-serif'; pen.fillText('Open', 20, 90);
    picture.src = pen.canvas.toDataURL()</script>`);
  expect(await stage.ok('recognize_image', { uid: await stage.uid('Sign') })).toContain('Open');
  expect(await stage.evaluate('picture.alt')).toBe('Sign');
});

test('tells of a canvas that is drawn anew in a closed shadow root', async () => {
  await stage.open(`<button onclick="pad.getContext('2d').fillRect(9, 9, 60, 60)">Stamp</button><button>Help</button><div id=host></div>
    <script>const root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<canvas aria-label=Sheet></canvas>'; pad = root.firstChild</script>`);
  expect(await stage.act('click', 'Stamp')).toMatch(/Sheet.*canvas drawn anew/);
  expect(await stage.act('click', 'Help')).toContain('Nothing changed');
});
