import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Repository } from './repository.ts';

export interface Scratch extends Record<string, string> {
  GIT_INDEX_FILE: string;
}

/**
 * Gives `use` the variables of an empty index and object store that are deleted afterwards. Git can then add
 * and refresh as it likes, which `git diff` does even when told to take no locks.
 */
export async function withScratch<T>(
  { commonDir }: Repository,
  use: (variables: Scratch) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'muster-git-'));
  try {
    await mkdir(join(folder, 'objects'));
    return await use({
      GIT_INDEX_FILE: join(folder, 'index'),
      GIT_OBJECT_DIRECTORY: join(folder, 'objects'),
      // Quoted, because a colon would end the path.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${join(commonDir, 'objects').replace(/["\\]/g, '\\$&')}"`,
      GIT_CONFIG_PARAMETERS: "'core.splitIndex=false' 'core.hooksPath=/dev/null' 'core.safecrlf=false'",
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
