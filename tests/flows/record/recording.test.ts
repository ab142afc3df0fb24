// A person's input becomes the steps that they meant, and those replay to the same end.
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { describeStep, parseFlow, replay, stringifyFlow } from '../../../src/flows';
import { Recording } from '../../../src/flows/record/recording';
import { openToolbox } from '../../../src/node/engine';
import { startChromium } from '../../support/chromium';
import { antd, elementPlus, FLATPICKR, IMASK, QUILL, SELECT2, SHOELACE, SORTABLE } from '../../support/libraries';
import { clickOver, personAt, typeInto } from '../../support/person';
import { serve } from '../../support/site';

// Each test does its job twice, some on pages with several large libraries.
vi.setConfig({ testTimeout: 180_000 });

const files = mkdtempSync(join(tmpdir(), 'pagehand-files-'));
const [site, chromium] = await Promise.all([serve(), startChromium()]);
const context = await personAt(chromium.endpoint);
const [page] = context.pages();
const { keyboard, mouse } = page;
const tools = openToolbox({ cdp: chromium.endpoint, files });
afterAll(async () => {
  await tools.close();
  await chromium.close();
  site.close();
});

const button = (name) => page.getByRole('button', { name, exact: true });
const press = async (...keys) => {
  for (const key of keys) await keyboard.press(key);
};

/** `job` gets a function that waits until the recording has caught up, as a person's pace would let it. */
async function record(html, job) {
  await tools.call('navigate', { url: site.page(html) });
  const gaps = [];
  const recording = new Recording(tools, { onChange() {}, onGap: (gap) => gaps.push(gap) });
  await recording.start();
  try {
    await job(() => recording.resume(), recording);
  } finally {
    await recording.stop();
  }
  const source = stringifyFlow(recording.flow);
  const flow = parseFlow(source);
  return { source, flow, gaps, steps: flow.steps.slice(1).map((step) => describeStep(step, flow.variables)) };
}

/** Replays the flow, and gives what an expression then is in the page. */
async function replayed({ flow, source }, variables, expression) {
  const { steps, status, message } = await replay(tools, flow, { variables, timeoutMs: 30_000 });
  // These pages send nothing, so a replay that has taken every step may still not know whether it worked.
  expect(status === 'done' || (status === 'unknown' && steps >= flow.steps.length - 1), `${message}\n${source}`).toBe(
    true,
  );
  return page.evaluate(expression);
}

test('keys and clicks in a form are one step for each field, and a script adds none', async () => {
  const form = `${IMASK}<p>Fill this in</p><form onsubmit="out.value = 'Sent'; return false">
    <label>Name <input name=who></label><label>Phone <input name=phone></label><label>Day <input name=day type=date></label>
    <label>Size <select name=size><option>S<option>M<option>L</select></label>
    <label><input type=radio name=speed value=slow checked> Slow</label><label><input type=radio name=speed value=fair> Fair</label>
    <label><input type=radio name=speed value=fast> Fast</label>
    <label><input type=checkbox name=gift hidden> Gift</label><label><input type=checkbox name=news> News</label>
    <label>Spare <input name=spare></label><button>Send</button></form><output id=out></output>
    <script>IMask(document.forms[0].phone, { mask: '(000) 000' });
    addEventListener('keydown', (event) => event.key === 'Home' && event.stopImmediatePropagation(), true)</script>`;
  const recorded = await record(form, async () => {
    await page.getByText('Fill this in').click();
    await typeInto(page.getByLabel('Name'), 'Custoner');
    await press('ArrowLeft', 'ArrowLeft', 'Backspace', 'm', 'Tab');
    await keyboard.type('555123');
    await press('Tab');
    await keyboard.type('03042031');
    await page.getByLabel('Size').focus();
    await press('ArrowDown', 'ArrowDown', 'Tab', 'ArrowDown', 'ArrowDown');
    await page.getByText('Gift').click();
    await page.getByLabel('Name').click();
    await press('Home', 'A', ' ');
    await page.getByLabel('Spare').click();
    await page.evaluate(() => {
      document.execCommand('insertText', false, 'by script');
      document.forms[0].news.click();
      document.forms[0].news.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true }));
    });
    await button('Send').focus();
    await press('Enter');
  });
  expect(recorded.steps).toEqual([
    'fill textbox "Name" with "A Customer"',
    'fill textbox "Phone" with "(555) 123"',
    'fill textbox "Day" with "2031-03-04"',
    'select combobox "Size" with "L"',
    'check radio "Fast"',
    'check checkbox "Gift"',
    'click button "Send"',
  ]);
  expect(recorded.gaps).toEqual([]);
  expect(await replayed(recorded, { size: 'M' }, '[...new FormData(document.forms[0]).values()].join()')).toBe(
    'A Customer,(555) 123,2031-03-04,M,fast,on,',
  );
});

