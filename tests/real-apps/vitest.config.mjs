import { defineConfig } from 'vitest/config';
import { inlineScript } from '../../scripts/inline-script.mjs';

export default defineConfig({
  plugins: [inlineScript()],
  test: {
    include: ['tests/real-apps/*.test.ts'],
    globalSetup: 'tests/real-apps/support/install.ts',
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 1,
  },
});
