/** Where conversations are on disk: the agents' own files, and the few that Muster's hooks write. */
import { existsSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { FORMATS } from '@muster/agents/transcripts/formats';
import { Transcript } from '@muster/agents/transcripts/transcript';
import type { Context } from '@muster/bus/context';
import type { Home } from '@muster/config/home';
import { namesIn } from '@muster/system/files';
import type { SessionRecord } from '../record.ts';
import type { History } from '../resume/history.ts';
import type { Roster } from '../roster.ts';

/** A copy that no session is in, such as a subagent's, goes after this long. */
const STRAY_COPY_MS = 24 * 3_600_000;

/** The transcripts that OpenCode's plugin writes. */
export const copiesFolder = (home: Home): string => home.data('sessions', 'transcripts');
export const statusLineFolder = (home: Home): string => home.data('sessions', 'status-lines');
export const statusLineFile = (home: Home, id: string): string => join(statusLineFolder(home), id);

/** The file on record if it is there, or else each one that holds the conversation. */
async function transcriptsOf({ conversation, transcripts }: SessionRecord): Promise<Transcript[]> {
  if (!conversation || !transcripts) return [];
  const { id, transcript } = conversation;
  const format = FORMATS[transcripts.format];
  const paths =
    transcript && existsSync(transcript) ? [transcript] : await format.locate(transcripts.folder, id);
  return paths.map((path) => new Transcript(path, format));
}

/** The same, less those that have no prompt. Gemini leaves one such behind when it resumes. */
export async function promptedTranscripts(record: SessionRecord): Promise<Transcript[]> {
  const all = await transcriptsOf(record);
  const prompts = await Promise.all(all.map((transcript) => transcript.firstPrompt()));
  return all.filter((_, index) => prompts[index] !== undefined);
}

export async function transcriptOf(record: SessionRecord): Promise<Transcript | undefined> {
  const all = await transcriptsOf(record);
  const [only, another] = all.length > 1 ? await promptedTranscripts(record) : all;
  return another ? undefined : only;
}

export async function sweepCopies({ home }: Context, roster: Roster, history: History): Promise<void> {
  const names = namesIn(copiesFolder(home));
  if (names.length === 0) return;
  const records = [...roster.names(), ...(await history.all())];
  const used = new Set(records.map(({ conversation }) => conversation?.id));
  for (const name of names.filter((each) => !used.has(basename(each, '.jsonl')))) {
    const path = join(copiesFolder(home), name);
    if (Date.now() - (await stat(path)).mtimeMs > STRAY_COPY_MS) await rm(path);
  }
}
