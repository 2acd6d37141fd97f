import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, MusterError } from '@muster/protocol/errors';

let drafts = 0;

async function sync(path: string, flags: string, content?: string): Promise<void> {
  const file = await open(path, flags, 0o600);
  try {
    if (content !== undefined) await file.writeFile(content);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Replaces a private file. After a crash or a power cut it holds all of the old text or all of the new. */
export async function writeAtomic(path: string, content: string): Promise<void> {
  const draft = `${path}.${process.pid}-${++drafts}.draft`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await sync(draft, 'w', content);
    await rename(draft, path);
    await sync(dirname(path), 'r');
  } catch (error) {
    await Promise.allSettled([rm(draft)]);
    const cause = messageOf(error).split(',')[0];
    throw new MusterError('failed', `Could not save ${path} (${cause}). Check the disk, then try again.`);
  }
}

/** Moves a damaged file or folder out of the way without deleting it, and says where it went. */
export async function setAside(path: string): Promise<string> {
  const aside = `${path}.damaged-${Date.now()}`;
  await rename(path, aside);
  return aside;
}
