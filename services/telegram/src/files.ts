import { join } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import { saveAttachment as save } from '@muster/store/attachments';
import type { Message } from 'grammy/types';
import type { Link } from './link.ts';

/** The most that Telegram lets a bot download. */
const MAX_BYTES = 20 << 20;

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
  const plain = name.replace(/[^\p{L}\p{N}.-]+/gu, '_').slice(-60);
  return save(join(state.folder, 'files'), `${message.message_id}-${plain}`.toWellFormed(), content);
}
