import { defaultExclude, defineConfig, type TestProjectConfiguration } from 'vitest/config';
import { SkipReporter } from './test/runner/skips.ts';

/** Limits are for hangs, so they are far above what a test takes on two loaded cores. */
const project = (
  name: string,
  seconds: number,
  include: string,
  ...exclude: string[]
): TestProjectConfiguration => ({
  test: {
    name,
    include: [include],
    exclude: [...defaultExclude, ...exclude],
    testTimeout: seconds * 1000,
    hookTimeout: seconds * 1000,
    expect: { poll: { timeout: 60_000 } },
  },
});

export default defineConfig({
  test: {
    reporters: ['default', new SkipReporter()],
    // End-to-end tests mostly wait, so even two cores keep four files going.
    maxWorkers: 4,
    projects: [
      project('unit', 240, '{cli,libs,services}/**/*.test.{ts,tsx}'),
      project('e2e', 240, 'test/**/*.test.{ts,tsx}', 'test/install/**'),
      project('install', 600, 'test/install/**/*.test.ts'),
    ],
  },
});
