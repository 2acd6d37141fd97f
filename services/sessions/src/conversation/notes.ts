/** What a session's record learns from its verdict and its transcript. */
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { withoutPrompt } from '@muster/agents/once';
import type { Conversation } from '@muster/agents/transcripts/format';
import { NO_USAGE } from '@muster/agents/transcripts/tally';
import type { Status } from '@muster/protocol/status';
import { printable } from '@muster/protocol/text';
import type { SessionRecord } from '../record.ts';

const OPENING_LENGTH = 100;

/** The change for an agent that has gone on to another conversation, or to one that is not known. */
export function movedTo(
  record: SessionRecord,
  conversation: Conversation | undefined,
): Partial<SessionRecord> {
  if (!record.conversation) return { conversation };
  // The model and the subscription stay the same.
  const usage = record.tally && { ...record.tally.usage, contextTokens: null, tokens: NO_USAGE.tokens };
  return {
    conversation,
    prompted: false,
    topic: undefined,
    opening: undefined,
    counted: 0,
    tally: usage && { usage },
  };
}

/** Only the agent knows which of the user's arguments is a prompt, and a resume must not give that again. */
export function openedWith({ program }: SessionRecord, prompt: string): Partial<SessionRecord> {
  const opening = printable(prompt.slice(0, OPENING_LENGTH));
  if (program.kind !== 'agent') return { opening };
  return { opening, program: { ...program, args: withoutPrompt(program.args, prompt) } };
}

function conversationChange(record: SessionRecord, said: Conversation | null): Partial<SessionRecord> {
  if (!said) return {};
  if (said.id !== record.conversation?.id) return movedTo(record, said);
  // On a resume, Gemini names a file that it then deletes.
  const known = record.conversation.transcript;
  return said.transcript &&
    said.transcript !== known &&
    !(known && existsSync(known)) &&
    existsSync(said.transcript)
    ? { conversation: said }
    : {};
}

/** `rested` says that the program has been at its prompt, so that its output is no longer its start-up. */
export function notesFrom(
  record: SessionRecord,
  status: Status,
  rested: boolean,
): Partial<SessionRecord> | undefined {
  const change = record.program.kind === 'agent' ? conversationChange(record, status.conversation) : {};
  const guessed = ['output', 'title', 'keys'].includes(status.source);
  const turn = status.state === 'working' && (rested || !guessed);
  if (turn || (status.state === 'done' && !guessed)) change.prompted = true;
  if (status.topic) change.topic = status.topic;
  return isDeepStrictEqual({ ...record, ...change }, record) ? undefined : change;
}
