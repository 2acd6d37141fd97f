import { setTimeout as sleep } from 'node:timers/promises';
import type { Bus } from '@muster/bus/client';
import { Home } from '@muster/config/home';
import { settingsOrDefaults, watchSettings } from '@muster/config/settings';
import { isMusterError, MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import type { Cli } from '../command.ts';
import { note } from '../output/print.ts';
import type { Display } from './display.ts';
import { offerResume } from './revive.ts';
import { type Finish, Tour } from './tour.ts';
import { requireTerminal, Tty } from './tty.ts';

/** How long the last keys may take to reach a bus that is in trouble. */
const LAST_KEYS_MS = 2000;

/** `session` is the one that the user was in last, which the prefix key can change. */
export type Outcome =
  | { kind: 'detached'; session: Session }
  | { kind: 'board'; session: Session }
  | { kind: 'exited'; session: Session; exitCode: number | null };

/** Shows a session in this terminal until it ends or the user leaves. The terminal is left as it was found. */
export async function attach(bus: Bus, session: Session, { watch = false } = {}): Promise<Outcome> {
  requireTerminal();
  if (session.id === process.env.MUSTER_SESSION) {
    throw new MusterError(
      'refused',
      `This is ${session.name} itself, which cannot be shown inside itself. Attach to another.`,
    );
  }
  const home = new Home();
  const tty = new Tty(settingsOrDefaults(home, note)['attach.prefix']);
  const tour = new Tour(bus, tty, watch);
  const stopWatching = followPrefix(home, tty, tour);
  let finish: Finish;
  try {
    finish = await tour.run(session);
    if (finish.kind === 'exited' && !finish.ending.exact)
      await showLastScreen(bus, tty.display, finish.session);
  } finally {
    stopWatching();
    await tour.close();
    await tty.close();
    if (bus.connected) await Promise.race([bus.ready(), sleep(LAST_KEYS_MS, undefined, { ref: false })]);
  }
  if (finish.kind !== 'exited') return finish;
  const resumed = watch ? undefined : await offerResume(bus, finish.session);
  if (resumed) return attach(bus, resumed);
  const { exitCode } = finish.ending;
  // An exit in the middle of a turn needs the user until it is seen, and `next` would keep coming back to it.
  await Promise.allSettled([
    bus.call('status.seen', { id: finish.session.id }, { once: true, timeoutMs: 1000 }),
  ]);
  note(`[${finish.session.name} ${exitCode === null ? 'has ended' : `exited with code ${exitCode}`}]`);
  return { kind: 'exited', session: finish.session, exitCode };
}

/** Attaches on behalf of a command, which ends when the user is done. */
export async function attachFromCommand(
  cli: Cli,
  session: Session,
  options?: { watch?: boolean },
): Promise<Outcome> {
  const outcome = await attach(await cli.connect(), session, options);
  const { id, name } = outcome.session;
  if (outcome.kind === 'board') await cli.openBoard({ selected: id });
  if (outcome.kind === 'detached') note(`[detached from ${name}]`);
  return outcome;
}

async function showLastScreen(bus: Bus, display: Display, { id }: Session): Promise<void> {
  const read = bus.call('pty.read', { id, source: 'screen', styled: true }, { repeatable: true });
  // A session that was dismissed has none.
  const { lines } = await read.catch((error: unknown) => {
    if (!isMusterError(error, 'not-found')) throw error;
    return { lines: [] };
  });
  display.replace(lines.slice(0, lines.findLastIndex(Boolean) + 1));
}

function followPrefix(home: Home, tty: Tty, tour: Tour): () => void {
  try {
    return watchSettings(home, () => {
      tty.prefix = settingsOrDefaults(home, (problem) => tour.notify(problem))['attach.prefix'];
    });
  } catch {
    // Agents and editors can use up the system's file watchers, which must not keep the user out.
    return () => undefined;
  }
}
