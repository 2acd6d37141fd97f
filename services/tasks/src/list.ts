import type { Input, Output } from '@muster/protocol/catalog';
import { publicTask, type TaskRecord } from './ledger.ts';

export function listTasks(records: TaskRecord[], request: Input<'tasks.list'>): Output<'tasks.list'> {
  const { states, open, since = '', offset, limit } = request;
  const [agent, project, text = ''] = [request.agent, request.project, request.text].map((word) =>
    word?.toLowerCase(),
  );
  const found = records.filter(
    (task) =>
      (states?.includes(task.state) ?? true) &&
      (agent ?? task.agent) === task.agent &&
      (project === undefined || project === task.project.toLowerCase()) &&
      (!open || task.work?.state === 'open') &&
      task.created >= since &&
      [task.id, task.title, task.agent, task.model].join('\n').toLowerCase().includes(text),
  );
  return {
    tasks: found
      .reverse()
      .slice(offset, offset + limit)
      .map(publicTask),
    total: found.length,
  };
}
