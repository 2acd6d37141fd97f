import { EventEmitter } from 'node:events';
import type { Context } from '@muster/bus/context';
import { ViewPublisher } from '@muster/bus/views';
import { Prompt } from '@muster/protocol/driving';
import { MusterError } from '@muster/protocol/errors';
import { isPending } from '@muster/protocol/prompts';
import { defineFormat } from '@muster/store/format';
import { Records } from '@muster/store/records';
import * as z from 'zod';

/** Of one session. One more is refused. */
const MAX_QUEUED = 500;
/** The text of all prompts together, which is held in memory. A prompt that would pass it is refused. */
const MAX_CHARACTERS = 32 << 20;
/** Prompts that have ended are kept so that a repeated request is known. Past this the oldest is forgotten. */
const MAX_ENDED = 1000;

export const Entry = Prompt.extend({
  /** Dropped once it is sent or cancelled. */
  text: z.string(),
  /** Of the text, to tell a repeated request from another with the same id. */
  digest: z.string(),
  /** The lowest goes first. */
  rank: z.number(),
  /** Null for the agent that the session was launched with, which a resume does not replace. */
  occupant: z.string().nullable(),
  queue: z.boolean(),
  unguarded: z.boolean(),
  /** Saved before the text is written: the host, and how many writes its terminal had had. */
  before: z.object({ hostPid: z.int().nullable(), writes: z.int() }).nullable(),
});
export type Entry = z.infer<typeof Entry>;

const FORMAT = defineFormat(Entry);

/** Whether the text is all that is left of it. */
export function isUndelivered({ state }: Prompt): boolean {
  return state === 'expired' || state === 'failed';
}

function byTurn(a: Entry, b: Entry): number {
  return Number(b.state === 'typing') - Number(a.state === 'typing') || a.rank - b.rank;
}

/** Every session's queue, and the prompts that have left it. Each change is on disk before it is told. */
export class Prompts extends EventEmitter<{ change: [entry: Entry] }> {
  readonly #store: Records<Entry>;
  #entries = new Map<string, Entry>();
  #view: ViewPublisher<'prompts'> | undefined;
  #rank = 0;

  constructor(private readonly context: Context) {
    super();
    this.setMaxListeners(0);
    this.#store = new Records(context.home.data('sessions', 'prompts'), FORMAT);
  }

  async load(): Promise<void> {
    this.#entries = await this.#store.load(this.context.log);
    const entries = this.all();
    this.#rank = Math.max(0, ...entries.map(({ rank }) => Math.abs(rank)));
    const told = entries.map((entry): [string, Prompt] => [entry.id, Prompt.parse(entry)]);
    this.#view = new ViewPublisher(this.context.bus, 'prompts', told);
  }

  async close(): Promise<void> {
    this.#view?.stop();
    await this.#store.settled();
  }

  get(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  /** In the order of delivery. */
  all(): Entry[] {
    return [...this.#entries.values()].sort(byTurn);
  }

  pending(session: string): Entry[] {
    return [...this.#entries.values()]
      .filter((entry) => entry.session === session && isPending(entry))
      .sort(byTurn);
  }

  /** The prompt once it passes a test, or as it is when the time is up. */
  when(first: Entry, test: (entry: Entry) => boolean, timeoutMs: number): Promise<Entry> {
    return new Promise((resolve) => {
      let latest = first;
      const finish = (): void => {
        clearTimeout(timer);
        this.off('change', check);
        resolve(latest);
      };
      const check = (entry: Entry): void =>
        void (entry.id === first.id && test((latest = entry)) && finish());
      const timer = setTimeout(finish, timeoutMs);
      this.on('change', check);
      check(first);
    });
  }

  async add(fields: Omit<Entry, 'rank'>, place: 'first' | 'last'): Promise<void> {
    const held = [...this.#entries.values()].reduce((sum, { text }) => sum + text.length, fields.text.length);
    if (held > MAX_CHARACTERS || this.pending(fields.session).length >= MAX_QUEUED)
      throw new MusterError('refused', 'The queue is full. Wait, or make room with `muster queue cancel`.');
    await this.#save({ ...fields, rank: ++this.#rank * (place === 'first' ? -1 : 1) });
  }

  /** False if the prompt has ended meanwhile, as when it was cancelled. */
  async update(id: string, change: Partial<Entry>): Promise<boolean> {
    const entry = this.get(id);
    if (!entry || !isPending(entry)) return false;
    await this.#save({ ...entry, ...change });
    return isPending(this.get(id) ?? { state: 'cancelled' });
  }

  /** What a prompt waits for is found again after a restart, so it is not worth a write. */
  explain(id: string, reason: string | null): void {
    const entry = this.get(id);
    if (!entry || !isPending(entry) || entry.reason === reason) return;
    this.#entries.set(id, { ...entry, reason });
    this.#tell(id);
  }

  async end(id: string, state: Prompt['state'], reason: string | null = null): Promise<void> {
    const entry = this.get(id);
    if (!entry || !(isPending(entry) || state === 'cancelled')) return;
    const ended = { ...entry, state, reason };
    await this.#save({ ...ended, text: isUndelivered(ended) ? entry.text : '' });
    this.context.emit('prompt.ended', {
      prompt: id,
      session: entry.session,
      name: entry.name,
      state,
      reason,
    });
    if (this.#entries.size <= MAX_ENDED) return;
    const past = this.all().filter((each) => !isPending(each));
    await this.#forget(past.sort((a, b) => b.created.localeCompare(a.created)).slice(MAX_ENDED));
  }

  async #forget(entries: Entry[]): Promise<void> {
    for (const { id } of entries) {
      this.#entries.delete(id);
      this.#view?.delete(id);
    }
    await Promise.all(entries.map(({ id }) => this.#store.remove(id)));
  }

  async #save(entry: Entry): Promise<void> {
    const before = this.get(entry.id);
    this.#entries.set(entry.id, entry);
    try {
      await this.#store.save(entry.id, entry);
    } catch (error) {
      if (!before) this.#entries.delete(entry.id);
      else if (this.get(entry.id) === entry) this.#entries.set(entry.id, before);
      throw error;
    }
    this.#tell(entry.id);
  }

  #tell(id: string): void {
    const entry = this.get(id);
    if (!entry) return;
    this.#view?.set(id, Prompt.parse(entry));
    this.emit('change', entry);
  }
}
