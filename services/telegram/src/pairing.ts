import type { Message } from 'grammy/types';
import type { Pairing } from './state.ts';

export const CODE_LIFE_MS = 10 * 60_000;
export const TRIES = 5;

export const isLive = (pairing: Pairing, now: number): boolean =>
  pairing.tries < TRIES && now < pairing.made + CODE_LIFE_MS;

/** Whether a message is the code, a wrong try at it, or neither. The link sends `/start CODE`. */
export function judge(
  pairing: Pairing,
  { chat, from, text = '', date }: Message,
  now: number,
): 'right' | 'wrong' | null {
  if (chat.type !== 'private' || !from || from.is_bot || !isLive(pairing, now)) return null;
  const tried = text.replace(/^\/(start|pair)\S*|\s/gi, '').toLowerCase();
  if (tried === pairing.code) return 'right';
  // What was written to the bot before there was a code must not use up its tries.
  return tried && date >= Math.floor(pairing.made / 1000) ? 'wrong' : null;
}
