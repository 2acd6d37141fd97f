/** Where a piece of work stands. */
export const PHASES = ['idle', 'working', 'waiting', 'blocked', 'review', 'done'] as const;

export type Phase = (typeof PHASES)[number];