test('opening a dropdown and picking is one select, by mouse or keys, in Ant Design', async () => {
  const select = (
    label,
    more,
  ) => `h('p', null, h(antd.Select, { 'aria-label': '${label}', style: { width: 260 }, ${more}
    options: ['Austria', 'Belgium', 'Estonia'].map((value) => ({ value })), onChange: (value) => (window.${label} = value) }))`;
  const html = antd(`return h('div', null, ${select('From', "defaultValue: 'Austria',")},
    ${select('To', 'showSearch: true,')}, ${select('Via', "mode: 'multiple',")})`);
  // A list has no height yet as it begins to appear.
  const option = (name) =>
    page.locator('.ant-select-dropdown:not([class*=appear], [class*=leave], [class*=hidden])').getByTitle(name);
  const recorded = await record(html, async () => {
    await page.locator('.ant-select-selection-item').click();
    await option('Belgium').click();
    await clickOver(page.getByRole('combobox', { name: 'To' }));
    await keyboard.type('ia');
    await option('Estonia').waitFor();
    await press('ArrowDown', 'Enter');
    await page.locator('.ant-select-multiple').click();
    await option('Austria').last().click();
    await option('Estonia').last().click();
    await mouse.click(700, 500);
  });
  expect(recorded.steps.map((step) => step.replace(/ near .*(?= with)/, ''))).toEqual([
    'select combobox "From" with "Belgium"',
    'select combobox "To" with "Estonia"',
    'select combobox "Via" with "Austria"',
    'select combobox "Via" with "Estonia"',
  ]);
  const variables = { from: 'Estonia', to: 'Belgium', via: 'Belgium' };
  expect(await replayed(recorded, variables, '[From, To, Via].join()')).toBe('Estonia,Belgium,Belgium,Estonia');
});

test('other libraries: dropdowns, a calendar, an editor and shadow roots', async () => {
  const html = `${SELECT2}${FLATPICKR}${QUILL}${SHOELACE}
    ${elementPlus('<el-select v-model="city" aria-label="City" style="width:200px"><el-option v-for="c in cities" :value="c" /></el-select>', "{ city: '', cities: ['Tartu', 'Riga'] }")}
    <p><label for=lang>Language</label> <select id=lang style="width:200px"><option>Basque<option>Danish<option>Welsh</select>
    <label>Day <input id=day></label></p><sl-select label=Priority value=low style="width:200px">
    <sl-option value=low>Low</sl-option><sl-option value=high>High</sl-option></sl-select>
    <div id=notes></div><div id=host style="width:200px"></div>
    <script>$(lang).select2(); flatpickr(day, { defaultDate: '2031-05-02', allowInput: true }); const quill = new Quill(notes);
    quill.root.ariaLabel = 'Notes';
    const root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<input aria-label=Code style="width:100%">'</script>`;
  const recorded = await record(html, async () => {
    await page.locator('.el-select').click();
    await page.getByRole('option', { name: 'Riga' }).click();
    await page.locator('.select2-selection').click();
    await typeInto(page.locator('.select2-search__field'), 'we');
    await page.locator('.select2-results__option').click();
    await page.locator('sl-select').click();
    await page.getByText('High').click();
    await typeInto(page.getByLabel('Notes'), 'One\nTwo');
    await typeInto(page.locator('#host'), 'X1');
    await page.getByLabel('Day').click();
    await page.locator('.flatpickr-next-month').click();
    await page.getByLabel('June 15, 2031').click();
  });
  expect(
    recorded.flow.steps.slice(1).map((step) => step.do),
    recorded.source,
  ).toEqual(['select', 'select', 'select', 'fill', 'fill', 'fill']);
  const state = `[state.city, lang.value, day.value, document.querySelector('sl-select').value, quill.getText(), root.firstChild.value]`;
  expect(await replayed(recorded, { city: 'Tartu', day: '2031-07-01' }, state)).toEqual([
    'Tartu',
    'Welsh',
    '2031-07-01',
    'high',
    'One\nTwo\n',
    'X1',
  ]);
});

