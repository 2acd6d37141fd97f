/** It needs no Node, so that the browser viewer can use it. */
export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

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
