import type { Context } from '@muster/bus/context';
import { holdBuild } from '@muster/config/builds';
import type { Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { statusLineFile } from './conversation/files.ts';
import type { Env } from './environment.ts';
import type { Plan } from './plan.ts';
import type { SessionRecord } from './record.ts';
import type { Roster } from './roster.ts';

const LISTED_TIMEOUT_MS = 10_000;

const agentOf = ({ program }: SessionRecord): string | null =>
  program.kind === 'agent' ? program.agent : null;

/** Status hears of a program before it starts, so that it misses nothing. */
export function track({ bus }: Context, record: SessionRecord): Promise<Output<'status.track'>> {
  return bus.call(
    'status.track',
    { id: record.id, name: record.name, agent: agentOf(record) },
    { repeatable: true },
  );
}

/** Starts the program of a saved record, and gives its pid. */
export async function start(
  context: Context,
  record: SessionRecord,
  plan: Plan,
  { env: inherited, hooks, again = false }: { env: Env; hooks: Output<'status.track'>; again?: boolean },
): Promise<number> {
  const { bus, home, build } = context;
  const { id, name, cwd, size } = record;
  const own = { PWD: cwd, MUSTER_HOME: home.root, MUSTER_STATUS_LINE: statusLineFile(home, id) };
  const env = { ...inherited, ...plan.env, ...hooks.env, ...own };
  const terminal = await bus.call('pty.spawn', { id, command: plan.command, cwd, env, size, again });
  // Its hooks are in this build, and its keeper starts a host from the other.
  for (const used of new Set([build.id, terminal.hostBuild])) holdBuild(home, used, terminal.pid);
  context.emit(again ? 'session.resumed' : 'session.started', {
    session: id,
    name,
    agent: agentOf(record),
    cwd,
  });
  return terminal.pid;
}

/** A session that was just started, once the roster shows it. */
export async function listed(
  roster: Roster,
  { id, name }: SessionRecord,
  test: (session: Session) => boolean = () => true,
): Promise<Session> {
  const session = await roster.when(id, test, LISTED_TIMEOUT_MS);
  if (session) return session;
  throw new MusterError('timeout', `${name} was started, but is not listed yet. \`muster doctor\` says why.`);
}
