/**
 * `git apply` deletes every file that it changes before it writes any. A write that its check did not foresee, as
 * onto an ignored folder, would leave the rest deleted, with the user's own edits in them.
 */
import { cpSync, lstatSync, rmSync, type Stats, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FileDiff } from '@muster/protocol/git';
import { ifPresent } from '@muster/system/files';
import { canonical } from '@muster/system/paths';

const AS_IT_IS = { verbatimSymlinks: true, preserveTimestamps: true };

/** A file or a link that is really at this path, and not behind a link to a folder. */
function fileAt(path: string): Stats | undefined {
  const found = ifPresent(() => lstatSync(path));
  return found && !found.isDirectory() && canonical(dirname(path)) === dirname(path) ? found : undefined;
}

/** Copies into `folder` the files that a checked patch will replace, and gives the way to undo the patch. */
export function backUp(checkout: string, files: FileDiff[], folder: string): () => void {
  const root = canonical(checkout);
  const places = files.map(({ path }) => ({
    path: join(root, path),
    copy: join(folder, path),
    before: fileAt(join(root, path)),
  }));
  for (const { path, copy, before } of places) if (before) cpSync(path, copy, AS_IT_IS);

  return () => {
    const touched = places.filter(({ path, before }) => {
      const now = fileAt(path);
      return now?.ino !== before?.ino || now?.ctimeMs !== before?.ctimeMs;
    });
    for (const { path } of touched) if (fileAt(path)) unlinkSync(path);
    for (const { path, copy, before } of touched) {
      if (!before) continue;
      // The patch may have made a folder here, which is empty by now.
      rmSync(path, { recursive: true, force: true });
      cpSync(copy, path, AS_IT_IS);
    }
  };
}
