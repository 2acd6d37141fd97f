/** What the board asks of Muster. */
import type { Bus } from '@muster/bus/client';
import type { Request } from '@muster/protocol/catalog';
import type { Session } from '@muster/protocol/sessions';
import { killSession } from '../kill-session.ts';
import { launchSession } from '../launch-session.ts';
import { shortPath } from '../output/session.ts';
import type { Outcome } from './update.ts';

/** These take the terminal away from the board. */
export type Departure =
  { kind: 'quit' } | { kind: 'attach'; session: Session; watch?: boolean } | { kind: 'shell'; cwd: string };

export type Errand =
  | { kind: 'find-agents' }
  | { kind: 'launch'; request: Omit<Request<'sessions.launch'>, 'caller'> }
  | { kind: 'rename'; session: Session; name: string }
  | { kind: 'kill' | 'dismiss' | 'seen'; session: Session };

export type Job = Departure | Errand;

export const isDeparture = (job: Job): job is Departure => ['quit', 'attach', 'shell'].includes(job.kind);

export const done = (text: string, select?: string): Outcome => ({ notice: { kind: 'done', text }, select });

export async function runErrand(bus: Bus, job: Errand): Promise<Outcome> {
  switch (job.kind) {
    case 'find-agents': {
      const env = process.env as Record<string, string>;
      const { agents, problems } = await bus.call('sessions.agents', { env }, { repeatable: true });
      const text = 'agents.toml has a mistake. `muster agents` says where.';
      return { learned: { agents }, notice: problems.length > 0 ? { kind: 'error', text } : undefined };
    }
    case 'launch': {
      const { id, name, cwd } = await launchSession(bus, job.request);
      return done(`Started ${name} in ${shortPath(cwd)}`, id);
    }
    case 'rename': {
      const renamed = await bus.call('sessions.rename', { session: job.session.id, name: job.name });
      return { ...done(`${job.session.name} is now ${job.name}.`, renamed.id), changed: renamed };
    }
    case 'kill':
      return done(`${(await killSession(bus, job.session.id)).name} has ended.`);
    case 'dismiss':
      return done(`Dismissed ${(await bus.call('sessions.dismiss', { session: job.session.id })).name}.`);
    case 'seen':
      await bus.call('status.seen', { id: job.session.id }, { repeatable: true });
      return {};
  }
}
