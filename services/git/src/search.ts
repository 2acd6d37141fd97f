/** Finds files by name and by content. It reads no index, so it also serves a folder outside git. */
import { MusterError } from '@muster/protocol/errors';
import type { FoundInFiles } from '@muster/protocol/files';
import { excerpt } from '@muster/protocol/text';
import { attempt, entries } from './run.ts';

const MAX_PATHS = 50;
const MAX_MATCHES = 300;
/** Git is stopped at either, and what it has found so far is the answer. */
const LIMITS = { maxLength: 4 << 20, timeoutMs: 20_000 };
const GREP = [
  'grep',
  '--no-index',
  '--exclude-standard',
  '--no-color',
  '--no-column',
  '--no-full-name',
  '-z',
];

async function grep(folder: string, args: string[]): Promise<{ stdout: string; cut: boolean }> {
  // Without a locale, git knows the other case only of ASCII letters.
  const outcome = await attempt(folder, [...GREP, ...args], { ...LIMITS, add: { LC_ALL: 'C.UTF-8' } });
  if (outcome.ok || outcome.stdout || outcome.exitCode === 1) return outcome;
  throw new MusterError('failed', `The search of ${folder} failed: ${outcome.complaint}.`);
}

export async function search(folder: string, text: string): Promise<FoundInFiles> {
  const words = text.replace(/[*?[\\]/g, '\\$&').split(/\s+/);
  const [named, holding] = await Promise.all([
    // No line matches this, so every file that the pathspec lets through is listed.
    grep(folder, ['--files-without-match', '-E', '-e', 'x^', '--', `:(icase)*${words.join('*')}*`]),
    grep(folder, ['-I', '--line-number', '--ignore-case', '--fixed-strings', '-e', text]),
  ]);
  const paths = entries(named.stdout).sort((a, b) => a.length - b.length);
  const matches: FoundInFiles['matches'] = [];
  for (const [, path = '', line, whole = ''] of holding.stdout.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/gy))
    if (matches.push({ path, line: Number(line), text: excerpt(whole.trim(), text) }) > MAX_MATCHES) break;
  return {
    paths: paths.slice(0, MAX_PATHS),
    matches: matches.slice(0, MAX_MATCHES),
    truncated: holding.cut || paths.length > MAX_PATHS || matches.length > MAX_MATCHES,
  };
}
