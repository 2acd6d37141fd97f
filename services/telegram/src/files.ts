import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import { namesIn } from '@muster/system/files';
import type { Message } from 'grammy/types';
import type { Link } from './link.ts';

/** The most that Telegram lets a bot download. */
const MAX_BYTES = 20 << 20;
const KEPT_MS = 30 * 86_400_000;

async function removeOld(folder: string): Promise<void> {
  for (const path of namesIn(folder).map((name) => join(folder, name)))
    if (Date.now() - (await stat(path)).mtimeMs > KEPT_MS) await rm(path);
}

/** Saves a message's photo or file where only the user can read it, and gives its path. */
export async function saveAttachment(
  { state, telegram }: Link,
  message: Message,
): Promise<string | undefined> {
  const file = message.document ?? message.photo?.at(-1);
  if (!file) return undefined;
  if ((file.file_size ?? 0) > MAX_BYTES)
    throw new MusterError('refused', 'Telegram gives bots no file over 20 MB. Send a smaller one.');
  const { file_path: remote = '' } = await telegram.api.getFile(file.file_id);
  const content = await telegram.download(remote);
  const name = message.document ? (message.document.file_name ?? 'file') : 'photo.jpg';
  const folder = join(state.folder, 'files');
  const path = join(
    folder,
    `${message.message_id}-${name.replace(/[^\p{L}\p{N}.-]+/gu, '_').slice(-60)}`.toWellFormed(),
  );
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await removeOld(folder);
  await writeFile(path, content, { mode: 0o600 });
  return path;
}
