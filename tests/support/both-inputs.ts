import { beforeAll, describe } from 'vitest';
import { useVisitor } from './in-page';
import { useStage } from './stage';

/** Runs `define(stage, real)` with a debugger's input and with the script tag's. `stage` is as `useStage` gives it. */
export function withBothInputs(define) {
  describe('real input', () => define(useStage(), true));
  describe('script-made input', () => {
    const visitor = useVisitor();
    const stage = {};
    beforeAll(() => {
      const { tools, site, evaluate } = visitor;
      const open = (html) => visitor.open(html).then(() => tools.ok('take_snapshot'));
      Object.assign(stage, tools, { site, evaluate, open });
    });
    define(stage, false);
  });
}
