import { randomBytes } from 'node:crypto';
import { MAX_IMAGE_BYTES } from '@muster/protocol/bridge';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { saveAttachment } from '@muster/store/attachments';

export async function saveImage(
  folder: string,
  { type, base64 }: Input<'web.image'>,
): Promise<{ path: string }> {
  const content = Buffer.from(base64, 'base64');
  if (content.length > MAX_IMAGE_BYTES)
    throw new MusterError('refused', `The image is over ${MAX_IMAGE_BYTES >> 20} MB. Paste a smaller one.`);
  return { path: await saveAttachment(folder, `${randomBytes(6).toString('hex')}.${type}`, content) };
}
