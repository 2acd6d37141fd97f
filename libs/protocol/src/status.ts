import { z } from 'zod';
import { Environment, Id, type Message, Nothing, type Operation, Time } from './define.ts';
import { STATES } from './states.ts';

export const Detail = z.object({
  /** One line for a roster: what is asked, or what went wrong. */
  text: z.string(),
  /** Names the open dialog, so that an answer can be bound to it. */
  dialog: z.string().optional(),
  tool: z.string().optional(),
  command: z.string().optional(),
  question: z.string().optional(),
  options: z.array(z.string()).optional(),
  errorKind: z.enum(['transient', 'auth', 'usage-limit', 'other']).optional(),
  resetsAt: Time.optional(),
});
export type Detail = z.infer<typeof Detail>;

export const Verdict = z.object({
  state: z.enum(STATES),
  /** The signal that decided, and the rule that read it. */
  source: z.string(),
  rule: z.string(),
  since: Time,
  detail: Detail.nullable(),
  /** A dialog, an error, or an exit in the middle of a turn. */
  needsYou: z.boolean(),
  /** Whether someone has looked since the state began. */
  seen: z.boolean(),
  /** Working, but with no progress for minutes. */
  quiet: z.boolean(),
});
export type Verdict = z.infer<typeof Verdict>;

export const Status = Verdict.extend({
  /** The agent that runs there now, which in a shell is one started by hand. */
  agent: z.string().nullable(),
  /** The agent's own title for its work. */
  topic: z.string().nullable(),
  /** The agent's id for its history, once it has said so. */
  conversation: z.object({ id: z.string(), transcript: z.string().nullable() }).nullable(),
});
export type Status = z.infer<typeof Status>;

export const statusViews = {
  statuses: { summary: 'The verdict on each session', schema: Status },
} satisfies Record<string, Message>;

export const statusEvents = {
  'session.state': {
    summary: "A session's state changed. The detail is shortened, and secrets in it are masked",
    schema: Verdict.extend({
      session: Id,
      name: z.string(),
      agent: z.string().nullable(),
      previous: z.enum(STATES),
    }),
  },
} satisfies Record<string, Message>;

export const statusOperations = {
  'status.track': {
    summary: 'Follow a session that is about to start. Gives the variables that its hooks need',
    input: z.object({ id: Id, name: z.string(), agent: z.string().nullable() }),
    output: z.object({ env: Environment, status: Status }),
  },
  'status.forget': {
    summary: 'Stop following a session',
    input: z.object({ id: Id }),
    output: Nothing,
  },
  'status.seen': {
    summary: "Mark a session's result as seen",
    input: z.object({ id: Id }),
    output: Nothing,
  },
} satisfies Record<string, Operation>;
