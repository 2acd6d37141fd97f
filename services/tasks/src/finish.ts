/** From a worker's last report to the task's final record. */
import { messageOf } from '@muster/protocol/errors';
import type { Work } from '@muster/protocol/tasks';
import type { Origin, Report } from './job.ts';
import { type TaskRecord, told } from './ledger.ts';
import { branchOf, placesOf } from './places.ts';
import { removeAll } from './remove.ts';
import { describeChanges } from './repository/changes.ts';
import { hasWorktree } from './repository/worktree.ts';
import type { Scope } from './scope.ts';
import { commitWorktree } from './workers.ts';

type End = NonNullable<Report['end']>;

export function progressOf(record: TaskRecord, { tokens, model, progress }: Report): Partial<TaskRecord> {
  return { tokens, model: model ?? record.model, progress: { ...progress, quiet: false } };
}

/** Saves the list of a commit's files, and describes it as open work. */
export async function recordWork(
  { context, ledger }: Scope,
  { id, root }: TaskRecord,
  origin: Origin,
  commit: string,
): Promise<Work> {
  const changes = await describeChanges(origin, commit, root);
  await ledger.saveContent(id, changes);
  const sum = (name: 'added' | 'removed'): number =>
    changes.files.reduce((total, file) => total + file[name], 0);
  return {
    state: 'open',
    branch: branchOf(id),
    worktree: placesOf(context.home, id).tree,
    commit,
    size: { files: changes.files.length, added: sum('added'), removed: sum('removed') },
    sensitive: changes.sensitiveFiles.length,
  };
}

/** `report` may lack its end, if the worker was killed. What the agent had done by then is kept all the same. */
export async function finish(
  scope: Scope,
  record: TaskRecord,
  report: Report | undefined,
  given?: End,
): Promise<void> {
  const { context, ledger } = scope;
  const { id, origin, readOnly } = record;
  const places = placesOf(context.home, id);
  const lost = 'Its worker was killed, or the machine restarted.';
  const end: End = given ?? report?.end ?? { state: 'failed', error: lost, answer: null };
  let work: Work | null = null;
  try {
    if (!given && !report?.end)
      end.commit = hasWorktree(places) && !readOnly ? await commitWorktree(context, id) : null;
    await ledger.saveContent(id, { answer: end.answer, blockedHosts: report?.blockedHosts ?? [] });
    if (origin && end.commit) work = await recordWork(scope, record, origin, end.commit);
  } catch (error) {
    Object.assign(end, { state: 'failed', error: messageOf(error) });
  }

  const { state, error } = end;
  const stranded = !work && end.commit !== null;
  const ended = report?.time ?? (record.started && !given ? record.started : new Date().toISOString());
  const closed = work || stranded ? null : ended;
  await ledger.save(record, {
    ...(report && progressOf(record, report)),
    state,
    error,
    ended,
    work,
    stranded,
    closed,
  });
  context.emit('task.ended', { ...told(record), state, tokens: record.tokens, files: work?.size.files ?? 0 });
  // The scratch folder has the copy of the login, so it goes even when the worktree stays.
  await removeAll(
    places.socket,
    ...(closed ? [places.work] : [places.scratch, places.launch]),
    places.bridge,
  );
}
