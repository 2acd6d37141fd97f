import { compact } from '@muster/face/usage';
import { age } from '@muster/face/wording';
import { countedTokens } from '@muster/protocol/task-states';
import type { Task, TaskState } from '@muster/protocol/tasks';
import type { ReactNode } from 'react';
import { bus } from '../../client/bus.ts';
import { PATIENT } from '../../state/actions.ts';
import { confirm } from '../../ui/dialog.tsx';
import { Age, Badge, type Tone } from '../../ui/parts.tsx';

export const TONES: Record<TaskState, Tone> = {
  queued: 'muted',
  running: 'working',
  done: 'good',
  failed: 'bad',
  timeout: 'bad',
  'over-budget': 'attention',
  cancelled: 'muted',
};

export function TaskBadge({ task: { state, progress } }: { task: Task }): ReactNode {
  return progress.quiet ? (
    <Badge tone="attention">{state}, quiet</Badge>
  ) : (
    <Badge tone={TONES[state]}>{state}</Badge>
  );
}

export const titleOf = ({ title, id }: Task): string => title || `Task ${id}`;

export const tokensIn = ({ tokens }: Task): string =>
  countedTokens(tokens) > 0 ? compact(countedTokens(tokens)) : '';

/** How long it took, or has run so far. */
export function Took({ task: { started, ended } }: { task: Task }): ReactNode {
  return started && (ended ? age(started, Date.parse(ended)) : <Age since={started} />);
}

export async function cancel(task: Task): Promise<void> {
  if (await confirm({ title: 'Stop this task?', text: 'Its work so far is kept.', action: 'Stop it' }))
    await bus.call('tasks.cancel', { task: task.id }, PATIENT);
}
