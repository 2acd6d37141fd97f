import { basename, join } from 'node:path';
import type { LaunchPlan } from '@muster/agents/launch';
import type { Env } from './environment.ts';

/** Has a plain bash, zsh or fish also read Muster's script in `folder`, which reports long commands. */
export function withShellIntegration(command: string[], folder: string, env: Env): LaunchPlan {
  const [shell = '', ...args] = command;
  const name = args.length === 0 && basename(shell);
  if (name === 'bash') return { command: [shell, '--rcfile', join(folder, 'bashrc')], env: {} };
  if (name === 'zsh')
    return { command, env: { ZDOTDIR: join(folder, 'zsh'), MUSTER_ZDOTDIR: env.ZDOTDIR ?? '' } };
  if (name !== 'fish') return { command, env: {} };
  const script = join(folder, 'init.fish').replace(/[\\']/g, '\\$&');
  return { command: [shell, '--init-command', `source '${script}'`], env: {} };
}
