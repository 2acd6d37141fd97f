/** What the board shows when there are no sessions. */
import type { Agent } from '@muster/protocol/agents';
import type { Size } from '@muster/protocol/terminal';
import type { Board } from '../model.ts';
import { fit, type Line, span, wrap } from '../text.ts';

const WIDEST = 66;

const way = (how: string, does: string): Line => [...fit([span(how, 'bold')], 23), span(does, 'dim')];

function found(agents: readonly Agent[], width: number): Line[] {
  const installed = agents.filter(({ path }) => path !== null);
  if (installed.length > 0) return wrap(`Found ${installed.map(({ label }) => label).join(', ')}.`, width);
  const installs = agents.flatMap(({ verified, install }) => (verified && install ? [install] : []));
  return [
    ...wrap('No agent was found on PATH. To install one:', width),
    ...installs.map((command) => [span(`  ${command}`, 'dim')]),
  ];
}

export function welcome({ sessions, agents }: Board, room: Size): Line[] {
  if (!sessions) return [[span('Connecting…', 'dim')]];
  const width = Math.min(room.cols, WIDEST);
  const first = agents?.find(({ path }) => path !== null);
  const lines = [
    fit([span('No sessions yet', 'bold')], width),
    [],
    ...(agents ? found(agents, width) : [[span('Looking for agents…', 'dim')]]),
    [],
    way('s', first ? 'Start an agent from here' : 'Start a shell or a command'),
    way('N', 'The same in a worktree of its own'),
    way(`muster run ${first?.id ?? '-- CMD'}`, 'Start one from a shell'),
    way('muster demo', 'Look around, with no agent'),
    [],
    ...wrap('Sessions keep running when you close this terminal.', width, 'dim'),
  ];
  return lines.length <= room.rows ? lines : lines.filter(({ length }) => length > 0);
}
