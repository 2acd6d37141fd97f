import type { Badge } from '@muster/protocol/review';

/** The commit that each pass last ran on. */
export type Passes = Record<string, string>;

export function badgesOf(passes: Passes, head: string | null): Badge[] {
  return Object.entries(passes).map(([pass, commit]) => ({
    pass,
    state: commit === head ? 'current' : 'stale',
  }));
}
