/** When to ask GitHub, as pure functions of what is known and the time. */
import type { Pull } from '@muster/protocol/github';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

export interface Pace {
  pull: Pull | null;
  /** Whether the branch is known to be on the remote. */
  pushed: boolean;
  /** When it was last pushed, or its pull request last changed. */
  movedAt: number;
  polledAt: number;
}

export function intervalOf({ pull, pushed, movedAt, polledAt }: Pace): number {
  const still = polledAt - movedAt;
  if (pull && pull.state !== 'open') return 30 * MINUTE;
  if (still < 2 * MINUTE) return 10 * SECOND;
  if (!pull) return pushed ? 5 * MINUTE : 15 * MINUTE;
  if (still < HOUR) return pull.checks.some(({ state }) => state === 'pending') ? 30 * SECOND : MINUTE;
  return 5 * MINUTE;
}

export const dueAt = (pace: Pace): number => pace.polledAt + intervalOf(pace);

/** The branches to ask about now. One that is nearly due rides along, since a batch costs little more than one. */
export function roundOf<T extends Pace>(branches: T[], now: number): T[] {
  if (!branches.some((pace) => dueAt(pace) <= now)) return [];
  return branches.filter((pace) => now >= pace.polledAt + intervalOf(pace) / 2);
}

/** A user has 5,000 points an hour, shared with their other tools. These two keep polling under a tenth. */
const POINTS_PER_HOUR = 420;
const BURST_POINTS = 50;
const MS_PER_POINT = HOUR / POINTS_PER_HOUR;

/** A budget is the moment at which all points spent so far are earned back. */
export const spend = (budget: number, points: number, now: number): number =>
  Math.max(budget, now) + points * MS_PER_POINT;

export const affordableAt = (budget: number): number => budget - BURST_POINTS * MS_PER_POINT;

/** The wait after this many failed rounds in a row. */
export const backOff = (failures: number): number => Math.min(5 * SECOND * 2 ** (failures - 1), 5 * MINUTE);
