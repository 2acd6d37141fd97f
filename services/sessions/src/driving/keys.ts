import { setTimeout as sleep } from 'node:timers/promises';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { encodeKey, keyNamed } from '@muster/protocol/keys';
import type { Parts } from './courier.ts';
import { assertOccupant, assertRunning } from './guards.ts';
import { habitsOf } from './watch.ts';

/** Keys that arrive together are taken for a paste, and Esc with the next key for Alt. */
const GAP_MS = { key: 15, escape: 120 };

export async function pressKeys(
  { context: { bus }, roster }: Parts,
  request: Input<'sessions.keys'>,
): Promise<Output<'sessions.keys'>> {
  const keys = request.keys.map(keyNamed);
  const session = roster.find(request.session);
  const { id, name } = session;
  assertRunning(session);
  let gap = 0;
  for (const key of keys) {
    if (gap) await sleep(gap);
    // A key can change the mode for the next, or end the program.
    const { keyboard } = await bus.call('terminal.frame', { id }, { repeatable: true });
    assertOccupant(roster.find(id), request.occupant);
    const data = encodeKey(key, keyboard);
    await bus.call('terminal.write', { id, data });
    gap = data === '\x1b' ? GAP_MS.escape : GAP_MS.key;
  }
  return { session: id, name };
}

export function interrupt(
  parts: Parts,
  target: Input<'sessions.interrupt'>,
): Promise<Output<'sessions.interrupt'>> {
  const { name, agent, state, detail } = parts.roster.find(target.session);
  // Outside a turn the same keys open menus, or take back the last prompt.
  if (agent === null || (state !== 'working' && !detail?.dialog))
    throw new MusterError('refused', `No agent is in a turn in ${name}, so no key was pressed.`);
  const { interrupt: keys, denyKeys } = habitsOf(parts.context, agent);
  return pressKeys(parts, { ...target, keys: state === 'working' ? keys : denyKeys });
}
