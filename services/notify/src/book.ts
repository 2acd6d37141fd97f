import type { Context } from '@muster/bus/context';
import { ViewPublisher } from '@muster/bus/views';
import { CHANNELS } from '@muster/protocol/alerts';
import { Time } from '@muster/protocol/define';
import { messageOf } from '@muster/protocol/errors';
import { defineFormat } from '@muster/store/format';
import { Records } from '@muster/store/records';
import * as z from 'zod';
import { EMPTY_LEDGER, Ledger } from './policy/ledger.ts';

const Page = z.object({
  ledger: Ledger,
  /** The channels of other services that have been set up. */
  enabled: z.array(z.enum(CHANNELS)),
  mutedUntil: z.partialRecord(z.enum(CHANNELS), Time.nullable()),
  /** The time of the last event that was weighed. */
  heardUntil: Time,
});
export type Page = z.infer<typeof Page>;

const NAME = 'alerts';

/**
 * What the service must not forget, in one file so that a crash leaves the feed and the outbox in step. It is
 * published only once it is written: a channel never acts on what a restart would decide a second time.
 */
export class Book {
  #published: Ledger;
  #writing: Promise<unknown> = Promise.resolve();
  #nextWrite: Promise<void> | undefined;
  readonly #activity: ViewPublisher<'activity'>;
  readonly #dispatches: ViewPublisher<'dispatches'>;

  static async open(context: Context): Promise<Book> {
    const store = new Records(context.home.data('notify', 'feed'), defineFormat(Page));
    const fresh = { ledger: EMPTY_LEDGER, enabled: [], mutedUntil: {}, heardUntil: new Date().toISOString() };
    const saved = (await store.load(context.log)).get(NAME);
    const book = new Book(context, store, saved ?? fresh);
    if (!saved) void book.change({});
    return book;
  }

  private constructor(
    private readonly context: Context,
    private readonly store: Records<Page>,
    public page: Page,
  ) {
    const { entries, outbox } = (this.#published = page.ledger);
    this.#activity = new ViewPublisher(
      context.bus,
      'activity',
      entries.map(({ alert }) => [alert.id, alert]),
    );
    this.#dispatches = new ViewPublisher(
      context.bus,
      'dispatches',
      outbox.map((each) => [String(each.seq), each]),
    );
  }

  /** Resolves once the change is on disk. Changes that come during one write share the next. */
  change(changes: Partial<Page>): Promise<void> {
    this.page = { ...this.page, ...changes };
    if (!this.#nextWrite) {
      this.#nextWrite = this.#writing.then(() => this.#write());
      this.#writing = this.#nextWrite.catch((error: unknown) =>
        this.context.log.warn('Alerts were not saved', { cause: messageOf(error) }),
      );
    }
    return this.#nextWrite;
  }

  /** It is saved with the next change. Until then a restart only reads some events again. */
  heard(time: string): void {
    if (Time.safeParse(time).success) this.page = { ...this.page, heardUntil: time };
  }

  async close(): Promise<void> {
    await this.#writing;
    this.#activity.stop();
    this.#dispatches.stop();
  }

  async #write(): Promise<void> {
    const { page } = this;
    this.#nextWrite = undefined;
    // On a full disk, an alert that might be told twice is better than none.
    await this.store.save(NAME, page).finally(() => this.#publish(page.ledger));
  }

  #publish(ledger: Ledger): void {
    const waiting = new Set(this.#published.outbox);
    for (const dispatch of ledger.outbox) {
      if (!waiting.delete(dispatch)) this.#dispatches.set(String(dispatch.seq), dispatch);
    }
    for (const { seq } of waiting) this.#dispatches.delete(String(seq));

    const known = new Map(this.#published.entries.map(({ alert }) => [alert.id, alert]));
    for (const { alert } of ledger.entries) {
      const { id, kind, session, workspace, ended } = alert;
      const before = known.get(id);
      known.delete(id);
      if (alert === before) continue;
      this.#activity.set(id, alert);
      const brief = { alert: id, kind, session, workspace };
      if (!before) this.context.emit('alert.raised', brief);
      if (ended && !before?.ended) this.context.emit('alert.ended', { ...brief, why: ended });
    }
    for (const id of known.keys()) this.#activity.delete(id);
    this.#published = ledger;
  }
}
