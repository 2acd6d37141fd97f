/** When alerts go out: after a short delay that folds a burst, after silence or typing, and once more as a reminder. */
import { type ChannelName, CHANNELS, isWait } from '@muster/protocol/alerts';
import { changeEntries, type Entry, type Ledger, type World } from './ledger.ts';
import { notDue, show } from './outbox.ts';

/** A wait in the session that the user types in is told once their keys have stopped for this long. */
export const WALKED_AWAY_MS = 60_000;
/** A burst that never pauses is cut off after this many delays. */
export const MAX_DELAYS = 5;

/** Whether a time has come. If it has not, the policy is woken then. */
type HasCome = (time: number) => boolean;

export interface Decision {
  ledger: Ledger;
  /** When there is more to do with no further signal. */
  wakeAt?: number;
}

export function schedule(ledger: Ledger, world: World): Decision {
  let wakeAt: number | undefined;
  const hasCome: HasCome = (time) => {
    if (time > world.now) wakeAt = Math.min(wakeAt ?? time, time);
    return time <= world.now;
  };
  let next = changeEntries(ledger, (entry) => remind(entry, world, hasCome));
  for (const channel of CHANNELS) next = release(next, channel, world, hasCome);
  return { ledger: next, wakeAt };
}

function remind(entry: Entry, world: World, hasCome: HasCome): Entry {
  const { alert, reminded } = entry;
  if (reminded || alert.ended || !isWait(alert) || world.remindMs === 0) return entry;
  if (!hasCome(Date.parse(alert.time) + world.remindMs)) return entry;
  return { ...entry, reminded: true, due: world.channelsFor(alert.kind), dueAt: world.now };
}

function release(ledger: Ledger, channel: ChannelName, world: World, hasCome: HasCome): Ledger {
  const isDue = ({ due }: Entry): boolean => due.includes(channel);
  if (!ledger.entries.some(isDue)) return ledger;
  const silentUntil = world.silentUntil(channel);
  const isWanted = ({ alert }: Entry): boolean =>
    world.channelsFor(alert.kind).includes(channel) &&
    !world.isMuted(alert) &&
    (isWait(alert) || silentUntil <= world.now);
  const kept = changeEntries(ledger, (entry) =>
    isDue(entry) && !isWanted(entry) ? notDue(entry, channel) : entry,
  );

  const hasLeft = ({ alert }: Entry): boolean =>
    !isWait(alert) || hasCome((world.typedAt(alert.session ?? '') ?? -Infinity) + WALKED_AWAY_MS);
  const ready = kept.entries.filter((entry) => isDue(entry) && hasCome(silentUntil) && hasLeft(entry));
  if (ready.length === 0) return kept;
  // No later than now, should the clock have been set back.
  const times = ready.map(({ dueAt }) => (dueAt > world.now ? -Infinity : dueAt));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  if (!hasCome(Math.min(last + world.delayMs, first + MAX_DELAYS * world.delayMs))) return kept;

  const isRepeat = ({ shown }: Entry): boolean => shown.some((each) => each.channel === channel);
  const raised = show(
    kept,
    channel,
    'raise',
    ready.filter((entry) => !isRepeat(entry)),
    world,
  );
  return show(raised, channel, 'remind', ready.filter(isRepeat), world);
}
