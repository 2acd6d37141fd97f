import type { Context } from '@muster/bus/context';
import { listIn, toMilliseconds } from '@muster/config/setting-types';
import type { Alert } from '@muster/protocol/notify';
import { Alarm } from './alarm.ts';
import type { Book } from './book.ts';
import type { World } from './policy/ledger.ts';
import { advance, type Signal } from './policy/policy.ts';
import type { Switchboard } from './switchboard.ts';

/** Runs the policy on each signal, with the world as it is, and saves what it decides. */
export class Desk {
  readonly #typedAt = new Map<string, number>();
  readonly #alarm = new Alarm(() => void this.signal({ type: 'time' }));
  #mode: 'catching-up' | 'live' | 'stopped' = 'catching-up';

  constructor(
    private readonly context: Context,
    private readonly book: Book,
    private readonly switchboard: Switchboard,
    /** The names by which `notify.muted` can mean an alert. */
    private readonly namesOf: (alert: Alert) => (string | null | undefined)[],
  ) {}

  /** Resolves once what was decided is on disk. The book logs a failure, so the result can be left alone. */
  signal(signal: Signal): Promise<void> {
    const before = this.book.page.ledger;
    const { ledger, wakeAt } = advance(before, signal, this.#world());
    if (this.#mode === 'live') this.#alarm.set(wakeAt);
    return ledger === before ? Promise.resolve() : this.book.change({ ledger });
  }

  /** Until then nothing goes out, since what was due before a restart may have ended during it. */
  goLive(): void {
    if (this.#mode === 'catching-up') this.#mode = 'live';
    void this.signal({ type: 'time' });
  }

  typed(session: string): void {
    this.#typedAt.set(session, Date.now());
    void this.signal({ type: 'typed', session });
  }

  left(session: string): void {
    if (this.#typedAt.delete(session)) void this.signal({ type: 'time' });
  }

  stop(): void {
    this.#mode = 'stopped';
    this.#alarm.set();
  }

  #world(): World {
    const [settings, now] = [this.context.settings(), Date.now()];
    const muted = new Set(listIn(settings['notify.muted']));
    return {
      now,
      delayMs: this.#mode === 'live' ? toMilliseconds(settings['notify.delay']) : Infinity,
      remindMs: toMilliseconds(settings['notify.remind-after']),
      channelsFor: (kind) => this.switchboard.channelsFor(kind, settings),
      silentUntil: (channel) => this.switchboard.silentUntil(channel, settings, now),
      isMuted: (alert) =>
        muted.size > 0 && this.namesOf(alert).some((name) => name && muted.has(name.toLowerCase())),
      typedAt: (session) => this.#typedAt.get(session),
    };
  }
}
