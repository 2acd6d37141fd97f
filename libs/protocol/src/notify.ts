/** Alerts, the feed that keeps them, the channels that carry them, and keep-awake. */
import * as z from 'zod';
import { ALERT_KINDS, CHANNELS } from './alerts.ts';
import { Id, type Message, Nothing, type Operation, Time } from './define.ts';
import { Report } from './terminal.ts';

const ChannelName = z.enum(CHANNELS);

/** One cause, told once. Its texts are plain: a face must escape them. */
export const Alert = z.object({
  id: Id,
  kind: z.enum(ALERT_KINDS),
  time: Time,
  /** One line, such as "claude-1 needs permission". */
  title: z.string(),
  /** What is asked or said. A dialog's is shortened and masked; `sessions.find` has the whole. */
  body: z.string(),
  session: Id.nullable(),
  /** The dialog that it is about, to bind `sessions.answer` to. */
  dialog: z.string().nullable(),
  workspace: Id.nullable(),
  /** The pull request. */
  url: z.string().nullable(),
  read: z.boolean(),
  /**
   * Why it no longer stands. `settled`: the dialog was answered, the agent went on, or the checks passed.
   * `seen`: the user looked at the result. `gone`: its session ended or left the roster.
   */
  ended: z.enum(['settled', 'seen', 'gone']).nullable(),
});
export type Alert = z.infer<typeof Alert>;

/** What the policy has decided that one channel should do. It is on disk before anyone hears of it. */
export const Dispatch = z.object({
  /** Only ever grows. A channel that stores the last one that it handled repeats none after a crash. */
  seq: z.int(),
  channel: ChannelName,
  /** `raise` and `remind` show a new message. `withdraw` says that alerts in an earlier one have ended. */
  action: z.enum(['raise', 'remind', 'withdraw']),
  /** Names the message: the `seq` that showed it. A `withdraw` may name one that the channel never got. */
  message: z.int(),
  title: z.string(),
  body: z.string(),
  /** Several are a folded burst, most urgent first and at most 50. For `withdraw`, those that ended. */
  alerts: z.array(Alert),
  /** How many alerts of the message still stand. At 0 it can be taken down. */
  standing: z.int(),
});
export type Dispatch = z.infer<typeof Dispatch>;

export const Channel = z.object({
  name: ChannelName,
  /** It is set up. Nothing is dispatched to a channel that is off. */
  on: z.boolean(),
  mutedUntil: Time.nullable(),
  /** Why it last failed, until it next succeeds. */
  problem: z.string().nullable(),
  /** Dispatches that it has not yet acknowledged. */
  waiting: z.int(),
});
export type Channel = z.infer<typeof Channel>;

export const Awake = z.object({
  /** The system is being kept from sleeping. */
  active: z.boolean(),
  /** Who asks for that. The user's own hold is named first. */
  source: z.enum(['manual', 'automatic']).nullable(),
  /** When it lets go, if that is known. */
  until: Time.nullable(),
  /** The names of the agents that work. */
  working: z.array(z.string()),
  /** Why it is not held although it is asked for. */
  problem: z.string().nullable(),
});
export type Awake = z.infer<typeof Awake>;

export const notifyViews = {
  activity: { summary: 'The feed: each alert that stands, and the last 500 others', schema: Alert },
  dispatches: { summary: 'What each channel has yet to do, until it acknowledges it', schema: Dispatch },
} satisfies Record<string, Message>;

const Brief = Alert.pick({ kind: true, session: true, workspace: true }).extend({ alert: Id });

export const notifyEvents = {
  'alert.raised': { summary: 'An alert joined the feed', schema: Brief },
  'alert.ended': { summary: "An alert's cause ended", schema: Brief.extend({ why: Alert.shape.ended }) },
} satisfies Record<string, Message>;

const Problem = z.string().max(1000).nullable();

export const notifyOperations = {
  'notify.send': {
    summary: 'Raise an alert with a message of your own. Answers once it is on disk',
    input: z.object({
      text: z.string().trim().min(1, 'must not be empty').max(100_000, 'must be at most 100,000 characters'),
      title: z.string().trim().max(200, 'must be at most 200 characters').optional(),
      session: Id.optional(),
    }),
    output: Alert,
  },
  'notify.activity': {
    summary: 'The feed, newest first',
    input: z.object({ unread: z.boolean().default(false), limit: z.int().min(1).optional() }),
    output: z.array(Alert),
  },
  'notify.read': {
    summary: 'Mark these alerts as read, or all of them',
    input: z.object({ alerts: z.array(Id).optional() }),
    output: Nothing,
  },
  'notify.typing': {
    summary: 'A viewer says, at most every few seconds, that the user types in a session, or has `left` it',
    input: z.object({ id: Id, left: z.boolean().default(false) }),
    output: Nothing,
  },
  'notify.reports': {
    summary: "Take in a program's own notices: OSC 9, 99 and 777",
    input: z.object({ id: Id, reports: z.array(Report).max(100) }),
    output: Nothing,
  },
  'notify.channels': { summary: 'Each channel and its health', input: Nothing, output: z.array(Channel) },
  'notify.channel': {
    summary:
      'A channel says whether it is set up, which lasts, or what is wrong with it. Off drops its dispatches',
    input: z.object({ channel: ChannelName, on: z.boolean().optional(), problem: Problem.optional() }),
    output: Channel,
  },
  'notify.acknowledge': {
    summary: 'A channel is done with its dispatches up to `seq`. It may say so again',
    input: z.object({ channel: ChannelName, seq: z.int() }),
    output: Nothing,
  },
  'notify.mute': {
    summary: 'Silence one channel, or all, until a time; null ends that. Waits that outlast it are told then',
    input: z.object({ channel: ChannelName.optional(), until: Time.nullable() }),
    output: z.array(Channel),
  },
  'notify.awake': {
    summary: "Whether the system is kept awake. With `hold`, first take or release the user's own hold",
    input: z.object({
      hold: z.boolean().optional(),
      forMs: z
        .int()
        .positive()
        .max(2 ** 31)
        .optional(),
    }),
    output: Awake,
  },
} satisfies Record<string, Operation>;
