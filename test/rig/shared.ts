import { Rig } from './rig.ts';
import { test as base } from './test.ts';

/**
 * A `test` whose rig serves the whole file, which saves a start and a stop of Muster for each. Sessions are
 * cleared away between tests; settings and files are not.
 */
export const test = base.extend<{ lasting: Rig; rig: Rig }>({
  lasting: [
    // oxlint-disable-next-line no-empty-pattern -- Vitest reads the pattern to see what a fixture needs.
    async ({}, use) => {
      const rig = new Rig();
      await use(rig);
      await rig.close();
    },
    { scope: 'file' },
  ],
  rig: async ({ lasting: rig }, use) => {
    await use(rig);
    const bus = await rig.bus();
    for (const { id: session, state } of await bus.call('sessions.list', {}, { repeatable: true })) {
      if (state !== 'exited') await bus.call('sessions.kill', { session });
      await bus.call('sessions.dismiss', { session });
    }
  },
});
