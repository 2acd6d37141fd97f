import type { Awake } from '@muster/protocol/notify';

/** So that turns which follow each other make one hold. */
const LINGER_MS = 60_000;

export interface Reasons {
  /** When the user's own hold ends: `Infinity` for never, and in the past for no hold. */
  manualUntil: number;
  /** When an agent was last working: `Infinity` while one is. */
  workedUntil: number;
}

/** Who asks for the system to stay awake now, and until when. */
export function demand(
  { manualUntil, workedUntil }: Reasons,
  now: number,
): { source: Awake['source']; until: number } {
  const until = Math.max(manualUntil, workedUntil + LINGER_MS);
  if (until <= now) return { source: null, until };
  return manualUntil > now ? { source: 'manual', until: manualUntil } : { source: 'automatic', until };
}
