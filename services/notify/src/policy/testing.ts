/** The policy on a virtual clock, for tests. */
import type { Dispatch } from '@muster/protocol/notify';
import { EMPTY_LEDGER, Ledger, type World } from './ledger.ts';
import { advance, type Signal } from './policy.ts';
import type { Watched } from './verdicts.ts';

export const START = Date.UTC(2027, 0, 1);

export class Simulation {
  ledger = EMPTY_LEDGER;
  now = START;
  wakeAt: number | undefined;
  /** Every dispatch so far, with when it was made. */
  readonly sent: (Dispatch & { at: number })[] = [];
  readonly typedAt = new Map<string, number>();

  constructor(public world: Partial<World> = {}) {}

  signal(signal: Signal): this {
    const last = this.ledger.seq;
    ({ ledger: this.ledger, wakeAt: this.wakeAt } = advance(this.ledger, signal, {
      now: this.now,
      delayMs: 1000,
      remindMs: 600_000,
      channelsFor: () => ['desktop'],
      silentUntil: () => 0,
      isMuted: () => false,
      typedAt: (session) => this.typedAt.get(session),
      ...this.world,
    }));
    for (const dispatch of this.ledger.outbox)
      if (dispatch.seq > last) this.sent.push({ ...dispatch, at: this.now });
    return this;
  }

  /** A verdict that begins now, unless `rest` says otherwise. */
  verdict(id: string, state: Watched['state'], rest: Partial<Watched> = {}): this {
    const needsYou = ['permission', 'question', 'error'].includes(state);
    const since = new Date(this.now).toISOString();
    const session = { id, name: id, state, since, needsYou, seen: false, detail: null, topic: null, ...rest };
    return this.signal({ type: 'verdict', session });
  }

  type(session: string): this {
    this.typedAt.set(session, this.now);
    return this.signal({ type: 'typed', session });
  }

  wait(milliseconds: number): this {
    const end = this.now + milliseconds;
    while (this.wakeAt !== undefined && this.wakeAt <= end) {
      this.now = this.wakeAt;
      this.signal({ type: 'time' });
    }
    this.now = end;
    return this;
  }

  /** Keeps only what a file would. */
  restart(): this {
    this.ledger = Ledger.parse(JSON.parse(JSON.stringify(this.ledger)));
    return this.signal({ type: 'time' });
  }
}
