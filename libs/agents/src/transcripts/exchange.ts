/** Finds, in the entries that follow a moment, how the first turn ended. */
import type { Entry } from './format.ts';

export type Ending = Extract<Entry, { kind: 'reply' | 'failure' }>;

export interface Exchange {
  /** False while it waits for the prompt whose reply is wanted. */
  begun: boolean;
  ending?: Ending;
  /** The next prompt has come, so the ending can no longer change. */
  settled?: boolean;
}

export function follow(exchange: Exchange, entry: Entry, since: string): Exchange {
  const { begun, ending, settled } = exchange;
  if (settled || entry.kind === 'usage' || entry.time < since) return exchange;
  // With no ending yet, a prompt steers the turn that runs.
  if (entry.kind === 'turn' && entry.role === 'user')
    return { begun: true, ending, settled: Boolean(ending) };
  if (!begun || (entry.kind === 'turn' && entry.role === 'assistant')) return exchange;
  if (entry.kind === 'turn' || entry.kind === 'more') return { begun };
  if (entry.kind === 'reply' && entry.key && ending?.kind === 'reply' && ending.key === entry.key)
    return { begun, ending: { ...entry, text: `${ending.text}\n\n${entry.text}` } };
  return { begun, ending: entry };
}
