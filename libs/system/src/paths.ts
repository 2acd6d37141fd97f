import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPresent } from './files.ts';

/** Whether `path` is `folder` or lies below it. Both must be absolute and normal. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** An absolute path with its links resolved, as far as it exists. */
export function canonical(path: string): string {
  return ifPresent(() => realpathSync.native(path)) ?? join(canonical(dirname(path)), basename(path));
}
