import type { Context } from '@muster/bus/context';
import type { Settings } from '@muster/config/setting-table';
import { listIn } from '@muster/config/setting-types';
import { type AlertKind, type ChannelName, CHANNELS } from '@muster/protocol/alerts';
import type { Input } from '@muster/protocol/catalog';
import type { Channel } from '@muster/protocol/notify';
import type { Book } from './book.ts';
import { quietUntil } from './quiet-hours.ts';

/** Which channels are set up, what each takes, when it must be silent, and how it is doing. */
export class Switchboard {
  readonly #problems = new Map<ChannelName, string | null>();

  constructor(
    private readonly context: Context,
    private readonly book: Book,
    private readonly hasDesktop: boolean,
  ) {}

  channelsFor(kind: AlertKind, settings: Settings): ChannelName[] {
    const takes = (kinds: string[]): boolean => kinds.includes('all') || kinds.includes(kind);
    return CHANNELS.filter((name) => this.#isOn(name, settings) && takes(listIn(settings[`notify.${name}`])));
  }

  silentUntil(name: ChannelName, settings: Settings, now: number): number {
    // Whoever reads an attached terminal is awake.
    const quiet = name === 'terminal' ? 0 : quietUntil(settings['notify.quiet-hours'], now);
    return Math.max(quiet, Date.parse(this.book.page.mutedUntil[name] ?? '') || 0);
  }

  describe(name: ChannelName): Channel {
    const { mutedUntil, ledger } = this.book.page;
    const until = mutedUntil[name];
    const on = this.#isOn(name, this.context.settings());
    return {
      name,
      on,
      mutedUntil: until && Date.parse(until) > Date.now() ? until : null,
      problem: (on && this.#problems.get(name)) || null,
      waiting: ledger.outbox.filter(({ channel }) => channel === name).length,
    };
  }

  list(): Channel[] {
    return CHANNELS.map((name) => this.describe(name));
  }

  async update({ channel, on, problem }: Input<'notify.channel'>): Promise<void> {
    if (problem && problem !== this.#problems.get(channel))
      this.context.log.warn('A channel failed', { channel, problem });
    if (problem !== undefined) this.#problems.set(channel, problem);
    if (on === undefined) return;
    const others = this.book.page.enabled.filter((name) => name !== channel);
    await this.book.change({ enabled: on ? [...others, channel] : others });
  }

  mute({ channel, until }: Input<'notify.mute'>): Promise<void> {
    const changes = Object.fromEntries((channel ? [channel] : CHANNELS).map((name) => [name, until]));
    return this.book.change({ mutedUntil: { ...this.book.page.mutedUntil, ...changes } });
  }

  #isOn(name: ChannelName, settings: Settings): boolean {
    if (settings[`notify.${name}`] === 'none') return false;
    if (name === 'desktop') return this.hasDesktop;
    if (name === 'webhook') return settings['notify.webhook-url'] !== '';
    return name === 'terminal' || this.book.page.enabled.includes(name);
  }
}
