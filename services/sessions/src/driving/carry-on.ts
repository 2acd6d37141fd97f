/** Going on after a turn that failed: when asked, and by itself once a usage limit has reset. */
import type { Stop } from '@muster/bus/client';
import type { Input } from '@muster/protocol/catalog';
import { drivingOperations, type Prompt } from '@muster/protocol/driving';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import type { Parts } from './courier.ts';
import type { Outbox } from './outbox.ts';
import { habitsOf } from './watch.ts';

/** Agents give the time of a reset to the minute, rounded down. */
const MARGIN_MS = 60_000;
/** A timer stands still while the machine sleeps, so a long wait is made of short ones. */
const LONGEST_TIMER_MS = 5 * 60_000;

export function carryOn(
  { context, roster }: Parts,
  outbox: Outbox,
  target: Input<'sessions.continue'>,
): Promise<Prompt> {
  const { id, name, agent, state, since } = roster.find(target.session);
  if (state !== 'error' && state !== 'interrupted' && state !== 'paused')
    throw new MusterError('refused', `${name} is ${state}, with no turn to continue. Use \`muster send\`.`);
  // One for each failure, however many ask and however often this service restarts.
  const prompt = `continue ${id} ${since}`;
  const text = habitsOf(context, agent).continue;
  const request = drivingOperations['sessions.send'].input.parse({ ...target, text, prompt });
  return outbox.send(request, 'first');
}

/** When to try again, if ever. */
function resumesAt({
  state,
  since,
  detail,
}: Pick<Session, 'state' | 'since' | 'detail'>): number | undefined {
  if (state !== 'error' || detail?.errorKind !== 'usage-limit' || !detail.resetsAt) return undefined;
  // An agent that names a time in the past would otherwise be prompted without end.
  return detail.resetsAt > since ? Date.parse(detail.resetsAt) + MARGIN_MS : undefined;
}

export function continueAfterLimits(parts: Parts, outbox: Outbox): Stop {
  const { context, roster } = parts;
  const timers = new Map<string, NodeJS.Timeout>();
  const fire = async ({ id }: Session): Promise<void> => {
    timers.delete(id);
    const session = roster.list().find((each) => each.id === id);
    const time = session && resumesAt(session);
    if (!session || time === undefined) return;
    if (Date.now() < time) plan(session);
    else if (context.settings()['send.continue-after-limit']) await carryOn(parts, outbox, { session: id });
  };
  const plan = (session: Session): void => {
    clearTimeout(timers.get(session.id));
    timers.delete(session.id);
    const time = resumesAt(session);
    if (time === undefined) return;
    const report = (error: unknown): void =>
      context.log.warn('An agent was not continued', { session: session.id, error });
    timers.set(
      session.id,
      setTimeout(() => fire(session).catch(report), Math.min(time - Date.now(), LONGEST_TIMER_MS)),
    );
  };
  roster.list().forEach(plan);
  roster.on('session', plan);
  return () => {
    roster.off('session', plan);
    timers.forEach(clearTimeout);
  };
}
