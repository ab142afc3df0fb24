// An action's own line is given only for what happened.
import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';

withBothInputs((stage, real) => {
  test('a value that became another is an error, which gives it', async () => {
    await stage.open(`<input aria-label=Sum type=number step=any><input aria-label=Gift oninput="if (value > 100) value = '$100.00'">
      <input aria-label=Fee onchange="value = Number(value).toLocaleString('de', { minimumFractionDigits: 2 }) + ' €'">
      <input aria-label=Town oninput="if (value === 'Tal') { value = 'Tallinn'; setSelectionRange(3, 7) }">
      <input id=born aria-label=Born placeholder="DD.MM.YYYY"><input aria-label=Day type=date onchange="value = '2031-01-01'">
      <input aria-label=Pin oninput="this.replaceWith('Thanks')">`);
    for (const verb of ['type', 'fill']) await stage.refused('refused', 'holds "1250"', verb, 'Sum', '12,50');
    await stage.refused('refused', 'holds "$100.00"', 'fill', 'Gift', '250');
    await stage.refused('refused', 'set it to "2031-01-01"', 'fill', 'Day', '2031-05-06');
    expect(await stage.act('fill', 'Fee', '1234.5')).toContain('now holds "1.234,50 €"');
    expect(await stage.act('fill', 'Town', 'Tal')).toContain('offers "Tallinn"');
    expect(await stage.act('fill', 'Pin', '7')).toContain('not known');
    await stage.act('fill', 'Born', '1990-03-04');
    expect(await stage.evaluate('born.value')).toBe('04.03.1990');
  });

  test('a number that is capped when its field is left stops the next action', async () => {
    await stage.open(
      `<input aria-label=Count onblur="value = Math.min(value, 10)"><button onclick="bought = 1">Buy</button>`,
    );
    await stage.act('fill', 'Count', '25');
    await stage.refused('refused', 'became "10"', 'click', 'Buy');
    expect(await stage.evaluate('window.bought')).toBeUndefined();
    await stage.act('fill', 'Count', '5');
    await stage.act('click', 'Buy');
    expect(await stage.evaluate('bought')).toBe(1);
  });

  test('so does a date that is dropped then, also after Tab, but not one that Enter has sent', async () => {
    await stage.open(`<input aria-label=Day onblur="value = ''" onkeydown="if (event.key === 'Enter') value = ''">
      <button onclick="window.booked = 1">Book</button>`);
    await stage.act('fill', 'Day', '31/02/2031');
    await stage.refused('refused', 'became empty', 'click', 'Book');
    await stage.act('fill', 'Day', '30/02/2031');
    await stage.act('press', undefined, 'Tab');
    await stage.refused('refused', 'became empty', 'click', 'Book');
    expect(await stage.evaluate('window.booked')).toBeUndefined();
    await stage.act('fill', 'Day', '28/02/2031');
    await stage.act('press', undefined, 'Enter');
    await stage.act('click', 'Book');
    expect(await stage.evaluate('booked')).toBe(1);
  });

  test("a snapshot's escapes do not get into a text unnoticed", async () => {
    await stage.open('<textarea id=code aria-label=Code>a = [4, 8]\nb = 1</textarea>');
    await stage.act('fill', 'Code', 'a = \\[4, 9\\]', { find: 'a = \\[4, 8\\]' });
    await stage.act('fill', 'Code', '9] # /\\[/', { find: '9]' });
    expect(await stage.evaluate('code.value')).toBe('a = [4, 9] # /\\[/\nb = 1');
    await stage.refused('refused', "snapshot's escapes", 'fill', 'Code', 'a = \\[5\\]');
    await stage.act('fill', 'Code', '');
    expect(await stage.act('fill', 'Code', '\\[x\\]')).toContain('backslashes were written');
    expect(await stage.evaluate('code.value')).toBe('\\[x\\]');
  });

  test('line breaks must survive, in one editor or as blocks', async () => {
    await stage.open(`<textarea aria-label=Flat oninput="value = value.replace('\\n', ' ')"></textarea>
      <div id=blocks><p contenteditable aria-label=Block>Old</p></div><script>blocks.onpaste = (event) => {
        const [first, ...rest] = event.clipboardData.getData('text').split('\\n');
        blocks.firstChild.textContent = first;
        for (const line of rest) blocks.appendChild(blocks.firstChild.cloneNode()).append(line);
        return false }</script>`);
    await stage.refused('refused', 'lost the line breaks', 'fill', 'Flat', 'one\ntwo');
    expect(await stage.act('fill', 'Block', 'one\ntwo\nthree')).toContain('the blocks beside it');
  });

  test('a text that goes with the focus stops the click that would send it, but not one that became a tag', async () => {
    await stage.open(`<input aria-label=Payee onblur="requestAnimationFrame(() => value = '')"><input aria-label=Note>
      <input aria-label=Tags onblur="this.before(value); value = ''"><button onclick="sent++">Send</button><script>sent = 0</script>`);
    await stage.act('fill', 'Payee', 'Carl');
    await stage.refused('refused', 'Payee] became empty', 'click', 'Send');
    await stage.act('fill', 'Payee', 'Carl');
    await stage.act('fill', 'Note', 'Rent');
    await stage.refused('refused', 'Payee] became empty', 'click', 'Send');
    expect(await stage.evaluate('sent')).toBe(0);
    await stage.act('fill', 'Tags', 'urgent');
    await stage.act('click', 'Send');
    expect(await stage.evaluate('sent')).toBe(1);
  });

  test('a button is clicked that keeps the focus in a field, or that a message on blur pushes away', async () => {
    await stage.open(`<input id=title aria-label=Title onblur="window.kept || (value = '')">
      <button onmousedown="return false" onclick="kept = document.getElementById('title').value">Keep</button>
      <p><input aria-label=Nick onblur="this.parentNode.style.height = '200px'"></p><button onclick="joined = true">Join</button>`);
    await stage.act('fill', 'Title', 'Plan');
    await stage.act('click', 'Keep');
    await stage.act('fill', 'Nick', 'kai');
    await stage.act('click', 'Join');
    expect(await stage.evaluate('[kept, joined]')).toEqual(['Plan', true]);
  });

  test('a passage that a search found does not stand for its whole editor', async () => {
    await stage.open('<div id=post contenteditable><p>Sow in <a href=/m>May</a>.<p>Water often.</div>');
    const [, uid] = /\[(\d+):text Water/.exec(await stage.ok('search_page', { query: 'Water' }));
    await stage.refused('refused', 'Give the passage as "find"', 'fill', Number(uid), 'Weed');
    await stage.act('fill', Number(uid), 'Weed', { find: 'Water' });
    expect(await stage.evaluate('post.textContent')).toBe('Sow in May.Weed often.');
  });

  test('lines that are typed into a block editor become its blocks', async () => {
    await stage.open(`<div id=blocks><p contenteditable aria-label=Block></p></div><script>
      blocks.onbeforeinput = (event) => { if (!event.data || event.data.includes('\\n')) event.preventDefault() };
      blocks.onpaste = (event) => {
        for (const line of event.clipboardData.getData('text').split('\\n')) blocks.appendChild(blocks.firstChild.cloneNode()).append(line);
        blocks.firstChild.remove();
        blocks.lastChild.focus();
        return false }</script><style>p { min-height: 20px }</style>`);
    await stage.act('type', 'Block', 'one\ntwo\nthree');
    expect(await stage.evaluate('[...blocks.children].map((each) => each.textContent)')).toEqual([
      'one',
      'two',
      'three',
    ]);
  });

  test('each line becomes a paragraph in a block editor that keeps plain lines together', async () => {
    await stage.open(`<div id=blocks><p contenteditable aria-label=Block></p></div><script>
      blocks.onpaste = ({ clipboardData: data }) => {
        const { body } = new DOMParser().parseFromString(data.getData('text/html'), 'text/html');
        const texts = [...body.children].map((each) => each.textContent);
        for (const text of texts.length ? texts : data.getData('text').split('\\n\\n'))
          blocks.appendChild(blocks.firstChild.cloneNode()).innerText = text;
        blocks.firstChild.remove();
        blocks.lastChild.focus();
        return false }</script><style>p { min-height: 20px }</style>`);
    const lines = ['one', '<b>two</b> &amp;', 'three'];
    await stage.act('fill', 'Block', lines.join('\n'));
    expect(await stage.evaluate('[...blocks.children].map((each) => each.textContent)')).toEqual(lines);
  });

  test('paragraphs that an editor puts after the block that was typed into are taken', async () => {
    await stage.open(`<div id=blocks><p contenteditable aria-label=Block>Done.</p></div><script>
      blocks.onpaste = ({ clipboardData }) => {
        for (const line of clipboardData.getData('text').trim().split('\\n')) blocks.appendChild(blocks.firstChild.cloneNode()).append(line);
        blocks.onpaste = () => false;
        return false }</script>`);
    const block = await stage.uid('Block');
    expect(await stage.act('type', block, '\none\ntwo')).toContain('the blocks beside it');
    await stage.refused('refused', 'rejected', 'type', block, '\none\ntwo');
  });

  test('a new line that an editor joins to the last one is refused', async () => {
    const block = (name) => `<p contenteditable aria-label=${name}>Done.</p>`;
    await stage.open(`<div onpaste="event.target.append(event.clipboardData.getData('text').trim()); return false">
      ${block('Joining')}${block('Second')}${block('Third')}</div><div contenteditable aria-label=Plain>Done.</div>`);
    await stage.refused('refused', 'lost the line breaks', 'type', 'Joining', '\nMore.');
    await stage.act('type', 'Plain', '\nMore.');
  });

  test('keys that a console shows are taken, and keys that a field drops are not', async () => {
    await stage.open(`<pre id=line></pre><input aria-label=Console oninput="line.append(value); value = ''">
      <p>count</p><input aria-label=Deaf oninput="value = ''"><input aria-label=Key type=password value=old>`);
    expect(await stage.act('type', 'Console', 'count')).toContain('Sent the keys');
    await stage.refused('refused', 'holds nothing', 'type', 'Deaf', 'count');
    expect(await stage.act('fill', 'Key', 'new')).not.toContain('Nothing changed');
  });

  test.each([
    [
      'a click outside, and cancels on Escape',
      'onclick = ({ target }) => box.contains(target) || close(true); onkeydown = () => close(false)',
    ],
    ['Escape alone', "onkeydown = ({ key }) => key === 'Escape' && close(true)"],
    ['losing the focus', 'opener.onblur = () => close(true); menu.onmousedown = () => false'],
  ])('select closes a menu that saves on %s', async (_, closing) => {
    await stage.open(`<h1>Issue</h1><div id=box style="position:relative"><button>Labels</button>
      <div id=menu hidden style="position:absolute"><div>bug</div><div>docs</div></div></div><p style="height:200px"><script>{
      const opener = box.firstChild, close = (save) => { if (!menu.hidden && save) saved = menu.querySelector('.on').textContent; menu.hidden = true };
      opener.onclick = () => { menu.hidden = false }; menu.onclick = ({ target }) => target.classList.toggle('on'); ${closing} }</script>`);
    await stage.act('select', 'Labels', 'docs');
    expect(await stage.evaluate('[saved, menu.hidden]')).toEqual(['docs', true]);
  });

  test('input of which the page gets no event is an error', async () => {
    await stage.open(`<button>Pay</button><input aria-label=Name><script>for (const name in window)
      if (/^on(pointer|mouse|key|click|beforeinput|input)/.test(name))
        addEventListener(name.slice(2), (event) => { event.stopImmediatePropagation(); event.preventDefault() }, true)</script>`);
    for (const action of [
      ['click', 'Pay'],
      ['hover', 'Name'],
      ['press', 'Pay', 'Enter'],
      ['fill', 'Name', 'x'],
    ])
      await stage.refused('refused', 'got no event', ...action);
  });

  test('a click on a frame, and keys for the open list of a select, do arrive', async () => {
    await stage.open(`<iframe title=Map srcdoc="<body onclick='parent.hit = 1' style='height:140px'>"></iframe>
      <select aria-label=Size><option>S<option>M</select>`);
    if (real) await stage.act('click', 'Map');
    await stage.act('click', 'Size');
    for (const key of ['ArrowDown', 'Enter']) await stage.act('press', undefined, key);
    expect(await stage.evaluate('document.querySelector("select").value')).toBe('M');
  });

  test.runIf(real)('a cancelled call stops sending keys', async () => {
    const cancel = new AbortController();
    stage.site.route('/key', (_, response) => {
      cancel.abort();
      // Each key waits for this answer, so the cancellation has time to arrive.
      setTimeout(() => response.end(), 100);
    });
    await stage.open(
      `<input id=a aria-label=Note oninput="const r = new XMLHttpRequest(); r.open('POST', '/key', false); r.send()">`,
    );
    const actions = [{ do: 'type', uid: await stage.uid('Note'), value: 'x'.repeat(100) }];
    await expect(stage.mcp.call('act', { actions }, { signal: cancel.signal })).rejects.toThrow();
    await stage.snapshot();
    const typed = await stage.evaluate('a.value.length');
    await stage.snapshot();
    expect(await stage.evaluate('a.value.length')).toBe(typed);
    expect(typed).toBeLessThan(100);
  });

  test('a passing message is told, though the options that were passed have all its words', async () => {
    await stage.open(`<button id=b aria-controls=list>Status</button>
    <div id=list role=listbox hidden><p role=option>Order placed<p role=option>Payment cancelled</div><script>
    b.onclick = () => { list.hidden = !list.hidden };
    list.onclick = async ({ target }) => {
      list.hidden = true; b.textContent = 'Status ' + target.textContent;
      const toast = document.body.appendChild(Object.assign(document.createElement('p'), { role: 'status', textContent: 'Order cancelled' }));
      await fetch('/slow?ms=400'); toast.remove() }</script>`);
    expect(await stage.act('select', 'Status', 'Payment cancelled')).toContain('Order cancelled');
  });
});
