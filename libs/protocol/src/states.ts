export const STATES = [
  'starting',
  'idle',
  'working',
  'permission',
  'question',
  'done',
  'interrupted',
  'error',
  'exited',
  'paused',
] as const;

export type State = (typeof STATES)[number];

/** What a program may report of itself. The others follow from its process. */
export const REPORTABLE_STATES = [
  'idle',
  'working',
  'permission',
  'question',
  'done',
  'interrupted',
  'error',
] as const;

interface Ranked {
  state: State;
  needsYou: boolean;
  seen: boolean;
  since: string;
  lastState?: State | undefined;
}

export const GROUPS = ['needs-you', 'working', 'unseen', 'rest'] as const;
export type Group = (typeof GROUPS)[number];

export function groupOf({ state, needsYou, seen, lastState }: Ranked): Group {
  if (needsYou) return 'needs-you';
  if (state === 'working' || state === 'starting') return 'working';
  return (state === 'paused' ? lastState : state) === 'done' && !seen ? 'unseen' : 'rest';
}

/** The order of every roster: by group, then the longest wait first, else the latest change first. */
export function byUrgency(a: Ranked, b: Ranked): number {
  const older = Number(a.since > b.since) - Number(a.since < b.since);
  return GROUPS.indexOf(groupOf(a)) - GROUPS.indexOf(groupOf(b)) || (a.needsYou ? older : -older);
}

/** No program runs. A paused session differs in that it is expected back. */
export function hasEnded(state: State): state is 'exited' | 'paused' {
  return state === 'exited' || state === 'paused';
}

/** It takes a rule's claim as well as a state. */
export function isDialog(state: string | undefined): state is 'permission' | 'question' {
  return state === 'permission' || state === 'question';
}
