import type { Reporter, TestModule } from 'vitest/node';

/** Says why each test was skipped. In CI every test must run, except those that need a Docker engine. */
export class SkipReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    for (const test of skipped) {
      const result = test.result();
      const reason = result.state === 'skipped' ? result.note : undefined;
      const line = `${test.fullName}: ${reason ?? 'no reason given'}`;
      const fatal = process.env.CI === 'true' && !/docker/i.test(line);
      // With no reason, it is most likely one that `-t` left out.
      if (fatal || reason) console.error(`${fatal ? 'Must not be skipped in CI' : 'Skipped'}: ${line}`);
      if (fatal) process.exitCode = 1;
    }
  }
}
