/** What the service and its callers agree on about prompts. It loads no schema, so a command can use it. */
import type { Choice, Prompt } from './driving.ts';
import { MusterError } from './errors.ts';

const MAX_PROMPT_BYTES = 1 << 20;

export function assertPromptFits(bytes: number): void {
  if (bytes > MAX_PROMPT_BYTES)
    throw new MusterError('usage', 'The prompt is over 1 MB. Put it in a file, and send its path.');
}

export function isPending({ state }: Pick<Prompt, 'state'>): boolean {
  return state === 'queued' || state === 'typing';
}

export const AGENT_STARTING = 'it is starting';
/** How long an agent that starts is waited for, before its prompt counts as queued. */
export const STARTUP_MS = 60_000;

/** A prompt has settled once it has ended, or has to wait for someone. */
export function hasGot(prompt: Prompt, stage: 'settled' | 'ended', now = Date.now()): boolean {
  if (!isPending(prompt)) return true;
  if (stage === 'ended' || prompt.reason === null) return false;
  return prompt.reason !== AGENT_STARTING || now >= Date.parse(prompt.created) + STARTUP_MS;
}

/** What a person means by the word that they answer a dialog with. */
export function readChoice(words: string): Choice {
  const word = words.trim().toLowerCase();
  if (word === 'allow' || word === 'deny') return { kind: word };
  return /^[1-9]\d?$/.test(word) ? { kind: 'option', number: Number(word) } : { kind: 'text', text: words };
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
