import { modeUnder, type Parent } from '@muster/agents/modes';
import { didYouMean, MusterError } from '@muster/protocol/errors';
import type { Program, Session } from '@muster/protocol/sessions';
import type { AgentChoice, Caller } from '@muster/protocol/workspaces';
import { firstFree } from './naming.ts';
import type { WorkspaceRecord } from './records.ts';
import type { Scope } from './registry.ts';

export type AgentProgram = Extract<Program, { kind: 'agent' }>;

/** An agent may be asked about its hooks before it starts, and a login shell about its variables. */
const LAUNCH = { timeoutMs: 40_000 };

/** Finds what is wrong with a choice of agent before a worktree is made for it. */
export async function chooseAgent(
  { bus, settings }: Scope,
  choice: AgentChoice,
  { env }: Caller,
  parent?: Parent,
): Promise<AgentProgram> {
  const { agents } = await bus.call('sessions.agents', { env }, { ...LAUNCH, repeatable: true });
  const wanted = (choice.agent ?? settings()['workspaces.agent']).toLowerCase();
  const agent = agents.find(({ id, path }) => (wanted === 'auto' ? path : id === wanted));
  if (!agent && wanted === 'auto')
    throw new MusterError(
      'not-found',
      'No agent is installed. `muster agents` lists them; --no-agent does without.',
    );
  if (!agent) {
    const hint = didYouMean(
      wanted,
      agents.map(({ id }) => id),
    );
    throw new MusterError(
      'not-found',
      `There is no agent "${wanted}".${hint || ' `muster agents` lists them.'}`,
    );
  }
  if (!agent.path) {
    const how = agent.install ? ` (${agent.install})` : '';
    throw new MusterError(
      'not-found',
      `${agent.label} is not installed. Install it${how}, or choose another agent.`,
    );
  }
  const modes = agent.modes.map(({ name }) => name);
  if (choice.mode && !modes.includes(choice.mode.toLowerCase()))
    throw new MusterError(
      'usage',
      `${agent.label} has no mode "${choice.mode}". ${modes.length > 0 ? `Its modes are ${modes.join(', ')}.` : 'Add one in agents.toml.'}`,
    );
  const mode = parent ? modeUnder(parent, { ...agent, modes }, choice.mode) : choice.mode;
  return { kind: 'agent', ...choice, mode, agent: agent.id };
}

export interface Start {
  program: Program;
  name: string;
  id?: string;
  cwd?: string;
}

export function launchIn(
  { bus, registry }: Scope,
  record: WorkspaceRecord,
  start: Start,
  caller: Caller,
): Promise<Session> {
  const { env, size } = caller;
  const { program, id, cwd = record.cwd } = start;
  const name = firstFree(start.name.slice(0, 64).trim(), registry.allSessions());
  return bus.call('sessions.launch', { program, id, name, cwd, size, caller: env && { cwd, env } }, LAUNCH);
}
