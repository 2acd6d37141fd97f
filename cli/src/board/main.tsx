/** The board: `muster` alone. */
import { homedir } from 'node:os';
import type { Bus } from '@muster/bus/client';
import { settingsOrDefaults } from '@muster/config/settings';
import { ifPresent } from '@muster/system/files';
import { attach } from '../attach/attach.ts';
import type { BoardModule } from '../command.ts';
import { launchSession } from '../launch-session.ts';
import type { Departure } from './jobs/jobs.ts';
import { done, failure, type Outcome } from './jobs/outcome.ts';
import { newBoard } from './model.ts';
import { Runtime } from './runtime.ts';

/** Attaches, and says where the user was when they came back. */
async function visit(bus: Bus, departure: Exclude<Departure, { kind: 'quit' }>): Promise<Outcome> {
  const outcome =
    departure.kind === 'attach'
      ? await attach(bus, departure.session, { watch: departure.watch })
      : await attach(bus, await launchSession(bus, { program: { kind: 'shell' }, cwd: departure.cwd }));
  const { id, name } = outcome.session;
  if (outcome.kind !== 'exited') return { select: id };
  return outcome.exitCode
    ? { ...failure(`${name} exited with code ${outcome.exitCode}.`), select: id }
    : done(`${name} has ended.`, id);
}

export const runBoard: BoardModule['runBoard'] = async ({ home, bus }, { selected, banner }) => {
  const problems: string[] = [];
  const settings = settingsOrDefaults(home, (problem) => problems.push(problem));
  const [prefix, workspaceAgent] = [settings['attach.prefix'], settings['workspaces.agent']];
  const cwd = ifPresent(() => process.cwd()) ?? homedir();
  const board = newBoard({
    size: { cols: 80, rows: 24 },
    palette: { coloured: false },
    now: Date.now(),
    place: { cwd, prefix, workspaceAgent, banner, ownSession: process.env.MUSTER_SESSION },
    awaited: selected,
  });
  const runtime = new Runtime(bus, { ...board, connected: bus.connected, ...problems.map(failure)[0] });
  try {
    for (let departure; (departure = await runtime.show()).kind !== 'quit';)
      runtime.send({ type: 'finished', outcome: await visit(bus, departure).catch(failure) });
  } finally {
    runtime.stop();
  }
};
