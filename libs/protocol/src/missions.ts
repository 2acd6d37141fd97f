/** A mission is a mailbox between whoever started a workspace, the parent, and the agent in it, the child. */
import * as z from 'zod';
import { Argument, Environment, Id, type Message, type Operation, Time } from './define.ts';
import { Prompt } from './driving.ts';
import { STATES } from './states.ts';

/** Who asks, by their own word. It is an agent if it says so, or if one runs in its session. */
export const Sender = z.object({ session: Id.optional(), agent: z.boolean().default(false) });
export type Sender = z.infer<typeof Sender>;

export const Letter = z.object({
  number: z.int(),
  kind: z.enum(['ask', 'reply', 'tell', 'complete']),
  from: z.enum(['parent', 'child', 'user']),
  text: z.string(),
  /** The number of the question that a reply answers. */
  answers: z.int().optional(),
  time: Time,
});
export type Letter = z.infer<typeof Letter>;

export const Mission = z.object({
  /** Its workspace's, which is also the child's. */
  id: Id,
  name: z.string(),
  /** The parent's session. Null when the user started it. */
  parent: Id.nullable(),
  /** Only the child's word makes it `completed`. It is `stopped` while its workspace is archived or has no agent. */
  state: z.enum(['active', 'completed', 'stopped']),
  /** The state of the child's session. */
  child: z.enum(STATES).nullable(),
  /** The questions that have no reply yet. */
  open: z.array(Letter),
  /** What the child said when it completed. */
  result: z.string().nullable(),
});
export type Mission = z.infer<typeof Mission>;

const Sent = z.object({ sender: Sender.prefault({}) });
const Text = Argument.trim().min(1, 'must not be empty').max(20_000, 'must be at most 20,000 characters');
/** Its workspace's name, id or branch. */
const Ref = z.string().min(1).max(4096);
/** The longest that one call waits. A caller with more patience calls again, so a restart loses nothing. */
const WaitMs = z.int().min(0).max(30_000).default(0);

export const missionEvents = {
  'mission.message': {
    summary: 'A mission got a question, a reply, an instruction or its result. The text is left out',
    schema: Letter.pick({ number: true, kind: true, from: true }).extend({ mission: Id, name: z.string() }),
  },
} satisfies Record<string, Message>;

export const missionOperations = {
  'workspaces.missions': {
    summary: 'The missions. An agent gets only those that it is the parent or the child of',
    input: Sent,
    output: z.array(Mission),
  },
  'workspaces.mission': {
    summary: 'One mission, with all its messages',
    input: Sent.extend({ mission: Ref }),
    output: Mission.extend({ messages: z.array(Letter) }),
  },
  'workspaces.ask': {
    summary: "The child's question. Asked again in the same words, it is the same question",
    input: Sent.extend({ text: Text, waitMs: WaitMs }),
    output: z.object({ question: Letter, reply: Letter.nullable() }),
  },
  'workspaces.reply': {
    summary: "The parent's or the user's answer. The first one stands",
    /** `question` may be left out when only one is open. */
    input: Sent.extend({ mission: Ref, question: z.int().optional(), text: Text }),
    output: Letter,
  },
  'workspaces.tell': {
    summary: "Give the sender's own child a prompt, through the guards of `sessions.send`",
    input: Sent.extend({ mission: Ref, text: Text, env: Environment.optional() }),
    output: Prompt,
  },
  'workspaces.complete': {
    summary: "The child's result, which ends its mission until it is told more",
    input: Sent.extend({ text: Text }),
    output: Mission,
  },
  'workspaces.inbox': {
    summary:
      "The sender's children that have a question open or have newly ended. With `waitMs` it waits for one",
    /** A mission that is named is given for as long as it is not active. */
    input: Sent.extend({ mission: Ref.optional(), waitMs: WaitMs }),
    output: z.object({ news: z.array(Mission), active: z.array(Mission) }),
  },
} satisfies Record<string, Operation>;
