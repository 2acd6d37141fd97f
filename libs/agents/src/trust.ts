/** Spares a worktree its own trust dialog. Claude Code and Codex look up the main checkout themselves. */
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { readText } from '@muster/store/json';
import { canonical, isWithin } from '@muster/system/paths';
import type { Variables } from './installed.ts';
import type { Manifest } from './manifest.ts';

function geminiRules(env: Variables): [path: string, level: unknown][] {
  const folder = join(env.GEMINI_CLI_HOME || env.HOME || homedir(), '.gemini');
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(folder, 'trustedFolders.json');
  try {
    return Object.entries(JSON.parse(readText(file) ?? '{}'));
  } catch {
    // What cannot be read trusts nothing, and Gemini asks.
    return [];
  }
}

/** The rule with the longest path decides. Undefined means that Gemini would ask. */
function geminiTrusts(folder: string, env: Variables): boolean | undefined {
  const reach = (path: string, level: unknown): string =>
    canonical(level === 'TRUST_PARENT' ? dirname(resolve(path)) : resolve(path));
  const [rule] = geminiRules(env)
    .filter(([path, level]) => isWithin(canonical(folder), reach(path, level)))
    .sort(([a], [b]) => b.length - a.length);
  return rule && (rule[1] === 'TRUST_FOLDER' || rule[1] === 'TRUST_PARENT');
}

/** `twin` is the same folder in the main checkout. What the user has said of the worktree itself stands. */
export function trustArgs(
  { trust }: Manifest,
  { cwd, twin, env }: { cwd: string; twin?: string | null; env: Variables },
): string[] {
  const inherits = trust === 'gemini' && twin && geminiTrusts(cwd, env) === undefined;
  return inherits && geminiTrusts(twin, env) ? ['--skip-trust'] : [];
}
