/** The files through which the service and a worker speak. A worker may be older than the service. */
import { HeadlessRules } from '@muster/agents/headless/rules';
import { Environment, Time } from '@muster/protocol/define';
import { Task, TaskState } from '@muster/protocol/tasks';
import { Tokens } from '@muster/protocol/usage';
import { defineFormat } from '@muster/store/format';
import * as z from 'zod';

const Strings = z.array(z.string());

export const Origin = z.object({
  /** The `.git` that all of the repository's worktrees share. */
  gitDir: z.string(),
  /** The caller's HEAD, or a commit on it that has their uncommitted work. */
  base: z.string(),
});
export type Origin = z.infer<typeof Origin>;

/** What it takes to put a sandbox around a task's worktree. It lasts as long as that does. */
const Site = z.object({ origin: Origin.nullable(), path: z.string(), hidden: Strings, readable: Strings });
export type Site = z.infer<typeof Site>;
export const SITE = defineFormat(Site);

/** How to start the agent. It holds the login, so the worker deletes it as it starts. */
const Launch = z.object({
  command: Strings,
  prompt: z.string(),
  env: Environment,
  files: z.record(z.string(), z.string()),
  hosts: Strings,
  /** The user's own proxy, which the sandbox's goes through. */
  proxy: Environment,
  events: HeadlessRules.shape.events,
  transcript: z.enum(['claude', 'codex', 'gemini']).optional(),
  readOnly: z.boolean(),
  timeoutMs: z.int(),
});
export type Launch = z.infer<typeof Launch>;
export const LAUNCH = defineFormat(Launch);

/** Why a task ends. */
export const Verdict = z.object({ state: TaskState, error: z.string().nullable() });
export type Verdict = z.infer<typeof Verdict>;

/** What was left of the budgets when the task started. Null is no limit. */
export interface Allowance {
  tokens: number | null;
  ms: number | null;
}

const Report = z.object({
  worker: z.object({ pid: z.int(), start: z.string() }),
  time: Time,
  model: z.string().nullable(),
  tokens: Tokens,
  progress: Task.shape.progress.omit({ quiet: true }),
  blockedHosts: Strings,
  /** `commit` is null if nothing changed, and absent if the changes could not be committed. */
  end: Verdict.extend({ answer: z.string().nullable(), commit: z.string().nullish() }).optional(),
});
export type Report = z.infer<typeof Report>;
export const REPORT = defineFormat(Report);
