import { basename, join } from 'node:path';
import { type LaunchPlan, planLaunch } from '@muster/agents/launch';
import { findAgent, loadRegistry } from '@muster/agents/registry';
import type { Context } from '@muster/bus/context';
import { MusterError } from '@muster/protocol/errors';
import type { Program } from '@muster/protocol/sessions';
import { which } from '@muster/system/files';
import { shellOf } from '@muster/system/login';
import type { Env } from './environment.ts';

export interface Plan extends LaunchPlan {
  /** The program as it is stored: with the agent's exact id, and no prompt. */
  program: Program;
  label: string;
}

/** What to run for a program. All that can be wrong with it is found here, before anything is created. */
export async function planProgram(context: Context, program: Program, cwd: string, env: Env): Promise<Plan> {
  const { home, build, settings } = context;
  if (program.kind === 'agent') {
    const manifest = findAgent(loadRegistry(home.agents), program.agent);
    const folders = { hooksDir: join(build.folder, 'hooks'), cacheDir: home.data('sessions', 'cache') };
    const plan = await planLaunch(manifest, { ...program, ...folders, cwd, env });
    return { ...plan, program: { ...program, agent: manifest.id, prompt: undefined }, label: manifest.id };
  }

  const command =
    program.kind === 'command' ? program.command : [settings()['sessions.shell'] || shellOf(env)];
  const [name = ''] = command;
  if (!which(name, env.PATH, cwd)) {
    const quoted = /\s/.test(name) ? ' For a whole command line, use `muster run -- sh -c "…"`.' : '';
    throw new MusterError(
      'not-found',
      `"${name}" is not a program on PATH.${quoted || ' Check the name, or give its path.'}`,
    );
  }
  return { command, env: {}, program, label: basename(name) };
}
