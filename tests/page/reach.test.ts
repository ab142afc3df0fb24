// Frames, shadow roots, tabs, dialogs and files.
// A test whose title starts with the name of a case does the same thing another way.
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { heldFile } from '../support/site';
import { useStage } from '../support/stage';

const stage = useStage(['--downloads', mkdtempSync(join(tmpdir(), 'pagehand-downloads-'))]);
const elsewhere = (html) => stage.site.page(html).replace(stage.site.origin, stage.site.other);
const LISTEN = '<script>onmessage = ({ data }) => window.got = data</script>';
const FORM = `<input id=a aria-label=Holder><select id=b aria-label=Year><option>2030<option>2031</select>
  <button onclick="top.postMessage(a.value + b.value, '*')">Pay</button>`;

async function pay() {
  await stage.act('fill', 'Holder', 'Kai');
  await stage.act('select', 'Year', '2031');
  await stage.act('click', 'Pay');
  await expect.poll(() => stage.evaluate('window.got')).toBe('Kai2031');
}

test('frame-cross-origin: a sandboxed frame that a click adds, holding one of our own site', async () => {
  const outer = elsewhere(`<p>Secure</p><iframe src="${stage.site.page(FORM)}"></iframe>`);
  await stage.open(`${LISTEN}<button onclick="this.outerHTML = t.innerHTML">Start</button>
    <template id=t><iframe sandbox="allow-scripts" height=300 width=400 src="${outer}"></iframe></template>`);
  expect(await stage.act('click', 'Start')).toContain('Holder');
  await pay();
});

test('frame-nested: a scaled frame with a border, in a shadow root, and a frameset', async () => {
  await stage.open(`${LISTEN}<div style="height:1500px"></div><div><template shadowrootmode=open>
    <iframe style="transform:scale(.6);border:30px solid;padding:20px" src="${stage.site.page(`<div style="height:600px"></div>${FORM}`)}"></iframe></template></div>`);
  await pay();
  await stage.open(
    `${LISTEN}<frameset cols="30%,*"><frame src="${stage.site.page('Menu')}"><frame src="${stage.site.page(FORM)}"></frameset>`,
  );
  await pay();
});

test('shadow-closed: a declarative root, and one attached after the first snapshot', async () => {
  await stage.open(
    `<div><template shadowrootmode=closed><button onclick="got = 1">Early</button></template></div><div id=late></div>`,
  );
  await stage.act('click', 'Early');
  await stage.evaluate(
    `late.attachShadow({ mode: 'closed' }).innerHTML = '<input aria-label=Late oninput="got += value">'`,
  );
  await stage.act('fill', 'Late', 'x');
  expect(await stage.evaluate('got')).toBe('1x');
});

test('shadow-nested-slots: slots that are passed on, reordered, or left to their fallback', async () => {
  await stage.open(`<x-card><template shadowrootmode=open><x-button><template shadowrootmode=open><button onclick="got = 1"><slot></slot></button></template>
    <slot name=verb></slot> <slot name=noun>draft</slot></x-button><p><slot></slot></p></template>Body text<b slot=verb>Publish</b><i slot=none>Unslotted</i></x-card>`);
  const page = await stage.snapshot();
  expect(page).toMatch(/:button Publish draft\]\nBody text/);
  expect(page).not.toContain('Unslotted');
  await stage.act('click', 'Publish draft');
  expect(await stage.evaluate('got')).toBe(1);
});

test('builtins-overwritten: a page that breaks JSON, promises, timers and the DOM', async () => {
  await stage.open(`${LISTEN}${FORM}<script>JSON.stringify = Promise = WeakMap = Object.keys = getComputedStyle = setTimeout = requestAnimationFrame = null;
    Element.prototype.getBoundingClientRect = Array.prototype.map = Document.prototype.querySelectorAll = () => { throw 1 }</script>`);
  await pay();
});

test('csp-trusted-types: a policy that allows no script at all', async () => {
  const url = stage.site.route('/locked', (_, response) => {
    response.writeHead(200, {
      'content-type': 'text/html',
      'content-security-policy': "sandbox allow-forms; default-src 'none'",
    });
    response.end(
      `<form action="${stage.site.page('Received')}"><input name=q aria-label=Query><button>Go</button></form>`,
    );
  });
  await stage.go(url);
  expect(await stage.act('fill', 'Query', 'owl')).not.toContain('still loading');
  expect(await stage.act('click', 'Go')).toMatch(/q=owl.*Received/s);
});

