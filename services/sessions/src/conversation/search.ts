import { start, turnsOf } from '@muster/agents/transcripts/transcript';
import type { Input, Output } from '@muster/protocol/catalog';
import { excerpt } from '@muster/protocol/text';
import type { SessionRecord } from '../record.ts';
import type { History } from '../resume/history.ts';
import { transcriptOf } from './files.ts';

type Result = Output<'sessions.search'>;

async function* matchesIn(record: SessionRecord, text: string): AsyncGenerator<Result['matches'][number]> {
  const { id, name } = record;
  const has = (words: string): boolean => words.toLowerCase().includes(text.toLowerCase());
  for await (const entries of (await transcriptOf(record))?.read(start()) ?? []) {
    for (const turn of turnsOf(entries).filter((each) => has(each.text)))
      yield* turn.text
        .split(/\r?\n/)
        .filter(has)
        .map((line) => ({ ...turn, id, name, text: excerpt(line, text) }));
  }
}

/** Past the limit, the matches in the latest sessions are the ones kept. */
export async function search(
  history: History,
  { text, session, limit }: Input<'sessions.search'>,
): Promise<Result> {
  const records = session ? [await history.find(session, true)] : await history.all();
  const searched = new Set<string | undefined>([undefined]);
  const matches: Result['matches'] = [];
  for (const record of records.toSorted((a, b) => b.created.localeCompare(a.created))) {
    if (searched.has(record.conversation?.id)) continue;
    searched.add(record.conversation?.id);
    for await (const match of matchesIn(record, text)) {
      if (matches.length === limit) return { matches, truncated: true };
      matches.push(match);
    }
  }
  return { matches, truncated: false };
}
