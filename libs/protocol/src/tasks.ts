import * as z from 'zod';
import { Argument, Environment, Id, type Message, type Operation, Time } from './define.ts';
import { DiffSize, FileDiff, Folder } from './git.ts';
import { Tokens, UsageWindow } from './usage.ts';

export const TaskState = z.enum([
  'queued',
  'running',
  'done',
  'failed',
  'timeout',
  'cancelled',
  'over-budget',
]);
export type TaskState = z.infer<typeof TaskState>;

/** One line of a task's log. But for a `note`, which is Muster's, the text is the agent's and not to be trusted. */
export const Step = z.object({
  time: Time,
  kind: z.enum(['note', 'say', 'command', 'edit', 'tool', 'error']),
  text: z.string(),
});
export type Step = z.infer<typeof Step>;

/** What a task changed: one commit on a branch of the caller's repository. */
export const Work = z.object({
  /** `open` has a worktree and a branch, `shelved` only the branch, and `applied` is in the caller's checkout. */
  state: z.enum(['open', 'shelved', 'applied']),
  branch: z.string(),
  worktree: z.string().nullable(),
  commit: z.string(),
  size: DiffSize,
  /** How many of its files configure tools or run code. */
  sensitive: z.int(),
});
export type Work = z.infer<typeof Work>;

export const Task = z.object({
  id: Id,
  agent: z.string(),
  /** The one that the agent says it used, or else the one that was asked for. */
  model: z.string().nullable(),
  /** The start of the prompt, as one line. Empty once the task's content has aged out. */
  title: z.string(),
  /** The name of the repository's main checkout, which budgets go by. */
  project: z.string(),
  /** The checkout that it started from, and that it is applied to. */
  root: z.string(),
  /** The session that asked for it. */
  session: Id.nullable(),
  state: TaskState,
  /** Why it did not end as `done`. It may quote the agent. */
  error: z.string().nullable(),
  created: Time,
  started: Time.nullable(),
  ended: Time.nullable(),
  timeoutMs: z.int(),
  network: z.boolean(),
  readOnly: z.boolean(),
  tokens: Tokens,
  progress: z.object({
    steps: z.int(),
    commands: z.int(),
    edits: z.int(),
    last: Step.nullable(),
    /** It runs, and has done nothing for `tasks.quiet-after`. */
    quiet: z.boolean(),
  }),
  /** Null until it has ended, and if it changed nothing. */
  work: Work.nullable(),
});
export type Task = z.infer<typeof Task>;

export const SensitiveFile = z.object({ path: z.string(), why: z.string() });
export type SensitiveFile = z.infer<typeof SensitiveFile>;

/** A task with its content. The answer and the paths are the agent's words. */
export const TaskDetail = Task.extend({
  prompt: z.string().nullable(),
  answer: z.string().nullable(),
  files: z.array(FileDiff),
  sensitiveFiles: z.array(SensitiveFile),
  blockedHosts: z.array(z.string()),
});
export type TaskDetail = z.infer<typeof TaskDetail>;

/** One limit, and how much of it is used. Queued and running tasks count. */
export const Meter = z.object({
  /** The setting that holds the limit. */
  setting: z.string(),
  /** `all` for every agent together. */
  agent: z.string(),
  project: z.string().nullable(),
  /** The first three are for a day, from local midnight. The windows are in percent. */
  measure: z.enum(['runs', 'tokens', 'minutes', 'five-hour', 'weekly']),
  /** Null for a window that the agent has not reported. */
  used: z.number().nullable(),
  limit: z.number(),
  resetsAt: Time.nullable(),
});
export type Meter = z.infer<typeof Meter>;

export const Target = z.object({
  id: z.string(),
  label: z.string(),
  /** False for an agent whose headless mode is known only from its documentation. */
  verified: z.boolean(),
  /** Without the blocked ones. Empty unless asked for, or if the agent cannot say. Others may work too. */
  models: z.array(z.string()),
  /** The flags that may follow `--`. */
  args: z.array(z.string()),
  /** Its login is an API key, so that each call costs money. */
  billedByCall: z.boolean(),
  /** Where its tasks send what they read. */
  hosts: z.array(z.string()),
  /** Why a budget would refuse a task now. */
  refusal: z.string().nullable(),
  running: z.int(),
  queued: z.int(),
});
export type Target = z.infer<typeof Target>;

/** What one agent used in one project on one local day. A session's tokens count on the day it was last active. */
export const UsageRow = z.object({
  day: z.iso.date(),
  agent: z.string(),
  project: z.string(),
  source: z.enum(['task', 'session']),
  runs: z.int(),
  /** These two count tasks only. */
  failed: z.int(),
  minutes: z.number(),
  tokens: Tokens,
});
export type UsageRow = z.infer<typeof UsageRow>;

export const Probe = z.object({ wall: z.string(), holds: z.boolean(), detail: z.string() });
export type Probe = z.infer<typeof Probe>;

/** A task's id. Operations that change nothing also take the start of one. */
const Named = z.object({ task: z.string().min(1).max(200) });
/** The longest that one call waits. A caller with more patience calls again, so a restart loses nothing. */
const WaitMs = z.int().min(0).max(30_000).default(0);
/** The caller's variables, for its PATH and the agent's login. Without them, a login shell's. */
const env = Environment.optional();

export const taskViews = {
  tasks: {
    summary: 'The tasks that are queued or running, have open work, or still have content',
    schema: Task,
  },
} satisfies Record<string, Message>;

const Told = z.object({ task: Id, agent: z.string(), project: z.string(), session: Id.nullable() });

