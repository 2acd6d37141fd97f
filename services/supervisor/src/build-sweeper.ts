import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import { removeUnusedBuilds } from '@muster/config/builds';
import { tryLock } from '@muster/system/lock';

/** Time for an old host to leave after its last terminal, or for old services to be replaced. */
const SETTLE_MS = 3000;

/** Removes the builds that nothing runs any more: after a start, and whenever asked. */
export function buildSweeper({ home, log }: Context): { sweepSoon(): void; stop: Stop } {
  const timer = setTimeout(() => {
    try {
      // The lock keeps a build that is being installed from being taken for an unused one.
      const release = tryLock(home.lock('launch'));
      if (!release) return void timer.refresh();
      try {
        for (const build of removeUnusedBuilds(home)) log.info('Removed an unused build', { build });
      } finally {
        release();
      }
    } catch (error) {
      log.warn('Could not remove unused builds', { error });
    }
  }, SETTLE_MS);
  return { sweepSoon: () => void timer.refresh(), stop: () => clearTimeout(timer) };
}
