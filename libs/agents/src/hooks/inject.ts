/** Gives an agent Muster's hooks for one launch. None of the user's files is written, and their hooks still run. */
import { join } from 'node:path';
import type { Variables } from '../installed.ts';
import type { Manifest } from '../manifest.ts';
import { codexHookFlags } from './codex.ts';
import { opencodeVariables } from './opencode.ts';
import { statusLineFor } from './status-line.ts';

export interface HookContext {
  /** The program and the manifest's arguments. */
  start: readonly string[];
  /** The user's own arguments. */
  args: readonly string[];
  cwd: string;
  env: Variables;
  hooksDir: string;
  cacheDir: string;
}

interface Injection {
  args: string[];
  env: Record<string, string>;
}

export async function injectHooks({ id, hooks }: Manifest, context: HookContext): Promise<Injection> {
  // Hook commands find the script through a variable, so no path is ever quoted into one.
  const env = { MUSTER_HOOKS: context.hooksDir, MUSTER_HOOK_AS: `${hooks}:${id}` };
  switch (hooks) {
    case 'claude': {
      const line = statusLineFor([...context.start, ...context.args], context.cwd, context.env);
      // A plugin, not --settings: the user's own --settings would replace ours, and a release that does
      // not know one of the events would open a dialog about it.
      return {
        args: ['--plugin-dir', join(context.hooksDir, 'claude'), ...line.args],
        env: { ...env, ...line.env },
      };
    }
    case 'codex':
      return { args: await codexHookFlags(context), env };
    case 'opencode':
      return { args: [], env: { ...env, ...opencodeVariables(context.hooksDir, context.env) } };
    case 'gemini':
      // It has no hooks for one launch. The optional extension brings them.
      return { args: [], env };
    case 'none':
      return { args: [], env: {} };
  }
}
