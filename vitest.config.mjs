import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { inlineScript } from './scripts/inline-script.mjs';

/** Vitest starts with the largest files, and these are short to read but long to run. */
const LONG = /\/(cases|widgets|modes|paging|playwright|firefox)\.test\.ts$/;

class LongFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => LONG.test(b.moduleId) - LONG.test(a.moduleId));
  }
}

export default defineConfig({
  plugins: [inlineScript()],
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['tests/real-apps/**', 'tests/package/**', 'tests/stress/**'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
    // A test spends about half of its time waiting for a page.
    maxWorkers: Math.min(2 * availableParallelism(), 8),
    // A worker loads the source once for all of its files.
    isolate: false,
    setupFiles: 'tests/support/setup.ts',
    sequence: { sequencer: LongFirst },
  },
});
