import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn } from '@muster/system/files';

const KEPT_MS = 30 * 86_400_000;

/** Saves a file that the user sent for an agent, where only they can read it. Those of a month ago go. */
export async function saveAttachment(folder: string, name: string, content: Uint8Array): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const old of namesIn(folder).map((each) => join(folder, each)))
    if (Date.now() - (await stat(old)).mtimeMs > KEPT_MS) await rm(old, { force: true });
  const path = join(folder, name);
  await writeFile(path, content, { mode: 0o600 });
  return path;
}
