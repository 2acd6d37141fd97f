/** What the board asks of Muster. */
import type { Bus } from '@muster/bus/client';
import type { Session } from '@muster/protocol/sessions';
import type { Outcome } from './outcome.ts';
import { runSessionErrand, type SessionErrand } from './sessions.ts';
import { runTaskErrand, type TaskErrand } from './tasks.ts';
import { runWorkspaceErrand, type WorkspaceErrand } from './workspaces.ts';

/** These take the terminal away from the board. */
export type Departure =
  { kind: 'quit' } | { kind: 'attach'; session: Session; watch?: boolean } | { kind: 'shell'; cwd: string };

/** Without `alerts`, all are marked as read. */
type FeedErrand = { kind: 'read-alerts'; alerts?: string[] };

export type Errand =
  | FeedErrand
  | SessionErrand
  | { kind: 'workspace'; errand: WorkspaceErrand }
  | { kind: 'task'; errand: TaskErrand };

export type Job = Departure | Errand;

export const isDeparture = (job: Job): job is Departure => ['quit', 'attach', 'shell'].includes(job.kind);

export async function runErrand(bus: Bus, job: Errand): Promise<Outcome> {
  if (job.kind === 'workspace') return runWorkspaceErrand(bus, job.errand);
  if (job.kind === 'task') return runTaskErrand(bus, job.errand);
  if (job.kind !== 'read-alerts') return runSessionErrand(bus, job);
  await bus.call('notify.read', { alerts: job.alerts }, { repeatable: true });
  return {};
}
