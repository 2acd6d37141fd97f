import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Looks until `probe` finds something or the time is up. It is for the short waits that have no event,
 * such as another process starting, and looks less often the longer it waits.
 */
export async function until<T>(
  probe: () => T,
  timeoutMs: number,
): Promise<NonNullable<Awaited<T>> | undefined> {
  const start = performance.now();
  for (;;) {
    const found = await probe();
    if (found) return found;
    const waited = performance.now() - start;
    if (waited >= timeoutMs) return undefined;
    await sleep(Math.min(1000, 5 + waited / 20));
  }
}
