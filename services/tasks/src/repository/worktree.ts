/**
 * A task's worktree is not registered with the repository. It has a git folder of its own that borrows the
 * objects, so the task never sees the repository's settings, and no tool of the user's goes there by itself.
 */
import { existsSync } from 'node:fs';
import { copyFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readText } from '@muster/store/json';
import { canonical } from '@muster/system/paths';
import type { Origin } from '../job.ts';
import type { Places } from '../places.ts';
import { isPlain } from '../sandbox/walls.ts';
import { createGitDir, git, NO_SETTINGS } from './git.ts';

/** The object stores that a sandbox must show, or none if it could not name one of them. */
export function borrowedStores({ gitDir }: Origin): string[] {
  const own = canonical(join(gitDir, 'objects'));
  const others = readText(join(own, 'info/alternates'))?.match(/^[^#\n].*/gm) ?? [];
  const all = [own, ...others.map((path) => canonical(resolve(own, path)))];
  return all.every(isPlain) ? all : [];
}

/** The pointer is written last, and a task cannot remove it. */
export const hasWorktree = ({ tree }: Places): boolean => existsSync(join(tree, '.git'));

export async function createWorktree(origin: Origin, places: Places): Promise<void> {
  const { gitDir, base } = origin;
  const [store] = borrowedStores(origin);
  await createGitDir(places.git, base, store);
  for (const name of ['shallow', 'info/exclude'].filter((file) => existsSync(join(gitDir, file))))
    await copyFile(join(gitDir, name), join(places.git, name));

  const options = { add: { ...NO_SETTINGS, GIT_DIR: places.git, GIT_WORK_TREE: places.tree } };
  if (!store) {
    await writeFile(join(places.git, 'objects/info/alternates'), `${join(gitDir, 'objects')}\n`);
    await writeFile(join(places.git, 'shallow'), `${base}\n`);
    await git(places.work, ['repack', '-a', '-q'], options);
    await writeFile(join(places.git, 'objects/info/alternates'), '');
  }
  await git(places.tree, ['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', base], options);
  await writeFile(join(places.tree, '.git'), `gitdir: ${places.git}\n`);
}
