// Calendars that take more than one click, and the buttons beside a date.
import { expect, test } from 'vitest';
import { withBothInputs } from '../../support/both-inputs';

withBothInputs((stage) => {
  test('a button that only speaks of a date is not pressed; one that looks like an opener is, once', async () => {
    const buttons = [
      '<button>Update date</button>',
      '<button class=calendar-link>Put in my calendar</button>',
      '<input type=button class=date value=Extend>',
      '<button aria-label="Add to calendar">📅</button>',
      '<button aria-label=Show><i class=icon-calendar>▦</i></button>',
    ];
    await stage.open(`${buttons.map((button, n) => `<p><input readonly aria-label="Day ${n}">${button}</p>`).join('')}
      <script>pressed = []; onclick = ({ target }) => { if (!target.readOnly) pressed.push(target.closest('p').firstChild.ariaLabel) }</script>`);
    for (const n of [0, 1, 2, 3]) await stage.refused('refused', 'opens one', 'fill', `Day ${n}`, '2031-07-01');
    await stage.refused('refused', /\[\d+:button Show\] was pressed/, 'fill', 'Day 4', '2031-07-01');
    expect(await stage.evaluate('pressed')).toEqual(['Day 4']);
  });
});
