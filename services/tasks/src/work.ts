/** Showing and applying a task's work. */
import { MusterError } from '@muster/protocol/errors';
import { isActive } from '@muster/protocol/task-states';
import type { Work } from '@muster/protocol/tasks';
import { revealed } from '@muster/protocol/text';
import type { Origin } from './job.ts';
import { type TaskRecord, told } from './ledger.ts';
import { applyChanges, describeChanges } from './repository/changes.ts';
import type { Scope } from './scope.ts';

export function workOf(record: TaskRecord): { origin: Origin; work: Work } {
  const { id, origin, work, stranded, error } = record;
  if (origin && work) return { origin, work };
  if (isActive(record))
    throw new MusterError('refused', `Task ${id} has not ended. \`muster task wait ${id}\` waits for it.`);
  throw new MusterError(
    'failed',
    stranded ? `Task ${id} has no commit. ${error}` : `Task ${id} changed nothing.`,
  );
}

export async function apply({ context, ledger }: Scope, record: TaskRecord, agreed: boolean): Promise<void> {
  const { origin, work } = workOf(record);
  // Read afresh, since the repository's settings may have changed, and the content may have aged out.
  const { sensitiveFiles } = await describeChanges(origin, work.commit, record.root);
  if (sensitiveFiles.length > 0 && !agreed) {
    const named = sensitiveFiles.slice(0, 5).map(({ path }) => revealed(path));
    throw new MusterError(
      'refused',
      `Task ${record.id} changes files that configure tools or run code: ${named.join(', ')}${sensitiveFiles.length > 5 ? ' and more' : ''}. The user must read them in \`muster task diff\`, then pass --yes.`,
    );
  }
  await applyChanges(origin, work.commit, record.root);
  await ledger.save(record, {
    work: { ...work, state: 'applied' },
    closed: record.closed && new Date().toISOString(),
  });
  context.emit('task.applied', told(record));
}
