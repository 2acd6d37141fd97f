/** A reply counts once the transcript has it and the verdict says that no more is coming. Either can be first. */
import { type Exchange, follow } from '@muster/agents/transcripts/exchange';
import type { Entry } from '@muster/agents/transcripts/format';
import type { Position } from '@muster/agents/transcripts/transcript';
import type { Input, Output } from '@muster/protocol/catalog';
import type { Reply } from '@muster/protocol/conversation';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import type { SessionRecord } from '../record.ts';
import type { Roster } from '../roster.ts';
import type { Conversations } from './conversations.ts';
import { transcriptOf } from './files.ts';
import { TRAIL_MS } from './follower.ts';

type Request = Input<'sessions.reply'>;

/** Reads on through a transcript, from the moment that was asked about. */
class ExchangeReader {
  #at: { path: string; position: Position } | undefined;
  #exchange: Exchange;

  constructor(private readonly request: Request) {
    this.#exchange = { begun: !request.prompted };
  }

  async read(record: SessionRecord): Promise<Exchange> {
    const { since, prompted } = this.request;
    const transcript = await transcriptOf(record);
    if (!transcript) return this.#exchange;
    const isEarlier = (entry: Entry): boolean =>
      (entry.kind === 'reply' || (entry.kind === 'turn' && entry.role === 'user')) && entry.time < since;
    if (this.#at?.path !== transcript.path)
      this.#at = { path: transcript.path, position: await transcript.after(isEarlier) };
    for await (const entries of transcript.read(this.#at.position)) {
      // Whoever waits for any reply waits past a turn that gave none.
      const heard = entries.map((entry): Entry =>
        entry.kind === 'failure' && !prompted ? { ...entry, kind: 'more' } : entry,
      );
      this.#exchange = heard.reduce((exchange, entry) => follow(exchange, entry, since), this.#exchange);
      if (this.#exchange.settled) break;
    }
    return this.#exchange;
  }
}

function noReply({ name }: Session, why: string): MusterError {
  return new MusterError('failed', `${name} ${why}. \`muster read ${name}\` shows its screen.`);
}

function whyNot({ state, detail }: Session): string {
  if (state === 'error') return `failed before it replied: ${detail?.text ?? 'an error'}`;
  if (state === 'paused') return 'was paused before it replied';
  return state === 'exited' ? 'exited before it replied' : 'was interrupted before it replied';
}

/** The reply, or nothing while one may still come. Throws when none will. */
export function judge(
  session: Session,
  exchange: Exchange | undefined,
  { since, prompted }: Request,
  now: number,
): Reply | undefined {
  const { state, report } = session;
  const { ending, settled } = exchange ?? {};
  const atRest = !['starting', 'working', 'permission', 'question'].includes(state);
  const turnOver = hasEnded(state) || (atRest && session.since >= since);
  const overdue = atRest && now >= overdueAt(session, since);
  if (ending?.kind === 'reply' && (settled || turnOver || overdue))
    return { text: ending.text, time: ending.time, source: 'transcript' };
  if (!exchange && report && report.time >= since)
    return { text: report.message, time: report.time, source: 'report' };
  if (hasEnded(state)) throw noReply(session, whyNot(session));
  if (!prompted) return undefined;
  if (ending && settled) throw noReply(session, 'went on to the next prompt with no reply to this one');
  if (turnOver && (ending || state === 'error' || state === 'interrupted'))
    throw noReply(session, whyNot(session));
  if (exchange && overdue) throw noReply(session, 'has finished, but its transcript shows no reply');
  return undefined;
}

function overdueAt(session: Session, since: string): number {
  return Math.max(Date.parse(session.since), Date.parse(since)) + TRAIL_MS;
}

export async function findReply(
  conversations: Conversations,
  roster: Roster,
  asked: Request,
): Promise<Output<'sessions.reply'>> {
  const request = { ...asked, since: new Date(asked.since).toISOString() };
  const { id } = roster.find(request.session, true);
  const reader = new ExchangeReader(request);
  const look = async (): Promise<Reply | undefined> => {
    // The verdict is taken first, so that it is never newer than what was read.
    const [session, record] = [roster.find(id), roster.record(id)];
    const exchange = record?.transcripts && (await reader.read(record));
    return judge(session, exchange, request, Date.now());
  };
  const giveUp = Date.now() + request.waitMs;
  return { reply: (await conversations.when(id, look, giveUp)) ?? null };
}
