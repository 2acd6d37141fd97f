import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import { toMilliseconds } from '@muster/config/setting-types';
import { readSettings } from '@muster/config/settings';
import type { Terminal } from '@muster/protocol/terminal';
import * as Effect from 'effect/Effect';
import * as Schedule from 'effect/Schedule';
import { sweepCopies } from './conversation/files.ts';
import { dismiss } from './ending.ts';
import { freeName } from './names.ts';
import type { History } from './resume/history.ts';
import type { Roster } from './roster.ts';

/** A running terminal whose record was damaged gets a new one, so that its program stays within reach. */
export function recoverStrays({ bus, log, home }: Context, roster: Roster): Stop {
  const recover = async ({ id, exit }: Terminal): Promise<void> => {
    if (exit || roster.record(id)) return;
    const name = freeName('recovered', roster.names());
    const known = { id, name, label: 'unknown', cwd: home.root, created: new Date().toISOString() };
    await roster.save({ ...known, program: { kind: 'shell' }, env: {}, size: { cols: 120, rows: 40 } });
    if (!roster.status(id)) await bus.call('status.track', { id, name, agent: null });
    log.warn('A terminal had no record, and was given one', { id, name });
  };
  const check = (terminal: Terminal): void => void recover(terminal);
  roster.allTerminals().forEach(check);
  roster.on('terminal', check);
  return () => void roster.off('terminal', check);
}

/** Dismisses the sessions that ended longer ago than `sessions.keep-ended`. */
export function ageOut(context: Context, roster: Roster, history: History): Effect.Effect<unknown> {
  const sweep = async (): Promise<void> => {
    // Not the defaults when the file is broken: the user may have asked to keep them for longer.
    const cutoff = Date.now() - toMilliseconds(readSettings(context.home)['sessions.keep-ended']);
    for (const session of roster.list()) {
      if (session.state === 'exited' && Date.parse(session.since) < cutoff)
        await dismiss(context, roster, history, session);
    }
    await sweepCopies(context, roster, history);
  };
  return Effect.tryPromise(sweep).pipe(
    Effect.catch(({ cause }) =>
      Effect.sync(() => context.log.warn('Old sessions were not dismissed', { cause })),
    ),
    Effect.repeat(Schedule.spaced('1 hour')),
  );
}
