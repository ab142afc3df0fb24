// A test whose title starts with the name of a case does the same thing another way.
import { expect, test } from 'vitest';
import { react } from '../support/libraries';
import { useStage } from '../support/stage';

const stage = useStage();

test('spa-slow-fetch: a React effect that chains a request, a timer and a script', async () => {
  stage.site.route('/chunk.js', (_, response) => setTimeout(() => response.end('show("Three invoices")'), 200));
  await stage.open(
    react(`const [route, go] = useState(''), [text, show] = useState('Loading'); window.show = show;
      React.useEffect(() => { if (route) (async () => { await (await fetch('/slow?ms=200')).text(); await new Promise((go) => setTimeout(go, 200));
        document.head.append(Object.assign(document.createElement('script'), { src: '/chunk.js' })) })() }, [route]);
      return route ? text : h('button', { onClick: () => { history.pushState(0, '', '/bills'); go('bills') } }, 'Bills')`),
  );
  expect(await stage.act('click', 'Bills')).toMatch(/\/bills.*Three invoices/s);
});

test('never-idle: a long poll, an event stream, a frame loop and an endless animation', async () => {
  stage.site.route('/events', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n'),
  );
  await stage.open(`<style>@keyframes spin{to{rotate:1turn}}</style><div style="animation:spin 1s infinite;width:20px">|</div>
    <button onclick="out.textContent = 'Saved'">Save</button><p id=out></p><canvas id=c></canvas>
    <script>new EventSource('/events'); (async () => { for (;;) await fetch('/slow?ms=400') })();
    (function draw() { c.width = 100; requestAnimationFrame(draw) })(); (function tick() { setTimeout(tick, 100) })()</script>`);
  const reply = await stage.act('click', 'Save');
  expect(reply).toContain('+ Saved');
  expect(reply).not.toContain('still loading');
});

test('waits for a transition to end', async () => {
  await stage.open(`<button onclick="p.style.height = '80px'">Open</button>
    <div id=p style="height:0;transition:height .5s" ></div><script>p.addEventListener('transitionend', () => p.append('Opened'))</script>`);
  expect(await stage.act('click', 'Open')).toContain('+ Opened');
});

test('says that the page is still loading, and wait goes on from there', async () => {
  let finish;
  stage.site.route('/job', (_, response) => {
    finish = () => response.end();
  });
  await stage.open(`<button onclick="fetch('/job').then(() => document.body.append('Ready [1]'))">Run</button>`);
  expect(await stage.act('click', 'Run')).toContain('still loading');
  const waiting = stage.act('wait', undefined, 'Ready \\[1\\]');
  finish();
  expect(await waiting).toMatch(/\+ .*Ready/);
});

test('says so when an action changes nothing', async () => {
  await stage.open('<button>Dead</button>');
  expect(await stage.act('click', 'Dead')).toContain('Nothing changed');
});
