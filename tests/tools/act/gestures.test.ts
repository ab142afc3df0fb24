import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';
import { CODE_EDITORS, JQUERY_UI, QUILL, SORTABLE } from '../../support/libraries';

withBothInputs((stage, real) => {
  test('selects a word with soft hyphens, and a part of an email field', async () => {
    await stage.open(
      '<p>Die Haus&shy;ord&shy;nung gilt</p><input id=a type=email aria-label=Mail value=ann@example.org>',
    );
    await stage.act('selecttext', 'gilt', 'Hausordnung');
    expect(await stage.evaluate('String(getSelection())')).toBe('Haus\u00adord\u00adnung');
    await stage.act('selecttext', 'Mail', 'example');
    if (real) await stage.act('press', undefined, 'x');
    expect(await stage.evaluate(real ? 'a.value' : 'String(getSelection())')).toBe(real ? 'ann@x.org' : 'example');
  });

  test('holds keys and the button, and lets them go', async () => {
    await stage.open(`${JQUERY_UI}<ol id=list><li>Ash<li>Elm<li>Oak</ol><button id=b>Message</button><script>$(list).selectable(); heard = [];
      onkeydown = onkeyup = ({ type, key }) => heard.push(type + key);
      b.onpointerdown = (down) => { b.onpointerup = (up) => up.timeStamp - down.timeStamp > 300 && b.after('Forward') }</script>`);
    await stage.act('click', 'Ash');
    expect(await stage.act('click', 'Oak', undefined, { modifiers: 'ctrl' })).toContain('with Control');
    expect(await stage.evaluate('[$(".ui-selected").text(), heard.join()]')).toEqual([
      'AshOak',
      'keydownControl,keyupControl',
    ]);
    await stage.act('click', 'Elm');
    expect(await stage.evaluate('$(".ui-selected").text()')).toBe('Elm');
    expect(await stage.act('click', 'Message', undefined, { hold: 400 })).toContain('Forward');
    await stage.refused('input', 'takes Control, Shift', 'click', 'Ash', undefined, { modifiers: 'Hyper' });
  });

  test('drags after a delay, along a path, and to a point of the element itself', async () => {
    await stage.open(`${SORTABLE}<style>ul{min-height:80px;width:200px}li{padding:10px}</style>
      <ul id=a><li>Wash<li>Cook</ul><ul id=b><li>Shop</ul><canvas id=pad aria-label=Pad style="margin:20px 70px"></canvas><script>
      for (const list of [a, b]) Sortable.create(list, { group: 'jobs', forceFallback: true, delay: 250 });
      pad.onpointerdown = pad.onpointermove = (event) => { if (event.buttons) points.push(Math.round(event.offsetX) + ',' + Math.round(event.offsetY)); shift = event.shiftKey };
      points = []; onpointerup = (event) => { end = [event.clientX - pad.offsetLeft, event.clientY - pad.offsetTop] }</script>`);
    await stage.act('drag', 'Cook', undefined, { to: 'Shop', hold: 500 });
    expect(await stage.evaluate('b.textContent')).toContain('Cook');
    const path = [
      [20, 100],
      [60, 20],
      [280, 70],
    ];
    await stage.act('drag', 'Pad', undefined, { path, modifiers: 'Shift' });
    const [points, shift] = await stage.evaluate('[points, shift]');
    expect([points[0], points.includes('60,20'), points.at(-1), shift]).toEqual(['20,100', true, '280,70', true]);
    await stage.act('drag', 'Pad', undefined, { at: [340, 10] });
    expect(await stage.evaluate('end')).toEqual([340, 10]);
    await stage.refused('input', 'two points or more', 'drag', 'Pad', undefined, { path: [[1, 1]] });
  });

  test('selects a passage in an editor, a field and plain text', async () => {
    await stage.open(`${QUILL}<div id=box><p>Sow <i>beans</i> early, and pick beans late.</p></div><input id=a aria-label=Title value="Spring [plan]">
      <p onmouseup="this.after('Quote ' + getSelection())">Rain is due on <b>Monday</b></p><input type=password aria-label=Key value=abc>
      <script>quill = new Quill(box); quill.root.ariaLabel = 'Notes'</script>`);
    await stage.refused('refused', '2 times', 'selecttext', 'Notes', 'beans');
    await stage.refused('refused', 'does not show', 'selecttext', 'Notes', 'peas');
    await stage.refused('refused', 'secret', 'selecttext', 'Key', 'abc');
    expect(await stage.act('selecttext', 'Notes', 'beans', { find: 'pick beans' })).toContain(
      'Selected the text "beans"',
    );
    await stage.act('press', undefined, 'b', { modifiers: 'Control' });
    expect(await stage.evaluate('quill.root.innerHTML')).toContain('early, and pick <strong>beans</strong> late');
    await stage.act('selecttext', 'Title', '\\[plan\\]');
    await stage.act('type', undefined, 'list');
    expect(await stage.evaluate('a.value')).toBe('Spring list');
    expect(await stage.act('selecttext', 'Rain is', 'on Monday')).toContain('Quote on Monday');
  });

  test.runIf(real).each(Object.keys(CODE_EDITORS))('selects a passage in %s', async (name) => {
    await stage.open(CODE_EDITORS[name]('first = 1\ntotal = price * count\n'));
    await stage.act('wait', undefined, 'total');
    expect(await stage.act('selecttext', { name: '', role: 'textbox' }, 'price * c')).not.toContain(':textbox ```');
    await stage.act('press', undefined, 'Backspace');
    expect(await stage.evaluate('text()')).toBe('first = 1\ntotal = ount\n');
  });

  test('scrolls sideways, and panes that move only on the wheel; reaches a cell under a sticky column', async () => {
    const cells = Array.from({ length: 12 }, (_, n) => `<td><button onclick="day = ${n}">Day ${n}</button>`).join('');
    await stage.open(`<style>td { min-width: 90px } th { position: sticky; left: 0; min-width: 340px; background: #fff }</style>
      <div id=pane role=region aria-label=Rooms style="width:500px;height:80px;overflow:auto"><table style="height:200px"><tr><th>Room${cells}</table></div>
      <div id=log style="height:100px">Event 0</div><div id=map style="height:100px">Zoom 1</div><p style="height:2000px">End<script>let offset = 0;
      log.onwheel = (event) => { event.preventDefault(); offset = Math.max(0, offset + event.deltaY); log.firstChild.data = 'Event ' + offset };
      map.onwheel = (event) => { if (event.ctrlKey) { event.preventDefault(); map.firstChild.data = 'Zoom 2' } }</script>`);
    expect(await stage.act('scroll', 'Rooms', 'right 2')).toContain('Scrolled right');
    expect(await stage.evaluate('[Math.round(pane.scrollLeft / pane.clientWidth), pane.scrollTop]')).toEqual([2, 0]);
    await stage.act('click', 'Day 2');
    expect(await stage.evaluate('day')).toBe(2);
    await stage.refused('refused', 'nothing moved', 'scroll', 'Event 0', '-1');
    expect(await stage.act('scroll', 'Event 0', '2')).toContain('Event 200');
    expect(await stage.act('scroll', 'Zoom 1', '-1', { modifiers: 'Control' })).toContain('Zoom 2');
    await stage.refused('refused', 'scrolls sideways', 'scroll', 'End', 'left');
    expect(await stage.evaluate('scrollY')).toBe(0);
  });

  test('clicks an action that shows when its row is hovered', async () => {
    await stage.open(`<style>.actions { position: relative; left: -9999em } tr:hover .actions { position: static }</style><script>hit = []</script>
      <table><tr><td>Note 1<div class=actions><a href="#" onclick="hit.push('css')">Quick Edit</a></div></table>
      <p onmouseenter="setTimeout(() => lastChild.style.visibility = '', 50)">Note 2 <button style="visibility:hidden" onclick="hit.push('script')">Pin</button></p>
      <p>Note 3 <button style="visibility:hidden" onclick="hit.push('never')">Purge</button></p>`);
    await stage.snapshot({ hidden: true });
    if (real) await stage.act('click', 'Quick Edit');
    else await stage.refused('unsupported', 'CSS :hover', 'click', 'Quick Edit');
    await stage.act('click', 'Pin');
    await stage.refused('refused', 'not shown now', 'click', 'Purge');
    expect(await stage.evaluate('hit')).toEqual(real ? ['css', 'script'] : ['script']);
  });

  test.runIf(real)('hovers a row again when scrolling to its action took it from under the pointer', async () => {
    await stage.open(`<style>body { margin: 0 0 3000px } td { height: 120px; vertical-align: top }
      button { position: relative; left: -9999em } tr:hover button { position: static }</style>
      <table style="margin-top:1000px"><tr><td>Note 1 <button onclick="hit = true">Reply</button></table><script>scrollTo(0, 1080)</script>`);
    await stage.act('click', 'Reply');
    expect(await stage.evaluate('hit')).toBe(true);
  });

  test('clicks an item of a menu that waits above the page until it is hovered', async () => {
    await stage.open(`<style>ol { position: absolute; top: -900px }</style>
      <nav onmouseenter="lastChild.style.top = '20px'">Reports<ol><li><button onclick="hit = true">Yearly</button></ol></nav>`);
    await stage.act('click', 'Yearly');
    expect(await stage.evaluate('hit')).toBe(true);
  });

  test('Tab follows the order in which a component draws its slots', async () => {
    await stage.open(`<input aria-label=Start><div><template shadowrootmode=open><slot></slot><button>After</button></template>
      <input id=slotted aria-label=Slotted></div>`);
    await stage.act('press', 'Start', 'Tab');
    expect(await stage.evaluate('document.activeElement.id')).toBe('slotted');
  });

  test('on macOS, Control means Meta for editing and for a click, but not in a terminal', async () => {
    await stage.platform('MacIntel');
    await stage.open(`<textarea id=a aria-label=Note>one two\nthree</textarea><button onclick="held = [event.ctrlKey, event.metaKey]">Row</button>
      <div style="height:80px"><textarea aria-label=Shell style="opacity:0" onkeydown="held = [event.ctrlKey, event.metaKey]"></textarea></div>`);
    try {
      expect(await stage.evaluate('navigator.platform')).toBe('MacIntel');
      for (const key of ['Control+End', 'Control+Backspace']) await stage.act('press', 'Note', key);
      expect(await stage.evaluate('a.value')).toBe('one two\n');
      expect(await stage.act('press', 'Note', 'Control+A')).toContain('Pressed Meta+A');
      expect(await stage.evaluate('[a.selectionStart, a.selectionEnd]')).toEqual([0, 8]);
      await stage.act('click', 'Row', undefined, { modifiers: 'Control' });
      expect(await stage.evaluate('held')).toEqual([false, true]);
      await stage.act('press', 'Shell', 'Control+C');
      expect(await stage.evaluate('held')).toEqual([true, false]);
    } finally {
      await stage.platform('');
    }
  });
});
