import * as z from 'zod';
import { Environment, Id, type Message, Nothing, type Operation, Time } from './define.ts';
import { REPORTABLE_STATES, STATES } from './states.ts';
import { Frame } from './terminal.ts';

export const Detail = z.object({
  /** One line for a roster: what is asked, or what went wrong. */
  text: z.string(),
  /** Names the open dialog, so that an answer can be bound to it. */
  dialog: z.string().optional(),
  tool: z.string().optional(),
  command: z.string().optional(),
  /** The agent itself gave all of `command`. One that was read from the screen may be cut. */
  whole: z.boolean().optional(),
  question: z.string().optional(),
  options: z.array(z.string()).optional(),
  errorKind: z.enum(['transient', 'auth', 'usage-limit', 'other']).optional(),
  resetsAt: Time.optional(),
});
export type Detail = z.infer<typeof Detail>;

export const Verdict = z.object({
  state: z.enum(STATES),
  /** The signal that decided, and the rule that read it. `working` from `keys` is a guess that awaits the agent. */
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
  /** Once the program has ended, the state that it was in. */
  lastState: z.enum(STATES).optional(),
});
export type Verdict = z.infer<typeof Verdict>;

/** What a program last said with `muster report done`. */
export const Result = z.object({ message: z.string(), time: Time });
export type Result = z.infer<typeof Result>;

export const Status = Verdict.extend({
  /** The agent that runs there now, which in a shell is one started by hand. */
  agent: z.string().nullable(),
  /** Changes when that agent is replaced, also by another run of itself. A write can be bound to it. */
  occupant: z.string(),
  /** The agent's own title for its work. */
  topic: z.string().nullable(),
  /** The agent's id for its history, once it has said so. */
  conversation: z.object({ id: z.string(), transcript: z.string().nullable() }).nullable(),
  report: Result.optional(),
});
export type Status = z.infer<typeof Status>;

/** What a program may say of itself. */
export const StatusReport = z.object({
  state: z.enum(REPORTABLE_STATES),
  message: z.string().max(10_000).optional(),
});
export type StatusReport = z.infer<typeof StatusReport>;

export const Explanation = z.object({
  status: Status,
  /** Why that rule won, in a sentence. */
  why: z.string(),
  /** The latest word of each signal that has spoken. */
  signals: z.array(z.object({ source: z.string(), says: z.string(), rule: z.string(), since: Time })),
  lastHook: Time.nullable(),
  /** The agent was launched with hooks and has run a turn, yet none has fired. */
  hooksSilent: z.boolean(),
  /** Why the agent's own rules are not in use, if they are not. */
  problem: z.string().nullable(),
});
export type Explanation = z.infer<typeof Explanation>;

export const statusViews = {
  statuses: { summary: 'The verdict on each session', schema: Status },
} satisfies Record<string, Message>;

export const statusEvents = {
  'session.state': {
    summary:
      "A session's state changed, or its next dialog opened. The detail is shortened, and secrets in it are masked",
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
  'status.halt': {
    summary: 'Declare that a session is paused or has exited, whatever its program does next',
    input: z.object({ id: Id, state: z.enum(['paused', 'exited']) }),
    output: Status,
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
  'status.report': {
    summary: "Say what state a session's program is in",
    input: StatusReport.extend({ id: Id }),
    output: Status,
  },
  'status.explain': {
    summary: 'What each signal last said of a session, and which decided',
    input: z.object({ id: Id }),
    output: Explanation,
  },
  'status.look': {
    summary:
      "Weigh a session's screen as it is now. Write with its `revision` to be sure of what the keys reach",
    input: z.object({ id: Id }),
    output: z.object({
      status: Status,
      revision: z.int(),
      /** What is typed in the input box. Null when the screen shows none. */
      draft: z.string().nullable(),
      /** Set while the screen itself shows a dialog. `selected` is the index of the option that Enter chooses. */
      dialog: z
        .object({ id: z.string().optional(), options: z.array(z.string()), selected: z.int().optional() })
        .nullable(),
      /** Whether the agent's rules can tell that a dialog is open. */
      guarded: z.boolean(),
      frame: Frame,
      /** When a key was last pressed, in milliseconds since 1970. The screen may not show its effect yet. */
      keyedAt: z.number(),
    }),
  },
} satisfies Record<string, Operation>;
