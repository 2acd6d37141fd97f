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

/** Carries out OSC 52, with which a program copies. It can never read the clipboard. */
export function copyForProgram(request: string): boolean {
  const copy = async (): Promise<void> => {
    const bytes = Uint8Array.from(atob(request.replace(/^\w*;/, '')), (byte) => byte.charCodeAt(0));
    if (bytes.length > 0) await navigator.clipboard.writeText(new TextDecoder().decode(bytes));
  };
  // A browser refuses while the page is not in front, and nobody has asked for anything.
  void Promise.allSettled([copy()]);
  return true;
}
