import { type Position, start, type Transcript, turnsOf } from '@muster/agents/transcripts/transcript';
import type { Input, Output } from '@muster/protocol/catalog';
import type { Turn } from '@muster/protocol/conversation';
import { MusterError } from '@muster/protocol/errors';
import type { SessionRecord } from '../record.ts';
import type { Conversations } from './conversations.ts';
import { transcriptOf } from './files.ts';

/** A page ends with the turn that takes it past this many characters. */
const PAGE_LENGTH = 500_000;
/** `last` is held in memory to be cut to size. Past this it is the whole conversation that is wanted. */
const MAX_LAST = 1000;

type Page = Output<'sessions.transcript'>;
type Request = Input<'sessions.transcript'>;

async function fill(
  transcript: Transcript,
  position: Position,
  last?: number,
): Promise<Pick<Page, 'turns' | 'more'>> {
  const turns: Turn[] = [];
  let length = 0;
  for await (const entries of transcript.read(position)) {
    const found = turnsOf(entries);
    turns.push(...found);
    if (last) turns.splice(0, turns.length - last);
    length += found.reduce((sum, { text }) => sum + text.length + 100, 0);
    if (!last && length > PAGE_LENGTH) return { turns, more: true };
  }
  return { turns, more: false };
}

async function pageOf(record: SessionRecord, running: boolean, { after, last }: Request): Promise<Page> {
  const { id, name, conversation, prompted } = record;
  const transcript = await transcriptOf(record);
  if (!transcript || !conversation) {
    if (running || !prompted) return { id, turns: [], cursor: after ?? null, more: false, running };
    throw new MusterError('not-found', `${name}'s transcript cannot be found. Try --source history.`);
  }
  const goesOn = after?.conversation === conversation.id && !(await transcript.lost(after));
  const tail = after ? undefined : last;
  const position = goesOn ? structuredClone(after) : tail ? await transcript.beforeLast(tail) : start();
  const page = await fill(transcript, position, tail);
  return { id, ...page, cursor: { ...position, conversation: conversation.id }, running };
}

export async function readPage(
  conversations: Conversations,
  record: SessionRecord,
  request: Request,
): Promise<Page> {
  const { id, name, label } = record;
  if (!record.transcripts) {
    const what =
      record.program.kind === 'agent'
        ? `Muster cannot read ${label}'s transcripts`
        : `${name} was not started as an agent, so it has no transcript`;
    throw new MusterError('refused', `${what}. Use --source history.`);
  }
  if ((request.last ?? 0) > MAX_LAST)
    throw new MusterError(
      'usage',
      `At most the last ${MAX_LAST} turns can be asked for. Leave out --lines to get all.`,
    );
  const deadline = Date.now() + request.waitMs;
  let page: Page | undefined;
  const look = async (): Promise<Page | undefined> => {
    const after = page?.cursor ?? request.after;
    page = await pageOf(conversations.latest(record), conversations.isRunning(id), { ...request, after });
    return page.turns.length > 0 || !page.running ? page : undefined;
  };
  await conversations.when(id, look, deadline);
  return page as Page;
}
