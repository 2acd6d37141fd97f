import type { Bus } from '@muster/bus/client';
import type { Request } from '@muster/protocol/catalog';
import type { Choice, Prompt } from '@muster/protocol/driving';
import type { Session } from '@muster/protocol/sessions';
import { killSession } from '../../kill-session.ts';
import { launchSession } from '../../launch-session.ts';
import { shortPath } from '../../output/session.ts';
import { resumeSession } from '../../resume-session.ts';
import { followPrompt } from '../../sending.ts';
import { callerEnv } from '../../workspaces/options.ts';
import { done, failure, type Outcome } from './outcome.ts';

export type SessionErrand =
  | { kind: 'find-agents' }
  | { kind: 'launch'; request: Omit<Request<'sessions.launch'>, 'caller'> }
  | { kind: 'rename' | 'prompt'; session: Session; text: string }
  | { kind: 'answer'; session: Session; choice: Choice }
  | { kind: 'kill' | 'dismiss' | 'seen' | 'continue' | 'resume'; session: Session };

/** A paused session is resumed within these calls. */
const SLOW = { timeoutMs: 60_000 };

/** Bound to the agent that the user saw. One that has ended is to be replaced. */
const targetOf = ({ id, occupant, pid }: Session): Request<'sessions.continue'> => ({
  session: id,
  occupant: pid === null ? undefined : occupant,
  env: callerEnv(),
});

async function sent(bus: Bus, taken: Prompt): Promise<Outcome> {
  const { name, state, reason } = await followPrompt(bus, taken, 'settled');
  return done(
    state === 'queued' ? `The prompt waits for ${name}, since ${reason}.` : `${name} has the prompt.`,
  );
}

export async function runSessionErrand(bus: Bus, job: SessionErrand): Promise<Outcome> {
  switch (job.kind) {
    case 'find-agents': {
      const { agents, problems } = await bus.call(
        'sessions.agents',
        { env: callerEnv() },
        { repeatable: true },
      );
      const trouble =
        problems.length > 0 && failure('agents.toml has a mistake. `muster agents` says where.');
      return { ...trouble, learned: { agents } };
    }
    case 'launch': {
      const { id, name, cwd } = await launchSession(bus, job.request);
      return done(`Started ${name} in ${shortPath(cwd)}`, id);
    }
    case 'rename': {
      const renamed = await bus.call('sessions.rename', { session: job.session.id, name: job.text });
      return { ...done(`${job.session.name} is now ${job.text}.`, renamed.id), changed: renamed };
    }
    case 'prompt':
      return sent(bus, await bus.call('sessions.send', { ...targetOf(job.session), text: job.text }, SLOW));
    case 'continue':
      return sent(bus, await bus.call('sessions.continue', targetOf(job.session), SLOW));
    case 'answer': {
      const { id, occupant, detail } = job.session;
      const request = { session: id, occupant, dialog: detail?.dialog, choice: job.choice };
      const { name, answer } = await bus.call('sessions.answer', request, SLOW);
      return done(`Answered ${name}: ${answer}`);
    }
    case 'resume': {
      const { name, note } = await resumeSession(bus, { session: job.session.id, picker: true });
      return done(note ?? `Resumed ${name}.`);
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
