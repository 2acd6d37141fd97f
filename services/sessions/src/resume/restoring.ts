/** Some agents show their input box before they have loaded the conversation. Its last words show when they have. */
import { turnsOf } from '@muster/agents/transcripts/transcript';
import { transcriptOf } from '../conversation/files.ts';
import { lettersOf } from '../driving/text.ts';
import type { Look } from '../driving/watch.ts';
import type { SessionRecord } from '../record.ts';

/** Rendering can change every one of the words, so prompts are held for no longer than this. */
const PATIENCE_MS = 60_000;
const TURNS = 4;
const LINES = 3;
const LETTERS = 16;

export async function lastWordsOf(record: SessionRecord): Promise<SessionRecord['restoring']> {
  const transcript = await transcriptOf(record);
  if (!transcript) return undefined;
  const words: string[] = [];
  for await (const entries of transcript.read(await transcript.beforeLast(TURNS))) {
    for (const { text } of turnsOf(entries).filter(({ role }) => role !== 'tool'))
      words.push(
        ...text
          .split('\n')
          .map(lettersOf)
          .filter(Boolean)
          .slice(-LINES)
          .map((line) => line.slice(-LETTERS)),
      );
    words.splice(0, words.length - TURNS * LINES);
  }
  // A word such as "ok" is on any screen, so short ones count only when there are no others.
  const telling = words.filter((each) => each.length >= LETTERS / 2);
  return words.length > 0
    ? { words: telling.length > 0 ? telling : words, until: Date.now() + PATIENCE_MS }
    : undefined;
}

/** Until when a prompt must wait for the conversation to show, if it must. */
export function restoringUntil(
  restoring: SessionRecord['restoring'],
  { frame, status }: Look,
  now: number,
): number | undefined {
  const isUsed = status.state !== 'idle' || frame.key?.kind === 'enter';
  if (!restoring || isUsed || now >= restoring.until) return undefined;
  const shown = lettersOf(frame.lines.join(''));
  return restoring.words.some((words) => shown.includes(words)) ? undefined : restoring.until;
}
