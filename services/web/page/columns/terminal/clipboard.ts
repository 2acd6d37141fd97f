import { MAX_IMAGE_BYTES } from '@muster/protocol/bridge';
import { MusterError } from '@muster/protocol/errors';
import { bus } from '../../client/bus.ts';
import { PATIENT } from '../../state/actions.ts';

const TYPES = ['png', 'jpeg', 'gif', 'webp'] as const;

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Saves a pasted, dropped or chosen image on the machine, and gives the path to tell the agent. */
export async function saveImage(file: File): Promise<string> {
  const type = TYPES.find((each) => file.type === `image/${each}`);
  if (!type || file.size > MAX_IMAGE_BYTES)
    throw new MusterError(
      'refused',
      `Only a PNG, JPEG, GIF or WebP image of up to ${MAX_IMAGE_BYTES >> 20} MB can be given to an agent.`,
    );
  return (await bus.call('web.image', { type, base64: await base64Of(file) }, PATIENT)).path;
}
