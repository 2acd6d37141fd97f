import type { Agent } from '@muster/protocol/agents';
import { Bot } from 'lucide-react';
import { bus } from '../client/bus.ts';
import { launch, PATIENT } from '../state/actions.ts';
import type { Commands } from './command.ts';

let installed: Agent[] = [];

/** Asked each time that the palette opens, so an agent that was just installed is offered. */
export async function refreshAgents(): Promise<void> {
  const { agents } = await bus.call('sessions.agents', {}, { ...PATIENT, repeatable: true });
  installed = agents.filter(({ path }) => path !== null);
}

export const agentCommands: Commands = ({ place }) =>
  installed.map(({ id, label }) => ({
    title: `Start ${label} ${place ? 'here' : 'in a scratch folder'}`,
    icon: Bot,
    run: () => launch({ kind: 'agent', agent: id, args: [] }, place?.cwd),
  }));
