import * as z from 'zod';
import { Argument, Environment, type Message, Nothing, type Operation, Time } from './define.ts';

export const Folder = Argument.min(1).max(4096).startsWith('/', 'must be an absolute path');
export const Branch = Argument.min(1, 'must not be empty').max(200, 'must be at most 200 characters');
const Oid = z.string().regex(/^[0-9a-f]{40,64}$/, 'must be a whole commit id');

/** The address has no password in it. */
export const Remote = z.object({ name: z.string(), url: z.string() });
export type Remote = z.infer<typeof Remote>;

export const Checkout = z.object({
  /** The top of the working tree, with links resolved. */
  root: z.string(),
  /** The repository's main checkout. It is `root` unless this is a linked worktree. */
  main: z.string(),
});
export type Checkout = z.infer<typeof Checkout>;

export const ChangeKind = z.enum(['added', 'modified', 'deleted', 'renamed', 'untracked', 'conflicted']);

export const GitStatus = z.object({
  /** Null when HEAD is detached. */
  branch: z.string().nullable(),
  /** Null before the first commit. */
  head: z.string().nullable(),
  upstream: z.object({ name: z.string(), ahead: z.int(), behind: z.int() }).nullable(),
  /** The first 10,000. A folder that is wholly untracked is one entry, which ends in a slash. */
  files: z.array(
    z.object({ path: z.string(), from: z.string().nullable(), kind: ChangeKind, staged: z.boolean() }),
  ),
  total: z.int(),
});
export type GitStatus = z.infer<typeof GitStatus>;

export const Commit = z.object({
  oid: z.string(),
  author: z.string(),
  time: Time,
  subject: z.string(),
  body: z.string(),
});
export type Commit = z.infer<typeof Commit>;

export const FileDiff = z.object({
  path: z.string(),
  from: z.string().nullable(),
  kind: ChangeKind,
  added: z.int(),
  removed: z.int(),
  binary: z.boolean(),
});
export type FileDiff = z.infer<typeof FileDiff>;

export const DiffSize = z.object({ files: z.int(), added: z.int(), removed: z.int() });

/** A branch at a glance. */
export const GitSummary = z.object({
  branch: z.string().nullable(),
  head: z.string().nullable(),
  /** The branch that the work is measured against, without its remote's name. */
  base: z.string().nullable(),
  /** Where the branch is pushed. */
  remote: Remote.nullable(),
  /** Every remote, so that a fork's upstream can be found. */
  remotes: z.array(Remote),
  /** The commit that the remote's copy of the branch had when last pushed or fetched. */
  pushed: z.string().nullable(),
  /** Commits that the base lacks. */
  commits: z.int(),
  uncommitted: z.int(),
  /** From the merge base to the working tree, untracked files included. */
  diff: DiffSize,
});
export type GitSummary = z.infer<typeof GitSummary>;

/** All that removing a worktree could lose. */
export const Holdings = z.object({
  branch: z.string().nullable(),
  head: z.string().nullable(),
  base: z.string().nullable(),
  /** The reason that it was locked for, which may be empty. */
  locked: z.string().nullable(),
  /** A rebase, merge or the like that is under way. */
  operation: z.string().nullable(),
  /** Other worktrees, submodules and repositories among its tracked files. */
  nested: z.array(z.string()),
  uncommitted: z.array(z.string()),
  untracked: z.array(z.string()),
  /** Edits that skip-worktree or assume-unchanged keep out of `git status`. */
  hidden: z.array(z.string()),
  /** Commits that only this worktree remembers. */
  stranded: z.array(z.string()),
  /** How many commits the base lacks, or null when there is no base. */
  beyondBase: z.int().nullable(),
  /** How many are neither in the base nor behind `merged`, or null when that commit is not here. */
  beyondMerged: z.int().nullable(),
  /** Ignored files and folders, which go to the trash. */
  ignored: z.array(z.string()),
  /** Ignored folders that a build can make again, which are deleted. */
  buildOutput: z.array(z.string()),
});
export type Holdings = z.infer<typeof Holdings>;