export const taskEvents = {
  'task.queued': { summary: 'A task was accepted', schema: Told },
  'task.started': { summary: 'A task left the queue', schema: Told },
  'task.ended': {
    summary: 'A task ended, well or not',
    schema: Told.extend({ state: TaskState, tokens: Tokens, files: z.int() }),
  },
  'task.applied': { summary: "A task's work was brought into its checkout", schema: Told },
} satisfies Record<string, Message>;

export const taskOperations = {
  'tasks.targets': {
    summary: 'The installed agents that can take a task, the aliases, and why the other agents cannot',
    input: z.object({
      env,
      /** For the budgets of its project. */
      cwd: Folder.optional(),
      /** Ask each agent for its models, which can take 20 seconds. The answers are kept for an hour. */
      models: z.boolean().default(false),
    }),
    output: z.object({
      targets: z.array(Target),
      unavailable: z.array(z.object({ id: z.string(), reason: z.string() })),
      aliases: z.array(z.object({ name: z.string(), target: z.string(), model: z.string().nullable() })),
      /** Why no task can run here, and how to get a sandbox. */
      noSandbox: z.string().nullable(),
    }),
  },
  'tasks.run': {
    summary:
      'Queue a task. Allow a minute for the snapshot. It is `refused` past a budget, or with no sandbox',
    input: z.object({
      /** An agent, an alias, or `other` for any agent but the caller's. */
      target: z.string().min(1).max(200),
      prompt: Argument.max(1 << 20).regex(/\S/, 'must not be empty'),
      cwd: Folder,
      env,
      model: Argument.min(1).max(200).optional(),
      /** Of the agent's own flags, those that its manifest allows. */
      args: z.array(Argument.max(1000)).max(50).default([]),
      /** Also let it reach the package registries. */
      network: z.boolean().default(false),
      /** It can read its worktree and not change it. */
      readOnly: z.boolean().default(false),
      /** Its worktree is empty, so that it sees nothing of the repository but what the prompt says. */
      promptOnly: z.boolean().default(false),
      /** In place of `tasks.timeout`. */
      timeoutMs: z.int().min(1000).max(86_400_000).optional(),
      /** Who asks. Both default to what `env` shows. */
      session: Id.optional(),
      callerAgent: z.string().max(200).optional(),
      /** Pass the budgets. Only for a person: no tool offers it, and it is refused if the caller is an agent. */
      force: z.boolean().default(false),
    }),
    output: Task,
  },
  'tasks.list': {
    summary: 'Tasks, newest first, with how many match',
    input: z.object({
      states: z.array(TaskState).optional(),
      agent: z.string().max(200).optional(),
      project: z.string().max(4096).optional(),
      /** Only those whose work waits for review. */
      open: z.boolean().default(false),
      since: Time.optional(),
      /** In the id, the title, the agent or the model. */
      text: z.string().max(1000).optional(),
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(10_000).default(50),
    }),
    output: z.object({ tasks: z.array(Task), total: z.int() }),
  },
  'tasks.get': {
    summary: 'A task with its answer and its files. With `waitMs` it first waits that long for the end',
    input: Named.extend({ waitMs: WaitMs }),
    output: TaskDetail,
  },
  'tasks.steps': {
    summary: "A task's log past its first `after` steps. With `waitMs` it waits for a step, or for the end",
    input: Named.extend({ after: z.int().min(0).default(0), waitMs: WaitMs }),
    output: z.object({ steps: z.array(Step), task: Task }),
  },
  'tasks.cancel': {
    summary: 'Take a task off the queue, or stop it and keep its work so far',
    input: Named,
    output: Task,
  },
  'tasks.diff': {
    summary: "A task's work as a patch, up to 8 MB",
    input: Named,
    output: z.object({ patch: z.string(), truncated: z.boolean() }),
  },
  'tasks.apply': {
    summary:
      "Bring a task's work into the files of its checkout, whole or not at all. No hook or filter runs",
    input: Named.extend({
      /** A person has agreed to the sensitive files. Without it, work that has any is refused. */
      sensitive: z.boolean().default(false),
    }),
    output: TaskDetail,
  },
  'tasks.clean': {
    summary: 'Remove applied work, old worktrees and old content. Work that was not applied keeps its branch',
    input: z.object({
      /** Only this task's worktree, however new. */
      task: Named.shape.task.optional(),
      /** In place of `tasks.keep-worktrees`. */
      olderThanMs: z.int().min(0).optional(),
      dryRun: z.boolean().default(false),
    }),
    output: z.array(
      z.object({ task: Id, action: z.enum(['removed', 'shelved', 'expired', 'kept']), detail: z.string() }),
    ),
  },
  'tasks.usage': {
    summary: 'Use by day, agent and project, the budgets, and the queue',
    input: z.object({
      /** Today counts as one. */
      days: z.int().min(1).max(366).default(7),
      agent: z.string().max(200).optional(),
      project: z.string().max(4096).optional(),
      env,
    }),
    output: z.object({
      rows: z.array(UsageRow),
      meters: z.array(Meter),
      /** The subscriptions' windows, as last read outside the sandbox. */
      windows: z.array(UsageWindow.extend({ agent: z.string() })),
      queue: z.object({ running: z.int(), queued: z.int(), parallel: z.int(), perAgent: z.int() }),
    }),
  },
  'tasks.probe': {
    summary: 'Try each wall of the sandbox from inside, and the same thing from outside as a control',
    input: z.object({ env }),
    output: z.array(Probe),
  },
} satisfies Record<string, Operation>;
