import type { Context } from '@muster/bus/context';
import type { Input, Output } from '@muster/protocol/catalog';
import type { PastSession } from '@muster/protocol/conversation';
import { Time } from '@muster/protocol/define';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import { defineFormat } from '@muster/store/format';
import { Records } from '@muster/store/records';
import type * as z from 'zod';
import { findNamed } from '../names.ts';
import { SessionRecord, usageOf } from '../record.ts';
import type { Roster } from '../roster.ts';

const Dismissed = SessionRecord.extend({ ended: Time });
type Dismissed = z.infer<typeof Dismissed>;

const latestFirst = (a: { ended: string }, b: { ended: string }): number => b.ended.localeCompare(a.ended);

function summarise(record: SessionRecord, state: PastSession['state'], ended: string): PastSession {
  const { id, name, program, label, opening = null, topic = opening, conversation, cwd, created } = record;
  const agent = program.kind === 'agent' ? program.agent : null;
  const talk = { topic, conversation: conversation?.id ?? null, usage: usageOf(record) };
  return { id, name, agent, program: label, state, ...talk, cwd, created, ended };
}

function fits(past: PastSession, { agent, cwd, since, text = '' }: Input<'sessions.history'>): boolean {
  return (
    (!agent || past.agent === agent.toLowerCase()) &&
    (!cwd || `${past.cwd}/`.startsWith(cwd.replace(/\/*$/, '/'))) &&
    (!since || Date.parse(past.ended) >= Date.parse(since)) &&
    [past.name, past.topic, past.cwd].some((field) => field?.toLowerCase().includes(text.toLowerCase()))
  );
}

/** The records of dismissed sessions, as many as `sessions.history`. They are read when first asked for. */
export class History {
  readonly #store: Records<Dismissed>;
  #loaded: Promise<Map<string, Dismissed>> | undefined;

  constructor(
    private readonly context: Context,
    private readonly roster: Roster,
  ) {
    this.#store = new Records(context.home.data('sessions', 'history'), defineFormat(Dismissed));
  }

  /** Every session that is known, on the roster or not. */
  async all(): Promise<SessionRecord[]> {
    return [...this.roster.names(), ...(await this.#dismissed())];
  }

  /** A name on the roster wins. Dismissed sessions can share one, and then it takes the id. */
  async find(reference: string, allowPrefix = false): Promise<SessionRecord> {
    const isNamed = ({ id, name }: SessionRecord): boolean => id === reference || name === reference;
    const present = this.roster.names();
    const past = present.some(isNamed) ? [] : (await this.#dismissed()).filter(isNamed);
    if (past.length <= 1) return past[0] ?? findNamed(reference, present, allowPrefix);
    const next = `Give the id of one, from \`muster history ${reference}\`.`;
    throw new MusterError('not-found', `${past.length} past sessions had the name "${reference}". ${next}`);
  }

  async list(filter: Input<'sessions.history'>): Promise<Output<'sessions.history'>> {
    const dismissed = (await this.#dismissed()).map((record) => summarise(record, 'dismissed', record.ended));
    const ended = this.roster.list().flatMap(({ id, state, since }) => {
      const record = this.roster.record(id);
      return record && hasEnded(state) ? summarise(record, state, since) : [];
    });
    const all = [...ended, ...dismissed].filter((past) => fits(past, filter)).sort(latestFirst);
    return { sessions: all.slice(0, filter.limit), total: all.length };
  }

  /** Takes in a session that is about to leave the roster, and drops the oldest. */
  async keep({ id, since }: Session): Promise<void> {
    const records = await this.#load();
    const record = this.roster.record(id);
    if (!record) return;
    records.set(id, { ...record, ended: since });
    // Dismissing is how room is made on a full disk, so it goes on without this.
    await this.#store
      .save(id, { ...record, ended: since })
      .catch((error: unknown) =>
        this.context.log.warn('A session is missing from the history', { id, error }),
      );
    const surplus = [...records.values()]
      .sort(latestFirst)
      .slice(this.context.settings()['sessions.history']);
    await Promise.all(surplus.map((old) => this.drop(old.id)));
  }

  async drop(id: string): Promise<void> {
    if ((await this.#load()).delete(id)) await this.#store.remove(id);
  }

  #load(): Promise<Map<string, Dismissed>> {
    return (this.#loaded ??= this.#store.load(this.context.log));
  }

  /** A crash in the middle of a move leaves a session in both places, and the roster's is the true one. */
  async #dismissed(): Promise<Dismissed[]> {
    return [...(await this.#load()).values()].filter(({ id }) => !this.roster.record(id));
  }
}
