import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import type { Checkout } from '@muster/protocol/git';
import { ifPresent } from '@muster/system/files';
import { canonical } from '@muster/system/paths';
import { entries, git } from './run.ts';

export interface Repository extends Checkout {
  /** This checkout's own HEAD and index. */
  gitDir: string;
  /** What all worktrees share. */
  commonDir: string;
}

export interface Worktree {
  root: string;
  branch: string | null;
  locked: string | null;
}

const pointer = (file: string): string | undefined =>
  ifPresent(() => readFileSync(file, 'utf8').replace(/^gitdir: |\r?\n$/g, ''));

function repositoryAt(root: string): Repository | undefined {
  const dotGit = join(root, '.git');
  const found = ifPresent(() => statSync(dotGit));
  if (!found) return undefined;
  const gitDir = canonical(found.isFile() ? resolve(root, pointer(dotGit) ?? '') : dotGit);
  if (!existsSync(join(gitDir, 'HEAD'))) return undefined;
  const commonDir = resolve(gitDir, pointer(join(gitDir, 'commondir')) ?? '');
  // Worktrees of a bare repository have no main checkout, so the repository itself stands in for one.
  const shared = basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
  return { root, main: gitDir === commonDir ? root : shared, gitDir, commonDir };
}

/** Reads git's pointers itself, so that an answer from the cache costs no process. */
export function locate(path: string): Repository | undefined {
  if (!existsSync(path)) return undefined;
  const start = canonical(path);
  if (
    ['HEAD', 'objects', 'worktrees'].every((name) => existsSync(join(start, name))) &&
    basename(start) !== '.git'
  )
    return { root: start, main: start, gitDir: start, commonDir: start };
  for (let folder = start; ; folder = dirname(folder)) {
    const repository = repositoryAt(folder);
    if (repository || folder === '/') return repository;
  }
}

export function mustLocate(path: string): Repository {
  const repository = locate(path);
  if (repository) return repository;
  const fault = existsSync(path)
    ? 'is not in a git repository. Go to a checkout, or run `git init` there.'
    : 'does not exist. If it was a workspace, `muster workspace remove` forgets it.';
  throw new MusterError('not-found', `${path} ${fault}`);
}

/** Every checkout of a repository, the main one first. */
export async function listWorktrees({ root }: Repository): Promise<Worktree[]> {
  const worktrees: Worktree[] = [];
  for (const entry of entries(await git(root, ['worktree', 'list', '--porcelain', '-z']))) {
    const [, key, value = ''] = /^(\w+) ?(.*)$/s.exec(entry) ?? [];
    if (key === 'worktree') worktrees.push({ root: canonical(value), branch: null, locked: null });
    const current = worktrees.at(-1);
    if (current && key === 'branch') current.branch = value.replace('refs/heads/', '');
    if (current && key === 'locked') current.locked = value;
  }
  return worktrees;
}
