import type { Context } from '@muster/bus/context';
import type { Input } from '@muster/protocol/catalog';
import { Time } from '@muster/protocol/define';
import { messageOf } from '@muster/protocol/errors';
import type { Awake } from '@muster/protocol/notify';
import type { Session } from '@muster/protocol/sessions';
import { defineFormat } from '@muster/store/format';
import { Records } from '@muster/store/records';
import * as z from 'zod';
import { Alarm } from '../alarm.ts';
import { demand, type Reasons } from './demand.ts';
import { type Hold, inhibitSleep } from './inhibitor.ts';

const ManualHold = z.object({ until: Time.nullable() });
const NAME = 'hold';
/** A system that refuses is not asked at each turn of each agent. */
const RETRY_MS = 60_000;

/** Keeps the system awake while agents work, or the user asks. */
export class AwakeKeeper {
  readonly #store: Records<z.infer<typeof ManualHold>>;
  readonly #working = new Map<string, string>();
  readonly #reasons: Reasons = { manualUntil: -Infinity, workedUntil: -Infinity };
  readonly #alarm = new Alarm(() => void this.update());
  #hold: Hold | undefined;
  #failure: { problem: string; time: number } | undefined;
  #updated: Promise<void> = Promise.resolve();

  constructor(private readonly context: Context) {
    this.#store = new Records(context.home.data('notify', 'awake'), defineFormat(ManualHold));
  }

  async load(): Promise<void> {
    const manual = (await this.#store.load(this.context.log)).get(NAME);
    if (manual) this.#reasons.manualUntil = manual.until ? Date.parse(manual.until) : Infinity;
    void this.update();
  }

  hear(id: string, session: Session | undefined): void {
    // A plain program is `working` whenever it prints, and a server prints for ever.
    const works = session?.state === 'working' && (session.agent !== null || session.source !== 'output');
    if (works) this.#working.set(id, session.name);
    else if (!this.#working.delete(id)) return;
    this.#reasons.workedUntil = this.#working.size > 0 ? Infinity : Date.now();
    void this.update();
  }

  async handle({ hold, forMs = Infinity }: Input<'notify.awake'>): Promise<Awake> {
    if (hold !== undefined) {
      const until = hold ? Date.now() + forMs : -Infinity;
      await (hold ? this.#store.save(NAME, { until: isoTime(until) }) : this.#store.remove(NAME));
      this.#reasons.manualUntil = until;
      this.#failure = undefined;
    }
    await this.update();
    const { source, until } = this.#demand();
    const problem = (source && this.#failure?.problem) ?? null;
    const working = [...this.#working.values()];
    return { active: this.#hold !== undefined, source, until: source && isoTime(until), working, problem };
  }

  /** Takes or releases the hold, one change at a time. */
  update(): Promise<void> {
    return (this.#updated = this.#updated.then(() => this.#apply()));
  }

  stop(): Promise<void> {
    Object.assign(this.#reasons, { manualUntil: -Infinity, workedUntil: -Infinity });
    return this.update();
  }

  #demand(): ReturnType<typeof demand> {
    const workedUntil = this.context.settings()['awake.agents'] ? this.#reasons.workedUntil : -Infinity;
    return demand({ ...this.#reasons, workedUntil }, Date.now());
  }

  async #apply(): Promise<void> {
    const { source, until } = this.#demand();
    this.#alarm.set(source && until < Infinity ? until : undefined);
    if (!source) {
      this.#hold?.release();
      this.#hold = undefined;
    } else if (!this.#hold && Date.now() - (this.#failure?.time ?? -Infinity) >= RETRY_MS) {
      await this.#take();
    }
  }

  async #take(): Promise<void> {
    try {
      const hold = (this.#hold = await inhibitSleep());
      this.#failure = undefined;
      void hold.lost.then(() => {
        if (this.#hold !== hold) return;
        this.#hold = undefined;
        this.#alarm.set(Date.now() + 1000);
      });
    } catch (error) {
      this.#failure = { problem: messageOf(error), time: Date.now() };
    }
  }
}

const isoTime = (time: number): string | null =>
  Number.isFinite(time) ? new Date(time).toISOString() : null;