test('hover menus, drags, double clicks, uploads, tags and dialogs', async () => {
  writeFileSync(join(files, 'a.txt'), 'a');
  writeFileSync(join(files, 'b.txt'), 'b');
  const html = `${SORTABLE}<style>#nav { position: relative; width: 80px } #nav p { display: none; position: absolute; margin: 0; background: #fff }
    #nav:hover p { display: block } li { padding: 12px; cursor: grab }</style>
    <ul id=todo><li>Paint<li>Mow</ul><ul id=done><li>Sweep</ul>
    <p ondblclick="log('renamed')">Old title</p>
    <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { log(this.files[0].name) } }).click()">Attach</button>
    <label>Tag <input onkeydown="if (event.key === ',') { log(value); value = ''; return false }"></label>
    <div id=nav><span>More</span><p><button onclick="log('archived')">Archive</button></p></div><br><br>
    <button onclick="confirm('Sure?') && log(prompt('Why?'))">Close</button><ol id=out></ol>
    <script>const log = (text) => (out.innerHTML += '<li>Did ' + text);
    for (const list of [todo, done]) Sortable.create(list, { group: 'jobs' })</script>`;
  const recorded = await record(html, async (catchUp, recording) => {
    await page.getByText('Paint').dragTo(page.getByText('Sweep'), { steps: 10 });
    await page.getByText('Old title').dblclick();
    // Playwright's own way to choose a file makes the events by script.
    const browser = await context.newCDPSession(page);
    await browser.send('Page.enable');
    await browser.send('Page.setInterceptFileChooserDialog', { enabled: true });
    const [[{ backendNodeId }]] = await Promise.all([
      once(browser, 'Page.fileChooserOpened'),
      button('Attach').click(),
    ]);
    await catchUp();
    await browser.send('DOM.setFileInputFiles', { backendNodeId, files: [join(files, 'a.txt')] });
    await browser.detach();
    await typeInto(page.getByLabel('Tag'), 'red,');
    await vi.waitFor(() => expect(JSON.stringify(recording.flow.steps.at(-1))).toContain('"press"'), 30_000);
    await catchUp();
    await page.getByText('More').hover();
    await button('Archive').click();
    const answer = (dialog) => dialog.accept('late');
    page.on('dialog', answer);
    await button('Close').click();
    await page.getByText('Did late').waitFor();
    page.off('dialog', answer);
  });
  expect(recorded.steps).toEqual([
    'drag draggable "Paint" to draggable "Sweep"',
    'dblclick clickable "Old title"',
    'upload button "Attach" with "a.txt"',
    'fill textbox "Tag" with "red"',
    'press textbox "Tag" with ","',
    'hover text "More"',
    'click button "Archive"',
    'click button "Close"',
    'accept',
    'accept "late"',
  ]);
  // Without a listener, Playwright would dismiss the dialogs before the replay could answer them.
  const leave = () => {};
  page.on('dialog', leave);
  const log = await replayed(recorded, { attach: 'b.txt', tag: 'blue' }, '[todo.innerText, out.innerText]');
  page.off('dialog', leave);
  expect(log).toEqual(['Mow', 'Did renamed\nDid b.txt\nDid blue\nDid archived\nDid late']);
});

test('a job goes through a frame of another site, a popup and an address typed by hand', async () => {
  const inner = site
    .page('<label>Street <input oninput="parent.postMessage(value, `*`)"></label>')
    .replace(site.origin, site.other);
  const book = site.page(
    '<label>City <input id=city></label><button onclick="opener.city.textContent = city.value; window.close()">Use</button>',
  );
  const end = site.page(`<button onclick="document.body.append('Booked ' + localStorage.address)">Book</button>`);
  const html = `<iframe src="${inner}"></iframe><button onclick="window.open('${book}')">Choose</button><p id=city></p>
    <button onclick="localStorage.address = street + ' ' + city.textContent; this.after('Kept')">Keep</button>
    <script>onmessage = ({ data }) => (window.street = data)</script>`;
  const recorded = await record(html, async (catchUp, recording) => {
    await typeInto(page.frameLocator('iframe').getByLabel('Street'), 'Mill Road');
    const [popup] = await Promise.all([page.waitForEvent('popup'), button('Choose').click()]);
    await popup.getByLabel('City').waitFor();
    await catchUp();
    await typeInto(popup.getByLabel('City'), 'Tartu');
    await popup
      .getByRole('button')
      .click()
      .catch(() => {});
    await page.getByText('Tartu').waitFor();
    await button('Keep').click();
    await vi.waitFor(() => expect(recording.flow.steps.at(-1).expect).toEqual({ text: 'Kept' }), 30_000);
    await page.goto(end);
    await catchUp();
    await button('Book').click();
  });
  expect(recorded.steps.filter((step) => !step.startsWith('select_tab'))).toEqual([
    'fill textbox "Street" with "Mill Road"',
    'click button "Choose"',
    'fill textbox "City" with "Tartu"',
    'click button "Use"',
    'click button "Keep"',
    `open "${end}"`,
    'click button "Book"',
  ]);
  expect(await replayed(recorded, { street: 'Quay', city: 'Riga' }, 'document.body.innerText')).toContain(
    'Booked Quay Riga',
  );
  expect(recorded.flow.steps.slice(1, 3)).toMatchObject([{ frame: true }, { tab: 'opens' }]);
});

