/** Which conversation a resume opens. It is the exact one, or a new one where none was begun, or the user's choice. */
import type { Manifest } from '@muster/agents/manifest';
import { MusterError } from '@muster/protocol/errors';
import { promptedTranscripts } from '../conversation/files.ts';
import type { SessionRecord } from '../record.ts';

export type Choice =
  | { kind: 'exact'; id: string; transcript: string | null }
  | { kind: 'fresh' }
  /** `why` is a clause, such as "it never said which conversation it was in". */
  | { kind: 'unknown'; why: string };

export async function chooseConversation(
  record: SessionRecord,
  { label, resume }: Manifest,
): Promise<Choice> {
  const { conversation, transcripts, prompted } = record;
  const unless = (why: string): Choice => (prompted ? { kind: 'unknown', why } : { kind: 'fresh' });
  if (!resume) return unless(`Muster does not know how to resume ${label}`);
  if (!conversation) return unless(`${label} never said which conversation it was in`);
  const { id } = conversation;
  if (!transcripts) return prompted ? { kind: 'exact', id, transcript: null } : { kind: 'fresh' };

  const [only, ...others] = await promptedTranscripts(record);
  if (!only) return unless(`${label} no longer has conversation ${id}`);
  if (others.length > 0)
    return { kind: 'unknown', why: `${others.length + 1} files hold conversation ${id}` };
  return { kind: 'exact', id, transcript: only.path };
}

/** One that the user names. A slip would take the place of the id on record, so it must exist. */
export async function namedConversation(record: SessionRecord, id: string): Promise<Choice> {
  const { name, label, transcripts } = record;
  // OpenCode's transcripts are Muster's copies, and it can have conversations that were never copied.
  const canTell = transcripts && transcripts.format !== 'opencode';
  if (
    canTell &&
    (await promptedTranscripts({ ...record, conversation: { id, transcript: null } })).length === 0
  )
    throw new MusterError(
      'not-found',
      `${label} has no conversation "${id}", so ${name} was not resumed. Check the id; \`muster history --json\` has those of past sessions.`,
    );
  return { kind: 'exact', id, transcript: null };
}
