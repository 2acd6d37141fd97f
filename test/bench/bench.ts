/** What a row of the benchmark is given, and what it gives back. */
import type { Rig } from '../rig/rig.ts';

export interface Figure {
  what: string;
  unit: string;
  muster: number;
  peer: { name: string; value: number };
  target?: { text: string; met: boolean };
  note?: string;
}

/** One file in `rows/`. It gets a rig of its own, where `tmux` is the peer's program. */
export type Row = (rig: Rig) => Promise<Figure[]>;

export function percentile(samples: readonly number[], share: number) {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))]!;
}

export const median = (samples: readonly number[]) => percentile(samples, 0.5);

/** In milliseconds. */
export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Takes samples of each contender in turn, so that a busy moment falls on all alike. The first round warms
 * up, and is not counted.
 */
export async function inTurns(rounds: number, contenders: (() => Promise<number>)[]) {
  const samples = contenders.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, measure] of contenders.entries()) {
      const sample = await measure();
      if (round > 0) samples[index]!.push(sample);
    }
  }
  return samples;
}
