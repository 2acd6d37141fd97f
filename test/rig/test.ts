import { test as base } from 'vitest';
import { obstacleTo, type Release } from './agents.ts';
import type { MockModel } from './model/server.ts';
import { Rig } from './rig.ts';

interface Fixtures {
  /** This test's own rig, closed when the test ends. */
  rig: Rig;
  /** `rig.agent`, which skips the test where real agents cannot run. */
  agent: (release: Release) => Promise<MockModel>;
}

export const test = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads the pattern to see what a fixture needs.
  rig: async ({}, use) => {
    const rig = new Rig();
    await use(rig);
    await rig.close();
  },
  agent: ({ rig, skip }, use) =>
    use((release) => {
      const obstacle = obstacleTo(release);
      skip(obstacle !== undefined, obstacle);
      return rig.agent(release);
    }),
});
