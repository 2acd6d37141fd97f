import type { Bus } from '@muster/bus/client';
import type { Session } from '@muster/protocol/sessions';

/** The longest that `sessions.kill-grace` can be, and some more. */
export const KILL_TIMEOUT_MS = 80_000;

export function killSession(bus: Bus, session: string): Promise<Session> {
  return bus.call('sessions.kill', { session }, { timeoutMs: KILL_TIMEOUT_MS, repeatable: true });
}
