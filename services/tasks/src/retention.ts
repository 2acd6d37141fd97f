/** Removes what is no longer needed, and never the only copy of any work. */
import { existsSync, statSync } from 'node:fs';
import { toMilliseconds } from '@muster/config/setting-types';
import type { Output } from '@muster/protocol/catalog';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { isActive } from '@muster/protocol/task-states';
import { namesIn } from '@muster/system/files';
import { recordWork } from './finish.ts';
import type { Origin } from './job.ts';
import type { TaskRecord } from './ledger.ts';
import { placesOf } from './places.ts';
import { removeAll } from './remove.ts';
import { dropBranch, isInHead } from './repository/changes.ts';
import type { Scope } from './scope.ts';
import { commitWorktree } from './workers.ts';

type Outcome = Omit<Output<'tasks.clean'>[number], 'task'>;

export interface Rules {
  /** Open work of this age keeps only its branch. */
  shelveAfterMs: number;
  removeApplied: boolean;
  dryRun: boolean;
}

/** `muster usage` looks back a year. */
const KEEP_NUMBERS_MS = 370 * 86_400_000;
/** A request may take this long between writing its files and its record. */
const ORPHAN_MS = 3_600_000;

const ageOf = (time: string | null): number => (time ? Date.now() - Date.parse(time) : -1);

/** First commits whatever is new in the worktree, such as the user's own edits. */
async function removeWorktree(
  scope: Scope,
  record: TaskRecord,
  origin: Origin,
  applied: boolean,
): Promise<Outcome> {
  const { context, ledger } = scope;
  const places = placesOf(context.home, record.id);
  const later = existsSync(places.tree)
    ? await commitWorktree(context, record.id, record.work?.commit)
    : null;
  const work = later ? await recordWork(scope, record, origin, later) : record.work;
  const state = applied && !later ? 'applied' : 'shelved';
  await ledger.save(record, {
    work: work && { ...work, state, worktree: null },
    stranded: false,
    closed: new Date().toISOString(),
  });
  await removeAll(places.work);
  if (!work || state === 'applied')
    return { action: 'removed', detail: work ? 'its work is in your checkout' : 'it held nothing' };
  return { action: 'shelved', detail: `its work stays on the branch ${work.branch}` };
}

async function tidyWorktree(scope: Scope, record: TaskRecord, rules: Rules): Promise<Outcome | undefined> {
  const { origin, work, root, stranded } = record;
  if (!origin || !(work?.worktree || stranded)) return undefined;
  const merged = rules.removeApplied && work !== null && (await isInHead(origin, work, root));
  const applied = merged || work?.state === 'applied';
  if (!(applied && rules.removeApplied) && ageOf(record.ended) < rules.shelveAfterMs) return undefined;
  if (rules.dryRun)
    return applied
      ? { action: 'removed', detail: 'its work is in your checkout' }
      : { action: 'shelved', detail: 'its work stays on its branch' };
  const outcome = await removeWorktree(scope, record, origin, applied);
  if (merged && record.work?.state === 'applied') await dropBranch(origin, work.branch, work.commit);
  return outcome;
}

/** Applied work may not be committed yet, so its branch lasts as long as its content. */
async function expire(
  { context, ledger }: Scope,
  record: TaskRecord,
  dryRun: boolean,
): Promise<Outcome | undefined> {
  const { id, origin, work, expired, closed, progress } = record;
  if (expired && ageOf(closed) > KEEP_NUMBERS_MS && !dryRun) await ledger.remove(record);
  if (expired || ageOf(closed) < toMilliseconds(context.settings()['tasks.keep-content'])) return undefined;
  if (!dryRun) {
    if (origin && work?.state === 'applied') await dropBranch(origin, work.branch, work.commit);
    const places = placesOf(context.home, id);
    await removeAll(places.content, places.work);
    await ledger.save(record, {
      expired: true,
      title: '',
      error: null,
      progress: { ...progress, last: null },
    });
  }
  return { action: 'expired', detail: 'its prompt, answer and log' };
}

export async function tidy(scope: Scope, record: TaskRecord, rules: Rules): Promise<Output<'tasks.clean'>> {
  if (isActive(record)) throw new MusterError('refused', `Task ${record.id} has not ended. Cancel it first.`);
  try {
    const outcome = (await tidyWorktree(scope, record, rules)) ?? (await expire(scope, record, rules.dryRun));
    return outcome ? [{ task: record.id, ...outcome }] : [];
  } catch (error) {
    return [{ task: record.id, action: 'kept', detail: messageOf(error) }];
  }
}

/** A crash can leave a login behind: of a request that got no record, or of a task that had just ended. */
export async function removeLeftovers({ context: { home }, ledger }: Scope): Promise<void> {
  const records = new Map(ledger.all().map((record) => [record.id, record]));
  for (const id of namesIn(home.data('tasks', 'work'))) {
    const [record, places] = [records.get(id), placesOf(home, id)];
    const made = statSync(places.launch, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (!record && Date.now() - made > ORPHAN_MS) await removeAll(places.work, places.content);
    else if (record?.ended && existsSync(places.scratch)) await removeAll(places.scratch);
  }
}
