import type { Claim } from '@muster/agents/status-rules';
import { isDialog, type State } from '@muster/protocol/states';

/** Most trusted first, for how a turn ended. */
export const SOURCES = ['report', 'osc7501', 'hook', 'screen', 'title', 'keys', 'output'] as const;
export type Source = (typeof SOURCES)[number];

/** What a signal tells besides the state. */
export interface Facts {
  tool?: string;
  command?: string;
  question?: string;
  options?: string[];
  message?: string;
  errorCode?: string;
}

/** A signal, as a rule read it. */
export interface Reading {
  claim: Claim;
  rule: string;
  weak?: boolean;
  afterMs?: number;
  facts?: Facts;
}

/** The latest that one source has said. Times are in milliseconds. */
export interface Word extends Reading {
  source: Source;
  /** When it began to make this claim. */
  at: number;
  /** It said "busy" while the screen stood still at a prompt, and is not believed until it changes. */
  stale?: boolean;
  /** What a screen said until it became unknown, which it may say again once it has been redrawn. */
  before?: Word;
}

export type Words = Partial<Record<Source, Word>>;

export function inTurn(state: Claim | State | undefined): boolean {
  return state === 'working' || isDialog(state);
}

export function isOutcome(claim: Claim | undefined): claim is 'done' | 'interrupted' | 'error' | 'idle' {
  return claim === 'done' || claim === 'interrupted' || claim === 'error' || claim === 'idle';
}

/** Hooks and keys tell of a moment. What the terminal shows holds for as long as it shows. */
export function isShown({ source }: Word): boolean {
  return source !== 'hook' && source !== 'keys' && source !== 'report';
}

export function holdsIn(rule: { during?: State[] }, state: State): boolean {
  return rule.during?.includes(state) ?? true;
}

export function listOf(words: Words): Word[] {
  return SOURCES.flatMap((source) => words[source] ?? []);
}

/** Each fact from the first that has it. */
export function merged(all: (Facts | undefined)[]): Facts {
  const entries = all.toReversed().flatMap((facts) => Object.entries(facts ?? {}));
  return Object.fromEntries(entries.filter(([, value]) => value?.length));
}