/** `path` is any folder in a checkout. Without a `base`, it is the remote's default branch. */
const Place = z.object({ path: Folder, base: Branch.nullish() });

/** The default branch stands in for a base that is gone, unless it must be `exact`, as one that was just typed. */
const Reading = Place.extend({ exact: z.boolean().optional() });

export const gitEvents = {
  'git.changed': {
    summary: 'A checkout that was read has changed since. It is said once, until the checkout is read again',
    schema: z.object({ root: z.string() }),
  },
} satisfies Record<string, Message>;

export const gitOperations = {
  'git.locate': {
    summary: 'The checkout that holds a folder, if one does',
    input: z.object({ path: Folder }),
    output: Checkout.nullable(),
  },
  'git.status': {
    summary: "A checkout's branch and uncommitted changes",
    input: z.object({ path: Folder }),
    output: GitStatus,
  },
  'git.summary': { summary: 'A branch at a glance', input: Reading, output: GitSummary },
  'git.log': {
    summary: 'The commits that the base lacks, newest first. With `all`, those before them too',
    input: Reading.extend({ count: z.int().min(1).max(1000).default(100), all: z.boolean().default(false) }),
    output: z.array(Commit),
  },
  'git.diff': {
    summary: 'From the merge base to the working tree, untracked files included. It writes nothing',
    input: Reading.extend({
      /** Start from HEAD instead. */
      uncommitted: z.boolean().default(false),
      patch: z.boolean().default(false),
    }),
    output: z.object({
      /** The commit that it starts from, or null before the first. */
      from: z.string().nullable(),
      files: z.array(FileDiff),
      patch: z.string().nullable(),
      /** The patch passed 8 MB, and was cut there. */
      truncated: z.boolean(),
    }),
  },
  'git.add': {
    summary: 'Make a worktree beside the main checkout, on a new branch or one that exists. All or nothing',
    input: Place.extend({
      branch: Branch,
      /** The name is only a suggestion: the branch must be new, and gets a number if need be. */
      suggested: z.boolean().default(false),
      /** The caller's variables, for its keys, its settings and its hooks. */
      env: Environment.optional(),
    }),
    output: Checkout.extend({
      branch: z.string(),
      head: z.string(),
      base: z.string().nullable(),
      origin: z.enum(['new', 'local', 'remote']),
      warnings: z.array(z.string()),
    }),
  },
  'git.undo': {
    summary: 'Take back a `git.add` of the last minutes, before anything has run in its worktree',
    input: z.object({ path: Folder }),
    output: Nothing,
  },
  'git.restore': {
    summary: 'Make a removed worktree again: on its branch, else at `head`, else from the base',
    input: Place.extend({ root: Folder, branch: Branch.nullable(), head: Oid.nullable() }),
    output: Nothing,
  },
  'git.push': {
    summary: 'Push a branch to its remote, under its own name and never by force',
    input: z.object({ path: Folder, branch: Branch, env: Environment.optional() }),
    output: Nothing,
  },
  'git.exclude': {
    summary: 'Have a repository ignore a pattern, without changing its files',
    input: z.object({ path: Folder, pattern: z.string().regex(/^[^\n\0]+$/) }),
    output: Nothing,
  },
  'git.worktrees': {
    summary: "A repository's linked worktrees",
    input: z.object({ path: Folder }),
    output: z.array(z.object({ root: z.string(), branch: z.string().nullable() })),
  },
  'git.holdings': {
    summary:
      'What removing a worktree could lose, read afresh. `merged` is the head of its merged pull request',
    input: Place.extend({ merged: Oid.optional() }),
    output: Holdings,
  },
  'git.remove': {
    summary: 'Remove a worktree and its branch, without force, if it still holds just what was seen',
    input: Place.extend({ merged: Oid.optional(), seen: Holdings, env: Environment.optional() }),
    output: z.object({ warnings: z.array(z.string()) }),
  },
} satisfies Record<string, Operation>;
