import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Context } from '@muster/bus/context';
import { holdBuild } from '@muster/config/builds';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import type { Session } from '@muster/protocol/sessions';
import type { Driver } from './driving/driver.ts';
import { loginEnvironment } from '@muster/system/login';
import { forget, scratchFolder } from './ending.ts';
import { type Env, inheritable } from './environment.ts';
import { chooseFolder } from './folder.ts';
import { assertFree, freeName } from './names.ts';
import { type Plan, planProgram } from './plan.ts';
import type { SessionRecord } from './record.ts';
import type { Roster } from './roster.ts';

const LISTED_TIMEOUT_MS = 10_000;

/** Starts the program of a saved record. Status hears of it first, so that it misses nothing. */
async function start(context: Context, record: SessionRecord, plan: Plan, inherited: Env): Promise<void> {
  const { bus, home, build } = context;
  const { id, name, program, cwd, size } = record;
  const agent = program.kind === 'agent' ? program.agent : null;
  const hooks = await bus.call('status.track', { id, name, agent }, { repeatable: true });
  const env = { ...inherited, ...plan.env, ...hooks.env, PWD: cwd, MUSTER_HOME: home.root };
  const terminal = await bus.call('pty.spawn', { id, command: plan.command, cwd, env, size });
  // Its hooks are in this build, and its keeper starts a host from the other.
  for (const used of new Set([build.id, terminal.hostBuild])) holdBuild(home, used, terminal.pid);
  context.emit('session.started', { session: id, name, agent, cwd });
}

export async function launch(
  context: Context,
  roster: Roster,
  driver: Driver,
  request: Input<'sessions.launch'>,
): Promise<Session> {
  const { home } = context;
  const id = request.id ?? newId();
  const env = { ...inheritable(request.caller?.env ?? (await loginEnvironment())), ...request.env };
  const chosen = chooseFolder(request, env.HOME ?? homedir());
  const plan = await planProgram(context, request.program, chosen ?? home.root, env);

  // No waiting from here to the save, or two launches could take one name.
  for (const given of [request.id, request.name]) if (given) assertFree(given, roster.names());
  const record: SessionRecord = {
    id,
    name: request.name ?? freeName(plan.label, roster.names()),
    program: plan.program,
    label: plan.label,
    cwd: chosen ?? scratchFolder(home, id),
    env: request.env,
    size: request.size,
    created: new Date().toISOString(),
  };
  await roster.save(record);

  try {
    if (!chosen) mkdirSync(record.cwd, { recursive: true });
    if (plan.typePrompt) await driver.typeFirst(record, plan.typePrompt);
    await start(context, record, plan, env);
  } catch (error) {
    // Only the reply may have been lost. If the terminal shows up later still, it is recovered.
    if (!roster.terminal(id)) {
      await forget(context, roster, id);
      throw error;
    }
  }

  const session = await roster.when(id, () => true, LISTED_TIMEOUT_MS);
  if (session) return session;
  throw new MusterError(
    'timeout',
    `${record.name} was started, but is not listed yet. \`muster doctor\` says why.`,
  );
}
