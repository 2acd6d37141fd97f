import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Context } from '@muster/bus/context';
import type { Input } from '@muster/protocol/catalog';
import { newId } from '@muster/protocol/ids';
import type { Session } from '@muster/protocol/sessions';
import type { Driver } from './driving/driver.ts';
import { loginEnvironment } from '@muster/system/login';
import { forget, scratchFolder } from './ending.ts';
import { inheritable } from './environment.ts';
import { chooseFolder } from './folder.ts';
import { assertFree, freeName } from './names.ts';
import { planProgram } from './plan.ts';
import type { SessionRecord } from './record.ts';
import type { Roster } from './roster.ts';
import { listed, start, track } from './start.ts';
import { surroundingsOf } from './workspace.ts';

export async function launch(
  context: Context,
  roster: Roster,
  driver: Driver,
  request: Input<'sessions.launch'>,
): Promise<Session> {
  const { home } = context;
  const id = request.id ?? newId();
  const inherited = inheritable(request.caller?.env ?? (await loginEnvironment()));
  const chosen = chooseFolder(request, request.env.HOME ?? inherited.HOME ?? homedir());
  const cwd = chosen ?? home.root;
  const { env: provided, ...opening } = await surroundingsOf(context, cwd);
  const env = { ...inherited, ...provided, ...request.env };
  const plan = await planProgram(context, request.program, cwd, env, opening);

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
    ...plan.talk,
  };
  await roster.save(record);

  try {
    if (!chosen) mkdirSync(record.cwd, { recursive: true });
    if (plan.typePrompt) await driver.typeFirst(record, plan.typePrompt);
    await start(context, record, plan, { env, hooks: await track(context, record) });
  } catch (error) {
    // Only the reply may have been lost. If the terminal shows up later still, it is recovered.
    if (!roster.terminal(id)) {
      await forget(context, roster, id);
      throw error;
    }
  }

  return listed(roster, record);
}
