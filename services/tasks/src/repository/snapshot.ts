import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Home } from '@muster/config/home';
import { MusterError } from '@muster/protocol/errors';
import { canonical, isWithin } from '@muster/system/paths';
import { attempt, AUTHOR, type Env, git } from './git.ts';

export interface Checkout {
  root: string;
  /** The main checkout, or the repository itself if it is bare. */
  main: string;
  /** All of the repository's checkouts. Each may have its own copy of an ignored secret. */
  all: string[];
  gitDir: string;
  index: string;
  project: string;
}

export const projectOf = (main: string): string => basename(main).replace(/(?<=.)\.git$/, '');

export async function findCheckout(home: Home, cwd: string, env: Env): Promise<Checkout> {
  if (isWithin(canonical(cwd), canonical(home.path('data'))))
    throw new MusterError(
      'refused',
      `${cwd} is one of Muster's own folders. Start a task from your checkout.`,
    );
  const asked = ['--path-format=absolute', '--show-toplevel', '--git-common-dir', '--git-path', 'index'];
  const { ok, stdout, complaint } = await attempt(cwd, ['rev-parse', ...asked], { env });
  const [root, gitDir, index] = stdout.split('\n', 3).map((path) => path && canonical(path));
  if (!ok || !root || !gitDir || !index)
    throw new MusterError('usage', `A task starts from a git checkout, and ${cwd} is none (${complaint}).`);
  const main = basename(gitDir) === '.git' ? dirname(gitDir) : gitDir;
  const listed = await git(root, ['worktree', 'list', '--porcelain', '-z'], { env });
  const linked = listed.match(/(?<=(?:^|\0)worktree )[^\0]+/g)?.filter((path) => existsSync(path)) ?? [];
  return { root, main, all: [root, main, ...linked], gitDir, index, project: projectOf(main) };
}

/** HEAD, or a commit on it with all that is uncommitted and not ignored. The caller's index is only copied. */
export async function snapshot({ root, index }: Checkout, env: Env): Promise<string> {
  const found = await attempt(root, ['rev-parse', 'HEAD', 'HEAD^{tree}'], { env });
  const [head = '', committed] = found.stdout.split('\n');
  if (!found.ok)
    throw new MusterError('usage', `${root} has no commit for a task to start from. Make one first.`);

  const folder = await mkdtemp(join(tmpdir(), 'muster-index-'));
  const options = { env, add: { GIT_INDEX_FILE: join(folder, 'index'), ...AUTHOR } };
  const whole = ['-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false'];
  try {
    // Git distrusts entries as new as the index itself, so the copy must be no newer.
    if (existsSync(index)) await cp(index, options.add.GIT_INDEX_FILE, { preserveTimestamps: true });
    // A nested repository with no commit counts as an error, and the rest is added.
    const { ok, complaint } = await attempt(root, [...whole, 'add', '--all', '--ignore-errors'], options);
    if (!ok && !complaint.includes('does not have a commit'))
      throw new MusterError('failed', `Your uncommitted work cannot be read: ${complaint}. Mend that first.`);
    const tree = await git(root, [...whole, 'write-tree'], options);
    if (tree === committed) return head;
    const message = 'Keep the uncommitted work that a task starts from';
    return await git(root, ['commit-tree', '--no-gpg-sign', '-p', head, '-m', message, tree], options);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
