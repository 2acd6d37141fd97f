/** Adds up what a conversation has used. */
import type { Tokens, Usage } from '@muster/protocol/usage';
import type { Entry } from './format.ts';

export interface Tally {
  usage: Usage;
  /** The latest request, which is counted once however often it is written. */
  last?: { key?: string | undefined; request: Tokens };
}

const NONE: Tokens = { input: 0, cached: 0, output: 0 };

export const NO_USAGE: Usage = {
  model: null,
  contextTokens: null,
  contextWindow: null,
  tokens: NONE,
  windows: [],
};

function withKnown(usage: Usage, known: Partial<Usage>): Usage {
  return {
    ...usage,
    ...Object.fromEntries(Object.entries(known).filter(([, value]) => value !== undefined)),
  };
}

export function count(tally: Tally | undefined, entry: Entry): Tally | undefined {
  if (entry.kind !== 'usage') return tally;
  const { key, request, known } = entry;
  const usage = withKnown(tally?.usage ?? NO_USAGE, known);
  if (!request) return { ...tally, usage };
  const counted = key !== undefined && key === tally?.last?.key ? tally.last.request : NONE;
  const sum = (name: keyof Tokens): number => usage.tokens[name] - counted[name] + request[name];
  const tokens = { input: sum('input'), cached: sum('cached'), output: sum('output') };
  return { usage: { ...usage, tokens }, last: { key, request } };
}
