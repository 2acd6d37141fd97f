import * as z from 'zod';
import { Environment, Id, type Message, type Operation, Path, Time } from './define.ts';
import { Session, SessionRef } from './sessions.ts';
import { Size } from './terminal.ts';
import { Usage } from './usage.ts';

/** The longest that one call waits. A caller with more patience calls again, so a restart loses nothing. */
const WaitMs = z.int().min(0).max(30_000).default(0);

/** One message of a conversation. A `tool` turn is a call, without its result. */
export const Turn = z.object({ role: z.enum(['user', 'assistant', 'tool']), text: z.string(), time: Time });
export type Turn = z.infer<typeof Turn>;

/** A place in a conversation, to hand back as it is. */
export const Cursor = z.object({
  conversation: z.string(),
  offset: z.int().min(0),
  recent: z.array(z.string()).max(100),
});
export type Cursor = z.infer<typeof Cursor>;

export const Reply = z.object({ text: z.string(), time: Time, source: z.enum(['transcript', 'report']) });
export type Reply = z.infer<typeof Reply>;

/** A session that has ended, on the roster or not. */
export const PastSession = z.object({
  id: Id,
  name: z.string(),
  agent: z.string().nullable(),
  program: z.string(),
  state: z.enum(['paused', 'exited', 'dismissed']),
  topic: z.string().nullable(),
  conversation: z.string().nullable(),
  usage: Usage.nullable(),
  cwd: z.string(),
  created: Time,
  ended: Time,
});
export type PastSession = z.infer<typeof PastSession>;

const ConversationId = z
  .string()
  .max(4096)
  .regex(/^[^-\p{Cc}]\P{Cc}*$/u, 'must be one line that does not start with "-"');

export const conversationEvents = {
  'session.resumed': {
    summary: "A session's program was started again",
    schema: z.object({ session: Id, name: z.string(), agent: z.string().nullable(), cwd: z.string() }),
  },
} satisfies Record<string, Message>;

export const conversationOperations = {
  'sessions.transcript': {
    summary: "A page of a session's conversation. With `waitMs` it waits for one that is not empty",
    input: z.object({
      session: SessionRef,
      /** Where the last page ended. Without it, the start or the `last` few turns. */
      after: Cursor.nullish(),
      last: z.int().positive().optional(),
      waitMs: WaitMs,
    }),
    output: z.object({
      id: Id,
      turns: z.array(Turn),
      cursor: Cursor.nullable(),
      /** The next page is there already. */
      more: z.boolean(),
      running: z.boolean(),
    }),
  },
  'sessions.reply': {
    summary: "An agent's first reply after a moment, or null if there is none yet",
    input: z.object({
      session: SessionRef,
      since: Time,
      /** Only the reply to the first prompt after `since` will do, and it is an error if that gets none. */
      prompted: z.boolean().default(false),
      waitMs: WaitMs,
    }),
    output: z.object({ reply: Reply.nullable() }),
  },
  'sessions.search': {
    summary: 'Find text, in any letter case, in the conversations of present and past sessions',
    input: z.object({
      text: z.string().min(1).max(1000),
      session: SessionRef.optional(),
      limit: z.int().min(1).max(10_000).default(200),
    }),
    output: z.object({
      /** `text` is the line of the turn that matched. */
      matches: z.array(Turn.extend({ id: Id, name: z.string() })),
      truncated: z.boolean(),
    }),
  },
  'sessions.history': {
    summary: 'The sessions that have ended, dismissed ones too, latest first',
    input: z.object({
      agent: z.string().max(200).optional(),
      /** Only in this folder or below it. */
      cwd: Path.optional(),
      since: Time.optional(),
      /** In the name, the topic or the folder. */
      text: z.string().max(1000).optional(),
      limit: z.int().min(1).default(50),
    }),
    output: z.object({ sessions: z.array(PastSession), total: z.int() }),
  },
  'sessions.resume': {
    summary: 'Start a paused, exited or dismissed session again, in its own conversation',
    input: z.object({
      session: SessionRef,
      /** The caller's variables. Without them, the session gets a login shell's. */
      env: Environment.optional(),
      size: Size.optional(),
      /** Opens this conversation and not the one on record. */
      conversation: ConversationId.optional(),
      /** Starts a new conversation. */
      fresh: z.boolean().default(false),
      /** Someone is there to choose from the agent's own list, if the conversation is in doubt. */
      picker: z.boolean().default(false),
    }),
    output: Session.extend({
      /** `note` says why the picker opened. */
      resumed: z.enum(['exact', 'fresh', 'picker', 'already']),
      note: z.string().nullable(),
    }),
  },
  'sessions.pause': {
    summary:
      'End a finished agent to free its memory, until it is resumed. Refused if anything would be lost',
    input: z.object({ session: SessionRef }),
    output: Session,
  },
} satisfies Record<string, Operation>;
