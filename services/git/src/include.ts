import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { readText } from '@muster/store/json';
import { canonical, isWithin } from '@muster/system/paths';
import { entries, git } from './run.ts';

const LIST = '.worktreeinclude';

export interface Included {
  paths: string[];
  warnings: string[];
}

/** The files of the main checkout that git does not track and that its list names, in the form of .gitignore. */
export async function listIncluded(main: string): Promise<Included> {
  const list = existsSync(join(main, '.git')) ? readText(join(main, LIST)) : undefined;
  if (!list || !/^[^#\s]|^ +\S/m.test(list)) return { paths: [], warnings: [] };
  const listed = await git(main, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${LIST}`]);
  // A name that ends in a slash is another repository.
  const paths = entries(listed).filter((path) => !path.endsWith('/'));
  const cause = list.includes('\0') ? 'is not UTF-8 text' : 'matches no untracked file';
  return {
    paths,
    warnings: paths.length > 0 ? [] : [`${join(main, LIST)} ${cause}, so nothing was copied.`],
  };
}

/** A file that the branch has is left as it is, and a link on the branch cannot lead a copy out of the worktree. */
export async function copyIncluded(paths: string[], main: string, root: string): Promise<void> {
  for (const path of paths) {
    const target = join(root, path);
    if (!isWithin(canonical(dirname(target)), root) || existsSync(target)) continue;
    await cp(join(main, path), target, { force: false, verbatimSymlinks: true }).catch((error: unknown) => {
      const cause = messageOf(error).split(',')[0];
      throw new MusterError(
        'failed',
        `Could not copy ${path} (${cause}). Mend it, or take it out of ${LIST}.`,
      );
    });
  }
}
