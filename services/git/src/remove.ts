import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Input, Output } from '@muster/protocol/catalog';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { deleteBranch } from './add.ts';
import { NO_SHORTCUTS, readHoldings } from './holdings.ts';
import type { Repository } from './repository.ts';
import { attempt, type Env } from './run.ts';
import { moveToTrash } from './trash.ts';

async function move(path: string, from: string, to: string): Promise<void> {
  const name = path.replace(/\/$/, '');
  await mkdir(dirname(join(to, name)), { recursive: true });
  await rename(join(from, name), join(to, name));
}

/** Git checks once more that nothing is uncommitted, and no setting may hide an untracked file from that. */
async function removeFolder({ root, main }: Repository, env?: Env): Promise<void> {
  const settings = [...NO_SHORTCUTS, '-c', 'status.showUntrackedFiles=normal'];
  const { ok, complaint } = await attempt(main, [...settings, 'worktree', 'remove', '--', root], { env });
  if (!ok)
    throw new MusterError('refused', `Git would not remove ${root}: ${complaint}. Mend that and try again.`);
}

/** Git would delete ignored files, so they wait beside the worktree, from where they can be put back. */
async function removeKeeping(repository: Repository, ignored: string[], env?: Env): Promise<string[]> {
  const { root } = repository;
  if (ignored.length === 0) return removeFolder(repository, env).then(() => []);
  const aside = await mkdtemp(`${root}.leftovers-`);
  const moved: string[] = [];
  try {
    for (const path of ignored) await move(path, root, aside).then(() => moved.push(path));
    await removeFolder(repository, env);
  } catch (error) {
    if (moved.some((path) => existsSync(join(root, path))))
      throw new MusterError('failed', `${messageOf(error)} Its ignored files are in ${aside}.`);
    for (const path of moved) await move(path, aside, root);
    await rm(aside, { recursive: true });
    throw error;
  }
  return moveToTrash(aside, `${root} leftovers`).then(
    () => [],
    () => [`The trash did not take its ignored files, so they are in ${aside}.`],
  );
}

export async function removeWorktree(
  repository: Repository,
  request: Input<'git.remove'>,
): Promise<Output<'git.remove'>> {
  const { root, commonDir } = repository;
  const holdings = await readHoldings(repository, request);
  if (!isDeepStrictEqual(holdings, request.seen))
    throw new MusterError('refused', `${root} changed since it was checked. Run \`muster clean\` again.`);

  const { branch, head, base, beyondBase, beyondMerged } = holdings;
  const warnings = await removeKeeping(repository, holdings.ignored, request.env);
  const spent = branch !== base && (beyondBase === 0 || beyondMerged === 0);
  if (branch && head && spent && !(await deleteBranch(commonDir, branch, head, request.env)))
    warnings.push(`The branch ${branch} was kept: it moved, or git would not delete it.`);
  return { warnings };
}
