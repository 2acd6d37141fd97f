/** The policy: a pure function from the ledger and one more signal to the ledger then, for every channel. */
import type { ChannelName } from '@muster/protocol/alerts';
import { end, markRead, type News, raise } from './feed.ts';
import type { Ledger, World } from './ledger.ts';
import { drop } from './outbox.ts';
import { type Decision, schedule } from './schedule.ts';
import { forgetSession, hearVerdict, type Watched } from './verdicts.ts';

export type Signal =
  | { type: 'verdict'; session: Watched }
  | { type: 'dismissed'; session: string }
  | { type: 'typed'; session: string }
  | { type: 'news'; news: News }
  /** The failed checks that a workspace had before `time` no longer matter. */
  | { type: 'checks-settled'; workspace: string; time: string }
  | { type: 'read'; alerts?: readonly string[] }
  | { type: 'acknowledged'; channel: ChannelName; seq: number }
  /** `wakeAt` has come, or the settings have changed. */
  | { type: 'time' };

export function advance(ledger: Ledger, signal: Signal, world: World): Decision {
  return schedule(hear(ledger, signal, world), world);
}

function hear(ledger: Ledger, signal: Signal, world: World): Ledger {
  switch (signal.type) {
    case 'verdict':
      return hearVerdict(ledger, signal.session, world);
    case 'dismissed':
      return forgetSession(ledger, signal.session, world);
    case 'typed':
      return markRead(ledger, ({ alert }) => alert.session === signal.session, world);
    case 'news':
      return raise(ledger, signal.news, world);
    case 'checks-settled':
      return end(
        ledger,
        ({ alert }) =>
          alert.kind === 'ci' && alert.workspace === signal.workspace && alert.time < signal.time,
        'settled',
        world,
      );
    case 'read':
      return markRead(ledger, ({ alert }) => signal.alerts?.includes(alert.id) ?? true, world);
    case 'acknowledged':
      return drop(ledger, ({ channel, seq }) => channel === signal.channel && seq <= signal.seq);
    case 'time':
      return ledger;
  }
}
