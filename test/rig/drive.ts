/** What a user does at an agent's keyboard. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Rig } from './rig.ts';

/** The first choice of a permission dialog, in any of the four agents. */
export const DIALOG = /[❯›●] 1\. (Yes|Allow once)|Allow once +Allow always/;

/**
 * Agents take a key that comes right after a paste for part of it, and ignore one that comes right after a
 * dialog opens. Nothing shows when that is over, so this waits as long as a quick person would.
 */
const REACTION_MS = 500;

export async function press(keyboard: (keys: string) => unknown, key = '\r') {
  await sleep(REACTION_MS);
  await keyboard(key);
}

export async function submit(rig: Rig, ref: string, prompt: string) {
  await rig.type(ref, `\x1b[200~${prompt}\x1b[201~`);
  await rig.waitForText(ref, prompt);
  await press((keys) => rig.type(ref, keys));
}

export async function approve(rig: Rig, ref: string) {
  await rig.waitForText(ref, DIALOG);
  await press((keys) => rig.type(ref, keys));
}

/** The states that `muster events` has for a session, oldest first. */
export async function statesOf(rig: Rig, id: string): Promise<string[]> {
  const lines = (await rig.ok('events', 'session.state', '--no-follow')).split('\n').filter(Boolean);
  return lines
    .map((line) => JSON.parse(line))
    .flatMap(({ session, state }) => (session === id ? [state] : []));
}
