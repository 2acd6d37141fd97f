import { existsSync } from 'node:fs';
import { copyFile, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { Output } from '@muster/protocol/catalog';
import type { FileDiff } from '@muster/protocol/git';
import type { Repository } from './repository.ts';
import { attempt, entries, git } from './run.ts';
import { type Scratch, withScratch } from './scratch.ts';
import type { Status } from './status.ts';

/** Nobody reads more, and the list of files is whole regardless. */
const MAX_PATCH = 8 << 20;

const KINDS: Record<string, FileDiff['kind']> = { A: 'added', D: 'deleted', R: 'renamed', U: 'conflicted' };

/** No program of the user's runs, and none of their settings changes the form. */
const DIFF = ['-c', 'core.quotePath=false', 'diff', '--no-ext-diff', '--no-textconv', '--no-color', '-M'];
const PATCH = ['--patch', '--src-prefix=a/', '--dst-prefix=b/', '--submodule=short'];

/** Reads `--raw --numstat -z`, which lists each file's kind and then each file's counts. */
function parseDiff(output: string): FileDiff[] {
  const files = new Map<string, FileDiff>();
  const rest = entries(output).values();
  const next = (): string => String(rest.next().value);
  for (const entry of rest) {
    if (entry.startsWith(':')) {
      const kind = KINDS[entry.split(' ')[4]?.[0] ?? ''] ?? 'modified';
      const from = kind === 'renamed' ? next() : null;
      const path = next();
      files.set(path, { path, from, kind, added: 0, removed: 0, binary: false });
    } else {
      const [, added, removed, path] = /^(\S+)\t(\S+)\t(.*)$/s.exec(entry) ?? [];
      const file = files.get(path || (next() && next()));
      const counts = { added: Number(added) || 0, removed: Number(removed) || 0, binary: added === '-' };
      if (file) Object.assign(file, counts);
    }
  }
  return [...files.values()];
}

/** A copy of the index in which untracked files are announced, so that a diff shows them. */
async function fillIndex({ root, gitDir }: Repository, status: Status, add: Scratch): Promise<void> {
  const index = join(gitDir, 'index');
  if (existsSync(index)) {
    // Git distrusts entries as new as the index itself, so the copy must be no newer.
    const { atime, mtime } = await stat(index);
    await copyFile(index, add.GIT_INDEX_FILE);
    await utimes(add.GIT_INDEX_FILE, atime, mtime);
  }
  if (status.files.some(({ kind }) => kind === 'untracked')) {
    // It reports a nested repository with no commit as an error, and adds the rest.
    await attempt(root, ['add', '--intent-to-add', '--ignore-errors', '--ignore-removal', '.'], { add });
  }
}

/** From a commit, or from nothing, to the working tree. */
export function readDiff(
  repository: Repository,
  status: Status,
  from: string | null,
  withPatch: boolean,
): Promise<Output<'git.diff'>> {
  const { root } = repository;
  return withScratch(repository, async (add) => {
    const start = from ?? (await git(root, ['mktree'], { add, input: '' })).trim();
    // With nothing uncommitted, two commits say it all, and no file needs a look.
    const end = status.files.length === 0 && status.head ? [status.head] : [];
    if (end.length === 0) await fillIndex(repository, status, add);
    const range = [start, ...end, '--'];
    const files = parseDiff(await git(root, [...DIFF, '--raw', '--numstat', '-z', ...range], { add }));
    if (!withPatch) return { from, files, patch: null, truncated: false };
    const { stdout, cut } = await attempt(root, [...DIFF, ...PATCH, ...range], { add, maxLength: MAX_PATCH });
    return { from, files, patch: stdout, truncated: cut };
  });
}
