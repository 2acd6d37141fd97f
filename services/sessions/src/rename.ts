import type { Context } from '@muster/bus/context';
import type { Session } from '@muster/protocol/sessions';
import { assertFree } from './names.ts';
import type { Roster } from './roster.ts';

export async function rename(
  { emit }: Context,
  roster: Roster,
  session: Session,
  name: string,
): Promise<Session> {
  const record = roster.record(session.id);
  if (!record || record.name === name) return session;
  assertFree(name, roster.names());
  await roster.save({ ...record, name });
  emit('session.renamed', { session: session.id, name, previous: record.name });
  return roster.find(session.id);
}
