/** All that the policy remembers, as plain JSON, and all that it asks of the world. Times are milliseconds since 1970. */
import { type AlertKind, type ChannelName, CHANNELS } from '@muster/protocol/alerts';
import { Alert, Dispatch } from '@muster/protocol/notify';
import * as z from 'zod';

const Entry = z.object({
  alert: Alert,
  /** The same news has the same cause, and is told once. */
  cause: z.string(),
  /** Its session was already on someone's screen when it was raised, so `seen` says nothing new. */
  wasSeen: z.boolean(),
  reminded: z.boolean(),
  /** The channels that have yet to tell it, and since when. */
  due: z.array(z.enum(CHANNELS)),
  dueAt: z.number(),
  /** The messages that tell it. */
  shown: z.array(z.object({ channel: z.enum(CHANNELS), message: z.int() })),
});
export type Entry = z.infer<typeof Entry>;

export const Ledger = z.object({
  /** Oldest first. */
  entries: z.array(Entry),
  /** For each session whose verdict deserves an alert, that verdict's cause. */
  causes: z.record(z.string(), z.string()),
  /** In order, until they are acknowledged. */
  outbox: z.array(Dispatch),
  seq: z.int(),
});
export type Ledger = z.infer<typeof Ledger>;

export const EMPTY_LEDGER: Ledger = { entries: [], causes: {}, outbox: [], seq: 0 };

export interface World {
  now: number;
  delayMs: number;
  /** 0 for no reminder. */
  remindMs: number;
  /** The channels that are set up and take this kind. */
  channelsFor(kind: AlertKind): ChannelName[];
  /** When a mute or the quiet hours end. In the past if the channel may speak. */
  silentUntil(channel: ChannelName): number;
  isMuted(alert: Alert): boolean;
  /** When the user last typed in a session that they have not left. */
  typedAt(session: string): number | undefined;
}

/** Follows the clock, so that it also grows past a ledger that was lost. */
export const nextSeq = ({ seq }: Ledger, { now }: World): number => Math.max(seq + 1, Math.floor(now));

/** Gives the same ledger if `change` gives the same entries, so that nothing needs saving. */
export function changeEntries(ledger: Ledger, change: (entry: Entry) => Entry): Ledger {
  const entries = ledger.entries.map(change);
  return entries.some((entry, index) => entry !== ledger.entries[index]) ? { ...ledger, entries } : ledger;
}
