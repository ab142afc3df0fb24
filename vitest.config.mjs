import { defineConfig } from 'vitest/config';
import { inlineScript } from './scripts/inline-script.mjs';

export default defineConfig({
  plugins: [inlineScript()],
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['tests/real-apps/**', 'tests/package/**', 'tests/stress/**'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
