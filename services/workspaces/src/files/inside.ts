import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { isErrno, MusterError } from '@muster/protocol/errors';
import { canonical, isWithin } from '@muster/system/paths';

/** In any letter case, since macOS would find it by any. */
export const isGitFolder = (name: string): boolean => name.toLowerCase() === '.git';

/** Where a path really leads, with every link resolved. It is refused unless that is in the workspace. */
export function inside(root: string, path: string): string {
  if (!existsSync(root)) throw new MusterError('not-found', `${root} is gone. Reopen its workspace.`);
  const real = explained(path, () => canonical(resolve(root, path)));
  if (!isWithin(real, root))
    throw new MusterError('refused', `${path} leads outside the workspace. Copy it into ${root} first.`);
  if (relative(root, real).split('/').some(isGitFolder))
    throw new MusterError('refused', `${path} is one of git's own files. Change it with git.`);
  return real;
}

/** Runs something on a file, and words the system's usual refusals for a person. */
export function explained<T>(path: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    if (isErrno(error, 'ENOENT', 'ENOTDIR')) throw new MusterError('not-found', `There is no ${path}.`);
    if (isErrno(error, 'ELOOP')) throw new MusterError('refused', `${path} is a link that leads nowhere.`);
    if (isErrno(error, 'ENAMETOOLONG')) throw new MusterError('usage', 'That name is too long for a file.');
    if (isErrno(error, 'EACCES', 'EPERM', 'EROFS'))
      throw new MusterError('refused', `The permissions of ${path} do not allow that.`);
    throw error;
  }
}
