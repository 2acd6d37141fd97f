/** What the service and its callers agree on about prompts. It loads no schema, so a command can use it. */
import type { Prompt } from './driving.ts';
import { MusterError } from './errors.ts';

export const MAX_PROMPT_BYTES = 1 << 20;

export function assertPromptFits(bytes: number): void {
  if (bytes > MAX_PROMPT_BYTES)
    throw new MusterError('usage', 'The prompt is over 1 MB. Put it in a file, and send its path.');
}

export function isPending({ state }: Pick<Prompt, 'state'>): boolean {
  return state === 'queued' || state === 'typing';
}

/** Gives the prompt back, unless it ended without being sent. */
export function assertNotLost(prompt: Prompt): Prompt {
  const { id, name, state, reason } = prompt;
  if (state === 'refused')
    throw new MusterError(
      'refused',
      `Nothing was sent to ${name}: ${reason}. Try again later, or let it queue.`,
    );
  if (state === 'cancelled') throw new MusterError('failed', `Prompt ${id} to ${name} was cancelled.`);
  if (state !== 'failed' && state !== 'expired') return prompt;
  throw new MusterError(
    'failed',
    `The prompt to ${name} ${state}: ${reason}. \`muster read\` shows the screen, and \`muster queue list --json\` the text.`,
  );
}
