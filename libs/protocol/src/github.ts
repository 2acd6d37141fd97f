import * as z from 'zod';
import { Argument, Environment, Id, type Message, Nothing, type Operation, Time } from './define.ts';
import { Branch, Folder } from './git.ts';
import { MERGE_METHODS } from './hosted.ts';
import { SessionRef } from './sessions.ts';

/** The latest run of one check. */
export const Check = z.object({
  /** Changes when the check is run again. */
  id: z.string(),
  name: z.string(),
  state: z.enum(['pending', 'passed', 'failed']),
  url: z.string().nullable(),
  /** Its run on GitHub Actions, if that belongs to the pull request's own repository. */
  run: z.number().nullable(),
  /** Nothing else in its run is still going. */
  settled: z.boolean(),
});
export type Check = z.infer<typeof Check>;

export const Pull = z.object({
  /** `owner/name`. */
  repository: z.string(),
  number: z.int(),
  url: z.string(),
  title: z.string(),
  state: z.enum(['open', 'merged', 'closed']),
  draft: z.boolean(),
  headOid: z.string(),
  base: z.string(),
  /** As last known: GitHub works it out in the background. */
  conflicts: z.boolean(),
  decision: z.enum(['approved', 'changes-requested', 'required']).nullable(),
  /** Each reviewer's latest. */
  reviews: z.array(
    z.object({
      id: z.string(),
      author: z.string(),
      verdict: z.enum(['approved', 'changes-requested', 'commented']),
    }),
  ),
  /** Review threads that are not resolved. */
  threads: z.int(),
  ci: z.enum(['none', 'pending', 'passed', 'failed']),
  checks: z.array(Check),
});
export type Pull = z.infer<typeof Pull>;

export const PullStatus = z.object({
  pull: Pull.nullable(),
  /** Why GitHub cannot be asked. Then `pull` is as it was at `checked`, and may be stale. */
  problem: z.string().nullable(),
  checked: Time.nullable(),
  /** A check has failed, and nobody has looked at its log, run it again or handed it to an agent. */
  needsYou: z.boolean(),
});
export type PullStatus = z.infer<typeof PullStatus>;

export const githubViews = {
  pulls: { summary: 'The pull request of each open workspace that has a GitHub remote', schema: PullStatus },
} satisfies Record<string, Message>;

const News = z.object({
  workspace: Id,
  name: z.string(),
  number: z.int(),
  url: z.string(),
  /** The same for the same piece of news, should a restart make it come twice. */
  cause: z.string(),
});

export const githubEvents = {
  'pull.opened': { summary: "A workspace's branch has a new pull request", schema: News },
  'pull.reviewed': {
    summary: 'Someone reviewed it',
    schema: News.extend(Pull.shape.reviews.element.omit({ id: true }).shape),
  },
  'pull.conflicted': { summary: 'It now conflicts with its base', schema: News },
  'pull.merged': { summary: 'It was merged', schema: News },
  'pull.closed': { summary: 'It was closed without a merge', schema: News },
  'ci.failed': {
    summary: 'Checks failed. Each failure is told once, when its run has ended',
    schema: News.extend({ checks: z.array(z.string()) }),
  },
  'ci.passed': { summary: 'All checks have passed', schema: News },
} satisfies Record<string, Message>;

/** A token among the caller's variables is used, and is remembered in memory for polling. */
const Caller = z.object({ env: Environment.optional() });
const OfWorkspace = Caller.extend({ workspace: z.string().min(1).max(4096) });

export const FailureLog = z.object({
  check: z.string(),
  url: z.string().nullable(),
  lines: z.array(z.string()),
});
export type FailureLog = z.infer<typeof FailureLog>;

/** Without a `session`, it goes to the workspace's agent. */
const Handoff = OfWorkspace.extend({ session: SessionRef.optional() });
const HandedOff = z.object({ session: z.string(), outcome: z.enum(['started', 'queued']), count: z.int() });

export const githubOperations = {
  'github.pull': {
    summary: 'The pull request of the branch in a folder, fresh from GitHub. An open one wins over others',
    input: Caller.extend({ path: Folder }),
    output: z.object({ pull: Pull.nullable(), body: z.string(), problem: z.string().nullable() }),
  },
  'github.status': {
    summary: "A workspace's pull request and checks, fresh from GitHub or else as last known",
    input: OfWorkspace,
    output: PullStatus.extend({ body: z.string() }),
  },
  'github.list': {
    summary: 'The last known state of each followed workspace, by its id. It does not wait for GitHub',
    input: Caller,
    output: z.record(z.string(), PullStatus),
  },
  'github.hosts': {
    summary: 'Each GitHub that a workspace has led to, and who the token is there',
    input: Caller,
    output: z.array(
      z.object({ host: z.string(), login: z.string().nullable(), problem: z.string().nullable() }),
    ),
  },
  'github.refresh': {
    summary: 'Look again soon at the workspaces that could not be polled, as for want of a token',
    input: Caller,
    output: Nothing,
  },
  'github.seen': {
    summary: "Say that a workspace's failed checks have been seen",
    input: z.object({ id: Id }),
    output: Nothing,
  },
  'github.create': {
    summary: "Push a workspace's branch and open a pull request for it",
    input: OfWorkspace.extend({
      title: Argument.trim()
        .min(1, 'must not be empty')
        .max(256, 'must be at most 256 characters')
        .optional(),
      body: Argument.max(65_536, 'must be at most 65,536 characters').optional(),
      base: Branch.optional(),
      draft: z.boolean().default(false),
    }),
    output: z.object({
      number: z.int(),
      url: z.string(),
      existed: z.boolean(),
      warnings: z.array(z.string()),
    }),
  },
  'github.merge': {
    summary:
      'Merge the pull request, at the commit that was checked. `anyway` does not wait for green checks',
    input: OfWorkspace.extend({
      method: z.enum(MERGE_METHODS).optional(),
      anyway: z.boolean().default(false),
    }),
    output: Pull,
  },
  'github.logs': {
    summary: 'The failing part of the log of each failed check',
    input: OfWorkspace,
    output: z.array(FailureLog),
  },
  'github.rerun': {
    summary: 'Run the failed jobs again',
    input: OfWorkspace,
    output: z.object({ checks: z.array(z.string()) }),
  },
  'github.fix': {
    summary: 'Give an agent the failing logs, marked as untrusted, through the guarded send',
    input: Handoff,
    output: HandedOff,
  },
  'github.address': {
    summary: 'Give an agent the open review comments in the same way',
    input: Handoff,
    output: HandedOff,
  },
} satisfies Record<string, Operation>;
