/** Finds all that would go with a worktree. It trusts no cache, Muster's or git's. */
import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Holdings } from '@muster/protocol/git';
import { ifPresent, namesIn } from '@muster/system/files';
import { isWithin } from '@muster/system/paths';
import { livingBase, readRefs } from './refs.ts';
import { listWorktrees, type Repository } from './repository.ts';
import { ask, attempt, entries, git, lines } from './run.ts';
import { withScratch } from './scratch.ts';
import { readStatus } from './status.ts';

export const NO_SHORTCUTS = ['-c', 'core.fsmonitor=false', '-c', 'core.untrackedCache=false'];

/** Folders that are deleted when git ignores them. All else that it ignores goes to the trash. */
const BUILD_OUTPUT = new Set([
  'node_modules',
  'dist',
  'build',
  'target',
  'coverage',
  '.next',
  '.nuxt',
  '.svelte-kit',
  '.turbo',
  '.parcel-cache',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.tox',
  '.venv',
  '.gradle',
  '.build',
  'DerivedData',
  '_build',
  '.zig-cache',
  'zig-out',
  '.dart_tool',
]);

/** The file or folder that git keeps while each is under way. */
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

/** A name that is not UTF-8 cannot be looked up, so it counts as there. */
const present = (path: string): boolean =>
  path.includes('\uFFFD') || Boolean(ifPresent(() => lstatSync(path)));

interface Tracked {
  tag: string;
  /** The mode, the blob, the stage and the path, as git lists and takes them. */
  entry: string;
  path: string;
}

async function listTracked(root: string): Promise<Tracked[]> {
  return entries(await git(root, ['ls-files', '-z', '-v', '--stage'])).map((line) => ({
    tag: line.slice(0, 1),
    entry: line.slice(2),
    path: line.slice(line.indexOf('\t') + 1),
  }));
}

/** Compares flagged files through a new index, which has neither the flags nor any file times to trust. */
async function hiddenEdits(repository: Repository, tracked: Tracked[]): Promise<string[]> {
  const { root } = repository;
  // A skipped file that is absent is only outside a sparse checkout.
  const flagged = tracked.filter(
    ({ tag, path }) => tag === 'h' || (/s/i.test(tag) && present(join(root, path))),
  );
  if (flagged.length === 0) return [];
  return withScratch(repository, async (add) => {
    const input = flagged.map(({ entry }) => `${entry}\0`).join('');
    const settings = [...NO_SHORTCUTS, '-c', 'core.ignoreStat=false', '-c', 'core.sparseCheckout=false'];
    await git(root, [...settings, 'update-index', '-z', '--index-info'], { add, input });
    await git(root, [...settings, 'update-index', '-q', '--refresh'], { add });
    return entries(await git(root, [...settings, 'diff-files', '--name-only', '-z'], { add }));
  });
}

/** Git's status says nothing of what is in a submodule's folder, or of a repository made among tracked files. */
function unseenFolders(root: string, tracked: Tracked[]): string[] {
  const folders = new Set<string>();
  for (const { path } of tracked)
    for (let folder = dirname(path); folder !== '.' && !folders.has(folder); folder = dirname(folder))
      folders.add(folder);
  const submodules = tracked.filter(({ entry }) => entry.startsWith('160000')).map(({ path }) => path);
  return [
    ...submodules.filter((path) => namesIn(join(root, path)).length > 0),
    ...[...folders].filter((folder) => existsSync(join(root, folder, '.git'))),
  ];
}

/** A detached HEAD, each one that was left for another, and the worktree's private refs: all go with it. */
async function strandedCommits(root: string, detachedAt: string | null): Promise<string[]> {
  const [moves, own] = await Promise.all([
    attempt(root, ['log', '--walk-reflogs', '--no-show-signature', '--format=%gs', 'HEAD', '--']),
    git(root, ['for-each-ref', '--format=%(objectname)', 'refs/worktree']),
  ]);
  const left = moves.stdout.match(/(?<=^checkout: moving from )[0-9a-f]{40,64}(?= )/gm) ?? [];
  const tips = new Set([...(detachedAt ? [detachedAt] : []), ...left, ...lines(own)]);
  if (tips.size === 0) return [];
  const walk = ['rev-list', '--ignore-missing', '--stdin', '--not', '--branches', '--tags', '--remotes'];
  return lines(await git(root, walk, { input: `${[...tips].join('\n')}\n` }));
}

/** Null when one of the commits is not in the repository. */
async function countBeyond(root: string, head: string | null, others: string[]): Promise<number | null> {
  const count =
    head && others.length > 0
      ? await ask(root, ['rev-list', '--count', head, '--not', ...others, '--'])
      : null;
  return count === null ? null : Number(count);
}

export async function readHoldings(
  repository: Repository,
  wanted: { base?: string | null; merged?: string },
): Promise<Holdings> {
  const { root, gitDir } = repository;
  const [{ branch, head, files, ignored }, tracked, refs, worktrees] = await Promise.all([
    readStatus(root, NO_SHORTCUTS),
    listTracked(root),
    readRefs(root),
    listWorktrees(repository),
  ]);
  const base = livingBase(refs, wanted.base);
  const tips = base?.tips ?? [];
  const [hidden, stranded, beyondBase, beyondMerged] = await Promise.all([
    hiddenEdits(repository, tracked),
    strandedCommits(root, branch === null ? head : null),
    countBeyond(root, head, tips),
    wanted.merged ? countBeyond(root, head, [wanted.merged, ...tips]) : null,
  ]);

  const holdsRepository = (path: string): boolean => existsSync(join(root, path, '.git'));
  const isOutput = (path: string): boolean =>
    path.endsWith('/') && BUILD_OUTPUT.has(basename(path)) && !holdsRepository(path);
  const inside = worktrees.filter((other) => other.root !== root && isWithin(other.root, root));
  return {
    branch,
    head,
    base: base?.name ?? null,
    locked: worktrees.find((each) => each.root === root)?.locked ?? null,
    operation: Object.entries(OPERATIONS).find(([name]) => existsSync(join(gitDir, name)))?.[1] ?? null,
    nested: [...inside.map((other) => relative(root, other.root)), ...unseenFolders(root, tracked)],
    uncommitted: files.filter(({ kind }) => kind !== 'untracked').map(({ path }) => path),
    untracked: files.filter(({ kind }) => kind === 'untracked').map(({ path }) => path),
    hidden,
    stranded,
    beyondBase,
    beyondMerged,
    ignored: ignored.filter((path) => !isOutput(path)),
    buildOutput: ignored.filter(isOutput),
  };
}
