/** What each channel has been told to do and has not yet acknowledged. */
import { ALERT_KINDS, type ChannelName, headline, isWait } from '@muster/protocol/alerts';
import type { Dispatch } from '@muster/protocol/notify';
import { changeEntries, type Entry, type Ledger, nextSeq, type World } from './ledger.ts';

/** For a channel that has stopped. Past it the oldest goes, and those that tell of a wait go last. */
export const MAX_WAITING = 200;
/** So that a dispatch fits in one message on the bus. Its title counts them all. */
const MAX_FOLDED = 50;

const byKind = ({ alert: a }: Entry, { alert: b }: Entry): number =>
  ALERT_KINDS.indexOf(a.kind) - ALERT_KINDS.indexOf(b.kind);

/** Puts these entries in one new message. */
export function show(
  ledger: Ledger,
  channel: ChannelName,
  action: 'raise' | 'remind',
  entries: readonly Entry[],
  world: World,
): Ledger {
  if (entries.length === 0) return ledger;
  const message = nextSeq(ledger, world);
  const told = new Set(entries);
  const next = changeEntries(ledger, (entry) =>
    told.has(entry) ? { ...notDue(entry, channel), shown: [...entry.shown, { channel, message }] } : entry,
  );
  return add(next, { channel, action, message, standing: entries.length }, entries, world);
}

export const notDue = (entry: Entry, channel: ChannelName): Entry => ({
  ...entry,
  due: entry.due.filter((other) => other !== channel),
});

/** Tells each message that holds one of these entries that they have ended. */
export function withdraw(ledger: Ledger, ended: readonly Entry[], world: World): Ledger {
  const messages = new Map(
    ended.flatMap(({ shown }) => shown.map(({ message, channel }) => [message, channel])),
  );
  let next = ledger;
  for (const [message, channel] of messages) {
    const isInIt = ({ shown }: Entry): boolean => shown.some((each) => each.message === message);
    const standing = next.entries.filter((entry) => isInIt(entry) && !entry.alert.ended).length;
    // A channel that is behind need not show what is over. It may just have done so, so it still hears of the end.
    if (standing === 0) next = drop(next, ({ seq }) => seq === message);
    next = add(next, { channel, action: 'withdraw', message, standing }, ended.filter(isInIt), world);
  }
  return next;
}

export function drop(ledger: Ledger, which: (dispatch: Dispatch) => boolean): Ledger {
  return ledger.outbox.some(which)
    ? { ...ledger, outbox: ledger.outbox.filter((each) => !which(each)) }
    : ledger;
}

function add(
  ledger: Ledger,
  order: Pick<Dispatch, 'channel' | 'action' | 'message' | 'standing'>,
  entries: readonly Entry[],
  world: World,
): Ledger {
  const seq = nextSeq(ledger, world);
  const alerts = entries.toSorted(byKind).map(({ alert }) => alert);
  const words = headline(alerts, order.action === 'remind');
  const waiting = ledger.outbox.filter(({ channel }) => channel === order.channel);
  const least = waiting.find((each) => each.action === 'withdraw' || !each.alerts.some(isWait)) ?? waiting[0];
  const { outbox } = waiting.length < MAX_WAITING ? ledger : drop(ledger, (each) => each === least);
  return {
    ...ledger,
    seq,
    outbox: [...outbox, { seq, ...order, ...words, alerts: alerts.slice(0, MAX_FOLDED) }],
  };
}
