/** Giving an agent prompts, answers and keys. The guards are in the service, and on unless a request lifts them. */
import * as z from 'zod';
import { Environment, Id, type Message, type Operation, Time } from './define.ts';
import { SessionRef } from './sessions.ts';

const PROMPT_STATES = [
  'queued',
  /** Its text is going into the input box, or is there and awaits Enter or the start of the turn. */
  'typing',
  /** The agent has begun its turn. */
  'started',
  /** It was typed and Enter was pressed, where no turn can be seen to start: a shell, a slash command. */
  'typed',
  /** It could not be typed at once, and was not to be queued. */
  'refused',
  'cancelled',
  'expired',
  /** It was not sent, or may not have been. It is never typed again. */
  'failed',
] as const;

/** A prompt on its way, or what became of it. */
export const Prompt = z.object({
  id: Id,
  session: Id,
  /** The session's name when it was sent. */
  name: z.string(),
  state: z.enum(PROMPT_STATES),
  /** What it waits for, or why it was not sent, as a clause such as "it is working". */
  reason: z.string().nullable(),
  /** The start of its text, on one line. */
  preview: z.string(),
  created: Time,
  expires: Time,
  /** Just before Enter was first pressed. Whatever the agent said earlier is no reply to it. */
  entered: Time.nullable(),
});
export type Prompt = z.infer<typeof Prompt>;

export const Choice = z.discriminatedUnion('kind', [
  /** This once, never "always". */
  z.object({ kind: z.literal('allow') }),
  z.object({ kind: z.literal('deny'), reason: z.string().max(10_000).optional() }),
  /** Counts from 1 through the `options` of the session's `detail`. */
  z.object({ kind: z.literal('option'), number: z.int().min(1) }),
  /** An option's label, or else the user's own answer to a question. */
  z.object({ kind: z.literal('text'), text: z.string().min(1).max(10_000) }),
]);
export type Choice = z.infer<typeof Choice>;

/** A prompt's id, or the name that its sender gave it. */
const PromptRef = z.string().min(1).max(500);
/** By default a call ends before its caller's own time-out would. */
const WaitMs = z.int().min(0).max(30_000).default(8000);

const Target = z.object({
  session: SessionRef,
  /** From a listing. The write is refused if the session has another occupant by now. */
  occupant: z.string().max(100).optional(),
});

export const drivingViews = {
  prompts: { summary: 'Prompts that wait, and what became of recent ones', schema: Prompt },
} satisfies Record<string, Message>;

export const drivingEvents = {
  'prompt.ended': {
    summary: 'A prompt left the queue, sent or not',
    schema: Prompt.pick({ session: true, name: true, state: true, reason: true }).extend({ prompt: Id }),
  },
} satisfies Record<string, Message>;

export const drivingOperations = {
  'sessions.send': {
    summary:
      'Give an agent a prompt. Answers `started`, `typed`, or `queued` or `typing` with what it waits for. One that is lost is an error',
    input: Target.extend({
      /** At most 1 MB. */
      text: z.string(),
      /**
       * Any name that the caller gives this prompt. A repeat, also after a restart, types nothing and tells how the
       * first went, unless that was refused. The same name with other text or another session is refused.
       */
      prompt: PromptRef.optional(),
      /** How long to wait for it to settle. */
      waitMs: WaitMs,
      /** Without it, a prompt that cannot be typed now is refused. */
      queue: z.boolean().default(true),
      /** Lets the text be run as a command: in a session with no agent, or when it starts with `!`. */
      toShell: z.boolean().default(false),
      /** Lets it go to an agent whose dialogs cannot be seen, where Enter might approve one. */
      unguarded: z.boolean().default(false),
      /** The variables with which a paused session is resumed. Without them, a login shell's. */
      env: Environment.optional(),
    }),
    output: Prompt,
  },
  'sessions.prompt': {
    summary:
      'A prompt, once it has ended, or with `settled` once it has to wait for someone, or when `waitMs` is up',
    input: z.object({
      prompt: PromptRef,
      until: z.enum(['settled', 'ended']).default('ended'),
      waitMs: WaitMs,
    }),
    output: Prompt,
  },
  'sessions.continue': {
    summary: 'Tell an agent whose turn failed or was cut short to go on, ahead of its queue',
    input: Target.extend({ env: Environment.optional() }),
    output: Prompt,
  },
  'sessions.queue': {
    summary: 'The prompts that wait, in order, and those that expired or failed',
    input: z.object({ session: SessionRef.optional() }),
    output: z.array(Prompt.extend({ text: z.string() })),
  },
  'sessions.cancel': {
    summary: 'Take a prompt off the queue',
    input: z.object({ prompt: PromptRef }),
    output: Prompt,
  },
  'sessions.answer': {
    summary: 'Answer one dialog. The first answer wins, and a later one is refused',
    input: Target.extend({
      choice: Choice,
      /** The `dialog` of the session's `detail` that the user saw. Without it, the one that is open now. */
      dialog: z.string().max(100).optional(),
    }),
    output: z.object({
      session: Id,
      name: z.string(),
      dialog: z.string(),
      /** What was asked, and the answer in words. */
      asked: z.string(),
      answer: z.string(),
      via: z.enum(['channel', 'keys']),
    }),
  },
  'sessions.interrupt': {
    summary: "Stop an agent's turn, with its own key for that. Refused when it is in none",
    input: Target,
    output: z.object({ session: Id, name: z.string() }),
  },
  'sessions.keys': {
    summary: 'Press named keys, such as `escape` or `ctrl-c`, whatever the screen shows',
    input: Target.extend({ keys: z.array(z.string().max(100)).min(1).max(200) }),
    output: z.object({ session: Id, name: z.string() }),
  },
} satisfies Record<string, Operation>;

export const decisionOperations = {
  'status.decide': {
    summary:
      "Answer a dialog through the agent's waiting hook, if it has one that can. Faces call `sessions.answer`",
    input: z.object({ id: Id, dialog: z.string().max(100), choice: Choice }),
    output: z.object({
      /** `withReason` says whether a denial's reason went with it. */
      decision: z.object({ answer: z.string(), withReason: z.boolean() }).nullable(),
    }),
  },
} satisfies Record<string, Operation>;