test('dialog-confirm-prompt: dialogs from a timer, in a row, and while loading', async () => {
  await stage.open(`<button onclick="setTimeout(() => got = [confirm('Sure?'), prompt('Why?')], 300)">Remove</button>`);
  expect(await stage.act('click', 'Remove')).toContain('Sure?');
  expect((await stage.call('take_snapshot')).text).toContain('Sure?');
  expect(await stage.act('dismiss')).toContain('Why?');
  await stage.act('accept', undefined, 'Moved');
  expect(await stage.evaluate('got')).toEqual([false, 'Moved']);
  await stage.refused('refused', 'no native dialog', 'accept');
  expect(
    (await stage.call('navigate', { url: stage.site.page('<script>alert("Welcome")</script>Inside') })).text,
  ).toContain('Welcome');
  expect(await stage.act('accept')).toContain('Inside');
});

test('dialog-beforeunload: raised by navigate, and answered both ways', async () => {
  await stage.open('<input id=a aria-label=Draft><script>onbeforeunload = (event) => event.preventDefault()</script>');
  await stage.act('fill', 'Draft', 'Unsent');
  const url = stage.site.page('Next page');
  expect((await stage.call('navigate', { url })).text).toContain('whether to leave');
  await stage.act('dismiss');
  expect(await stage.evaluate('a.value')).toBe('Unsent');
  await stage.call('navigate', { url });
  expect(await stage.act('accept')).toContain('Next page');
});

test('tab-blank-link: a sign-in popup that closes itself', async () => {
  const popup = elsewhere(`<button onclick="opener.postMessage('Signed in', '*'); window.close()">Allow</button>`);
  await stage.open(
    `<button onclick="open('${popup}', '', 'width=400,height=300')">Sign in</button><script>onmessage = ({ data }) => document.body.append(data)</script>`,
  );
  expect(await stage.act('click', 'Sign in')).toMatch(/opened tab \d+.*Allow/s);
  expect(await stage.act('click', 'Allow')).toMatch(/closed.*Signed in/s);
});

test("keeps each tab's UIDs to that tab", async () => {
  await stage.open('<button onclick="got = 1">First</button>');
  const uid = await stage.uid('First');
  expect(await stage.ok('tabs', { do: 'new', url: stage.site.page('<button>Second</button>') })).toContain('Second');
  const [, id] = /is in tab (\d+)/.exec(await stage.refused('stale', 'is in tab', 'click', uid));
  await stage.ok('tabs', { do: 'select', id: Number(id) });
  await stage.act('click', uid);
  expect(await stage.evaluate('got')).toBe(1);
});

test('upload-hidden-input: an input that is never in the page, and a drop zone', async () => {
  await stage.open(`<button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { got = this.files[0].name } }).click()">Attach</button>
    <div ondragover="return false" ondrop="got += event.dataTransfer.files[0].name; return false">Drop here</div><button>Idle</button>`);
  await stage.act('upload', 'Attach', 'mask-phone.json');
  await stage.act('upload', { name: '', role: 'dropzone' }, 'otp-boxes.json');
  expect(await stage.evaluate('got')).toBe('mask-phone.jsonotp-boxes.json');
  await stage.refused('refused', 'no file chooser', 'upload', 'Idle', 'mask-phone.json');
  await stage.refused('input', 'no file', 'upload', 'Attach', 'missing.txt');
});

test('reports a download with its path', async () => {
  stage.site.route('/report', (_, response) =>
    response.setHeader('content-disposition', 'attachment; filename=report.csv').end('a,b'),
  );
  await stage.open('<a href="/report">Export</a>');
  const [path] = /\/\S*report\.csv/.exec(await stage.act('click', 'Export'));
  expect(readFileSync(path, 'utf8')).toBe('a,b');
});

test('names a download that its server has not answered, and "wait" follows it to its end', async () => {
  const file = heldFile(stage.site, 'ledger.csv');
  await stage.open(`<a download href="${file.url}">Export</a>`);
  const clicked = await stage.act('click', 'Export');
  expect(clicked).toContain('still loading: a download');
  expect(clicked).not.toContain('Nothing changed');
  await file.send();
  const [path] = /\/\S*ledger\.csv/.exec(await stage.act('wait'));
  expect(readFileSync(path, 'utf8')).toBe('a,b');
});

test('does not wait for a download that the page has called off', async () => {
  await stage.open(`<a download href="/report">Export</a>
    <script>navigation.onnavigate = (event) => event.preventDefault()</script>`);
  expect(await stage.act('click', 'Export')).toContain('Nothing changed');
});
