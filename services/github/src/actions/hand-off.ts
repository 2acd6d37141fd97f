import type { Bus } from '@muster/bus/client';
import type { Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import type { Workspace } from '@muster/protocol/workspaces';

/** An agent that is paused has to start first. */
const SEND_TIMEOUT_MS = 120_000;
const UNDER_WAY = new Set(['started', 'typing', 'queued']);

/** The named session, or the workspace's only agent. Among several it never guesses. */
export async function agentOf(bus: Bus, workspace: Workspace, named?: string): Promise<Session> {
  if (named) return bus.call('sessions.find', { session: named });
  const all = await bus.call('sessions.list', {});
  const agents = all.filter(
    ({ id, agent, state }) => workspace.sessions.includes(id) && agent && state !== 'exited',
  );
  const [only, ...others] = agents;
  if (only && others.length === 0) return only;
  const names = agents.map(({ name }) => name).join(', ');
  throw new MusterError(
    'refused',
    only
      ? `${workspace.name} has several agents: ${names}. Choose one with --session.`
      : `No agent runs in ${workspace.name}. Start or resume one there first.`,
  );
}

export async function handOff(
  bus: Bus,
  agent: Session,
  text: string,
): Promise<Omit<Output<'github.fix'>, 'count'>> {
  const request = { session: agent.id, text, occupant: agent.occupant ?? undefined };
  const { state, reason } = await bus.call('sessions.send', request, { timeoutMs: SEND_TIMEOUT_MS });
  if (!UNDER_WAY.has(state))
    throw new MusterError('failed', `${agent.name} did not get it: ${reason ?? state}. Try again.`);
  return { session: agent.name, outcome: state === 'started' ? 'started' : 'queued' };
}