test('the outcome is what the page came to, with its write, and no password is in the flow', async () => {
  site.route('/api/keys', (_, response) => response.writeHead(201).end());
  site.route('/api/alive', (_, response) => response.end());
  const html = `<label>Key <input id=key type=password></label><label>Hint <input></label>
    <button onclick="out.textContent = 'Saving'; fetch('/api/keys', { method: 'POST' })">Store</button><p id=out></p>
    <script>setInterval(() => fetch('/api/alive', { method: 'POST' }), 300)</script>`;
  const recorded = await record(html, async (catchUp) => {
    await page.waitForResponse('**/alive');
    await page.waitForResponse('**/alive');
    await page.waitForResponse('**/alive');
    await typeInto(page.getByLabel('Key'), 'Dummy4Wrong');
    await typeInto(page.getByLabel('Hint'), 'The usual');
    await page.getByLabel('Key').click();
    await press('ControlOrMeta+a');
    await keyboard.type('Dummy4Right');
    await Promise.all([page.waitForResponse('**/keys'), button('Store').click()]);
    await catchUp();
    await catchUp();
    await page.evaluate(`out.textContent = 'Stored ' + key.value + ', not Dummy4Wrong'; key.value = ''`);
  });
  expect(recorded.source).not.toContain('Dummy4');
  expect(recorded.flow.passwords).toEqual(['key']);
  expect(recorded.flow.steps.flatMap(({ sends = [] }) => sends)).toEqual(['POST /api/keys 2xx']);
  expect(recorded.flow.steps.at(-1).expect.text).toMatch(/^Stored /);
});

test('what cannot be written down is said while the recording goes on', async () => {
  const html = `<div id=blank style="height:80px"></div><p id=out></p><div contenteditable aria-label=Note>Hi</div>
    <button>Next</button><script>onclick = ({ target }) => target === blank && out.append('Opened')</script>`;
  const gaps = [];
  await tools.call('navigate', { url: site.page(html) });
  const recording = new Recording(tools, { onChange() {}, onGap: (gap) => gaps.push(gap) });
  await recording.start();
  await page.locator('#blank').click();
  await vi.waitFor(() => expect(gaps).toEqual(['unnamed']), 30_000);
  await page.getByLabel('Note').click();
  await press('ControlOrMeta+b');
  await vi.waitFor(() => expect(gaps).toEqual(['unnamed', 'formatting']), 30_000);
  await button('Next').click();
  await recording.stop();
  expect(recording.flow.steps.slice(1).map((step) => describeStep(step))).toEqual(['click button "Next"']);
});

test('a form that was refused and corrected is one try, and a removed step is the one that was meant', async () => {
  const html = `<form onsubmit="out.value = 'Sent'; return false"><label>Email <input type=email required></label>
    <label>Count <input type=number value=1></label><label><input type=checkbox> Rush</label>
    <p>${'<input maxlength=1 size=1 aria-label=Digit autocomplete=one-time-code oninput="nextSibling?.focus()">'.repeat(4)}</p>
    <button>Send</button></form><output id=out></output>`;
  const recorded = await record(html, async (catchUp, recording) => {
    await typeInto(page.getByLabel('Digit').first(), '7391');
    await typeInto(page.getByLabel('Email'), 'north');
    await button('Send').click();
    await page.getByLabel('Rush').click();
    await typeInto(page.getByLabel('Email'), '@shop.example');
    const { width } = await page.getByLabel('Count').boundingBox();
    await page.getByLabel('Count').click({ position: { x: width - 12, y: 3 } });
    await button('Send').click();
    await catchUp();
    recording.remove(recording.flow.steps.findIndex((step) => step.do === 'check'));
  });
  expect(recorded.steps).toEqual([
    expect.stringMatching(/^fill textbox "Digit".* with "{{digit}}"$/),
    'fill textbox "Email" with "north@shop.example"',
    'fill spinbutton "Count" with "2"',
    'click button "Send"',
  ]);
  expect(recorded.source).not.toContain('7391');
});
