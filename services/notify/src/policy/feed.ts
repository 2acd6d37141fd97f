/** How alerts join the feed, and end. */
import { type AlertKind, isWait } from '@muster/protocol/alerts';
import type { Alert } from '@muster/protocol/notify';
import { changeEntries, type Entry, type Ledger, nextSeq, type World } from './ledger.ts';
import { withdraw } from './outbox.ts';

/** A result that comes this soon after a key comes under the user's eyes. */
export const TYPING_MS = 15_000;
/** Beside the alerts of verdicts that still stand. Past it the oldest goes, read ones first. */
export const MAX_OTHERS = 500;

export interface News extends Partial<
  Pick<Alert, 'body' | 'session' | 'dialog' | 'workspace' | 'url' | 'time'>
> {
  kind: AlertKind;
  title: string;
  cause: string;
}

export function raise(ledger: Ledger, { cause, ...news }: News, world: World, wasSeen = false): Ledger {
  if (ledger.entries.some((entry) => entry.cause === cause)) return ledger;
  const seq = nextSeq(ledger, world);
  const typedAt = (news.session && world.typedAt(news.session)) || -Infinity;
  const isWatched = !isWait(news) && world.now - typedAt < TYPING_MS;
  const alert: Alert = {
    id: seq.toString(36),
    kind: news.kind,
    time: news.time ?? new Date(world.now).toISOString(),
    title: news.title,
    body: news.body ?? '',
    session: news.session ?? null,
    dialog: news.dialog ?? null,
    workspace: news.workspace ?? null,
    url: news.url ?? null,
    read: isWatched,
    ended: isWatched ? 'seen' : null,
  };
  const due = isWatched ? [] : world.channelsFor(alert.kind);
  const entry: Entry = { alert, cause, wasSeen, reminded: false, due, dueAt: world.now, shown: [] };
  return trim({ ...ledger, seq, entries: [...ledger.entries, entry] });
}

/** Ends the standing alerts that `which` picks: they are told no more, and withdrawn where they were. */
export function end(
  ledger: Ledger,
  which: (entry: Entry) => boolean,
  why: NonNullable<Alert['ended']>,
  world: World,
): Ledger {
  const ended: Entry[] = [];
  const next = changeEntries(ledger, (entry) => {
    if (entry.alert.ended || !which(entry)) return entry;
    const over = { ...entry, due: [], alert: { ...entry.alert, read: true, ended: why } };
    ended.push(over);
    return over;
  });
  return ended.length > 0 ? withdraw(next, ended, world) : ledger;
}

/** A wait or a red build outlasts a look. For any other alert, the look was all that it asked for. */
export function markRead(ledger: Ledger, which: (entry: Entry) => boolean, world: World): Ledger {
  const lasts = ({ alert }: Entry): boolean => isWait(alert) || alert.kind === 'ci';
  return changeEntries(
    end(ledger, (entry) => which(entry) && !lasts(entry), 'seen', world),
    (entry) =>
      entry.alert.read || !which(entry) ? entry : { ...entry, alert: { ...entry.alert, read: true } },
  );
}

function trim(ledger: Ledger): Ledger {
  const others = ledger.entries.filter(
    ({ alert, cause }) => alert.ended || ledger.causes[alert.session ?? ''] !== cause,
  );
  if (others.length <= MAX_OTHERS) return ledger;
  const older = others.slice(0, -1);
  const byWorth = [...older.filter(({ alert }) => alert.read), ...older.filter(({ alert }) => !alert.read)];
  const dropped = new Set(byWorth.slice(0, others.length - MAX_OTHERS));
  return { ...ledger, entries: ledger.entries.filter((entry) => !dropped.has(entry)) };
}
