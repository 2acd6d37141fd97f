import { rm, rmdir } from 'node:fs/promises';
import type { Context } from '@muster/bus/context';
import type { Home } from '@muster/config/home';
import { toMilliseconds } from '@muster/config/setting-types';
import { isMusterError, MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import { until } from '@muster/system/until';
import { statusLineFile } from './conversation/files.ts';
import type { History } from './resume/history.ts';
import type { Roster } from './roster.ts';

/** Beyond the grace: time to force the end, and for its verdict to arrive. */
const FORCE_MS = 10_000;

export const scratchFolder = (home: Home, id: string): string => home.path('scratch', id);

export async function endProgram(
  { bus, settings }: Context,
  roster: Roster,
  session: Session,
): Promise<void> {
  const { id, pid } = session;
  if (pid === null) return;
  const graceMs = toMilliseconds(settings()['sessions.kill-grace']);
  const options = { timeoutMs: graceMs + FORCE_MS, once: true };
  const killed = await until(async () => {
    try {
      return await bus.call('terminal.kill', { id, graceMs }, options);
    } catch (error) {
      // Nobody answers for a terminal while it moves to another host, or once it has ended by itself.
      if (isMusterError(error, 'unavailable')) return roster.terminal(id)?.exit;
      throw error;
    }
  }, FORCE_MS);
  if (!killed)
    throw new MusterError(
      'unavailable',
      `${session.name}'s host does not answer. \`muster doctor\` says why.`,
    );
  await roster.when(id, (now) => now.pid !== pid && hasEnded(now.state), FORCE_MS);
}

/** A paused session is no longer expected back. */
export async function kill(context: Context, roster: Roster, { id }: Session): Promise<Session> {
  await endProgram(context, roster, roster.find(id));
  // Whoever ends a turn on purpose need not be told that it was cut short.
  if (roster.find(id).needsYou) {
    await context.bus.call('status.seen', { id }, { repeatable: true });
    await roster.when(id, ({ needsYou }) => !needsYou, FORCE_MS);
  }
  if (roster.find(id).state !== 'paused') return roster.find(id);
  await context.bus.call('status.halt', { id, state: 'exited' }, { repeatable: true });
  return (await roster.when(id, ({ state }) => state === 'exited', FORCE_MS)) ?? roster.find(id);
}

/** Drops a record. A scratch folder goes with it only if it is empty. */
export async function forget({ bus, home }: Context, roster: Roster, id: string): Promise<void> {
  await roster.remove(id);
  await Promise.allSettled([
    bus.call('status.forget', { id }),
    rmdir(scratchFolder(home, id)),
    rm(statusLineFile(home, id)),
  ]);
}

export async function dismiss(
  context: Context,
  roster: Roster,
  history: History,
  session: Session,
): Promise<Session> {
  const { id, name } = session;
  if (session.pid !== null)
    throw new MusterError('refused', `${name} is still running. End it first with \`muster kill\`.`);
  await context.bus.call('pty.remove', { id }, { repeatable: true }).catch((error: unknown) => {
    if (!isMusterError(error, 'not-found')) throw error;
  });
  await history.keep(session);
  await forget(context, roster, id);
  context.emit('session.dismissed', { session: id, name });
  return session;
}
