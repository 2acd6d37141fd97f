/** What people and agents say of a workspace. */
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Note, Workspace } from '@muster/protocol/workspaces';
import { assertFree } from './naming.ts';
import { orCleared } from './projects.ts';
import type { Registry } from './registry.ts';

/** They are all in one file. Past this a note is refused. */
const MAX_NOTES = 1000;

export async function update(registry: Registry, request: Input<'workspaces.update'>): Promise<Workspace> {
  const record = registry.find(request.workspace);
  const { name = record.name, purpose = record.purpose, phase = record.phase } = request;
  if (name !== record.name) assertFree('workspace', name, registry.workspaces.all());
  await registry.workspaces.change(record.id, {
    name,
    purpose,
    phase: phase === 'auto' ? null : phase,
    summary: orCleared(request.summary, record.summary),
    next: orCleared(request.next, record.next),
    blocker: orCleared(request.blocker, record.blocker),
  });
  return registry.describe(record);
}

export async function addNote(
  registry: Registry,
  { workspace, text, tags }: Input<'workspaces.note'>,
): Promise<Note> {
  const { id, name, notes } = registry.find(workspace);
  if (notes.length >= MAX_NOTES)
    throw new MusterError('refused', `${name} has ${MAX_NOTES} notes. Delete some first.`);
  const note = {
    number: (notes.at(-1)?.number ?? 0) + 1,
    text,
    tags: [...new Set(tags)],
    time: new Date().toISOString(),
  };
  await registry.workspaces.change(id, { notes: [...notes, note] });
  return note;
}

export async function deleteNote(
  registry: Registry,
  { workspace, number }: Input<'workspaces.unnote'>,
): Promise<Note> {
  const { id, name, notes } = registry.find(workspace);
  const note = notes.find((each) => each.number === number);
  if (!note)
    throw new MusterError(
      'not-found',
      `${name} has no note ${number}. \`muster workspace notes\` lists them.`,
    );
  await registry.workspaces.change(id, { notes: notes.filter((each) => each !== note) });
  return note;
}
