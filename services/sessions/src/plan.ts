import { basename, join, resolve } from 'node:path';
import { type LaunchPlan, type LaunchRequest, planLaunch } from '@muster/agents/launch';
import type { Manifest } from '@muster/agents/manifest';
import { sessionServer } from '@muster/agents/mcp';
import { modeInEffect } from '@muster/agents/modes';
import { withoutOnce } from '@muster/agents/once';
import { findAgent, loadRegistry } from '@muster/agents/registry';
import { FORMATS } from '@muster/agents/transcripts/formats';
import type { Context } from '@muster/bus/context';
import { MusterError } from '@muster/protocol/errors';
import type { Program } from '@muster/protocol/sessions';
import { which } from '@muster/system/files';
import { shellOf } from '@muster/system/login';
import { copiesFolder } from './conversation/files.ts';
import type { Env } from './environment.ts';
import type { SessionRecord } from './record.ts';
import { withShellIntegration } from './shell-integration.ts';

export interface Plan extends LaunchPlan {
  /** The program as it is stored: with the agent's exact id, and none of what is meant for one start only. */
  program: Program;
  label: string;
  /** What a resume will need. */
  talk: Pick<
    SessionRecord,
    'mode' | 'remembered' | 'transcripts' | 'conversation' | 'launchedIn' | 'prompted'
  >;
}

type AgentProgram = Extract<Program, { kind: 'agent' }>;
type Opening = Pick<LaunchRequest, 'resume' | 'picker' | 'brief' | 'twin'>;

export function manifestOf({ home }: Context, { agent }: AgentProgram): Manifest {
  return findAgent(loadRegistry(home.agents), agent);
}

async function planAgent(
  context: Context,
  program: AgentProgram,
  cwd: string,
  env: Env,
  opening: Opening,
): Promise<Plan> {
  const { home, build } = context;
  const manifest = manifestOf(context, program);
  const folders = { hooksDir: join(build.folder, 'hooks'), cacheDir: home.data('sessions', 'cache') };
  const mcp = context.settings()['mcp.inject'] ? sessionServer(build.folder) : undefined;
  const plan = await planLaunch(manifest, { ...program, ...folders, ...opening, mcp, cwd, env });
  const own = { ...plan.env, MUSTER_TRANSCRIPTS: copiesFolder(home) };
  const { transcript: format, remember, once } = manifest;
  const args = withoutOnce(program.args, once);
  const talk = {
    mode: modeInEffect(manifest, program),
    remembered: Object.fromEntries(Object.entries(env).filter(([name]) => remember.includes(name))),
    transcripts: format && { format, folder: resolve(cwd, FORMATS[format].folder({ ...env, ...own })) },
    conversation: plan.conversation ? { id: plan.conversation, transcript: null } : undefined,
    launchedIn: plan.conversation,
    prompted: Boolean(opening.resume ?? opening.picker) || args.length < program.args.length,
  };
  const stored = { ...program, agent: manifest.id, prompt: undefined, args };
  return { ...plan, env: own, program: stored, label: manifest.id, talk };
}

function whyNoProgram(name: string, cwd: string): string {
  const isPath = name.includes('/');
  const cause = isPath
    ? `${resolve(cwd, name)} is not an executable file.`
    : `"${name}" is not a program on PATH.`;
  if (/[\s=]/.test(name)) return `${cause} For a whole command line, use \`muster run -- sh -c "…"\`.`;
  return `${cause} ${isPath ? 'Check the path, or use `chmod +x`.' : 'Check the name, or give its path.'}`;
}

/** What to run for a program. All that can be wrong with it is found here, before anything is created. */
export async function planProgram(
  context: Context,
  program: Program,
  cwd: string,
  env: Env,
  opening: Opening = {},
): Promise<Plan> {
  if (program.kind === 'agent') return planAgent(context, program, cwd, env, opening);

  const settings = context.settings();
  const command = program.kind === 'command' ? program.command : [settings['sessions.shell'] || shellOf(env)];
  const [name = ''] = command;
  if (!which(name, env.PATH, cwd)) throw new MusterError('not-found', whyNoProgram(name, cwd));
  const scripts = join(context.build.folder, 'hooks', 'shell');
  const plan = settings['notify.shell-integration']
    ? withShellIntegration(command, scripts, env)
    : { command, env: {} };
  return { ...plan, program, label: basename(name), talk: {} };
}
