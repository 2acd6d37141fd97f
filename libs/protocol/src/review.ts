import * as z from 'zod';
import { Environment, Id, type Operation } from './define.ts';
import { Branch, Commit, DiffSize, FileDiff, Folder } from './git.ts';

/** A review pass, such as `/code-review`, and whether the commit that it ran on is still the latest. */
export const Badge = z.object({ pass: z.string(), state: z.enum(['current', 'stale']) });
export type Badge = z.infer<typeof Badge>;

export const Risk = z.object({
  kind: z.enum(['security', 'data', 'side effects', 'concurrency', 'build', 'dependencies', 'tests']),
  /** What the rule found, in a few words. */
  what: z.string(),
  path: z.string(),
  /** The first added line that matched, unless the rule is about the whole file. A secret's text is left out. */
  line: z.object({ number: z.int(), text: z.string().nullable() }).nullable(),
});
export type Risk = z.infer<typeof Risk>;

export const Fold = z.enum(['lockfile', 'generated', 'renamed', 'whitespace', 'binary']);
export type Fold = z.infer<typeof Fold>;

export const ReviewFile = FileDiff.extend({
  role: z.enum(['code', 'test', 'other']),
  /** Why it is not worth reading, if it is not. */
  fold: Fold.nullable(),
  /** For a test, the changed code that it is named after. It comes right after that file. */
  testOf: z.string().nullable(),
  /** The unified diff from its first `@@`. Null when not asked for, or past the limit. */
  hunks: z.string().nullable(),
});
export type ReviewFile = z.infer<typeof ReviewFile>;

/** Text in it is as the repository has it, so a face shows it through `revealed`. */
export const Review = z.object({
  branch: z.string().nullable(),
  head: z.string().nullable(),
  base: z.string().nullable(),
  /** The merge base. */
  from: z.string().nullable(),
  uncommitted: z.int(),
  size: DiffSize,
  descriptions: z.array(z.object({ source: z.enum(['pull request', 'workspace']), text: z.string() })),
  /** The newest 100 of `commitCount`. */
  commits: z.array(Commit),
  commitCount: z.int(),
  badges: z.array(Badge),
  risks: z.array(Risk),
  /** Changed lines of code and of tests, and the code files that no changed test is named after. */
  tests: z.object({ codeLines: z.int(), testLines: z.int(), untested: z.array(z.string()) }),
  /** The files to read, by folder. */
  groups: z.array(z.object({ folder: z.string(), files: z.array(ReviewFile) })),
  folded: z.array(ReviewFile),
  /** The diff passed 8 MB, so the later files were judged by their paths alone. */
  truncated: z.boolean(),
});
export type Review = z.infer<typeof Review>;

/** A model's words about a branch. They may be wrong, or steered by the branch. */
export const Explanation = z.object({
  overview: z.string(),
  files: z.array(z.object({ path: z.string(), summary: z.string() })).default([]),
  /** What the description, a commit or a comment says, and the code does not bear out. */
  claims: z.array(z.object({ claim: z.string(), problem: z.string() })).default([]),
});
export type Explanation = z.infer<typeof Explanation>;

export const reviewOperations = {
  'workspaces.explain': {
    summary:
      'Start a read-only task that explains a branch, or say what it would send if the user must first agree',
    input: z.object({
      path: Folder,
      base: Branch.nullish(),
      /** In place of `review.agent`. */
      agent: z.string().min(1).max(200).optional(),
      /** The user has seen what goes where. It is needed once for a project, and each time if calls are billed. */
      agreed: z.boolean().default(false),
      env: Environment.optional(),
    }),
    output: z.object({
      /** Null until the user has agreed. */
      task: Id.nullable(),
      agent: z.string(),
      label: z.string(),
      hosts: z.array(z.string()),
      billedByCall: z.boolean(),
      bytes: z.int(),
      /** The files whose changes it sees, and the secrets and instructions of which it sees only the names. */
      shown: z.array(z.string()),
      withheld: z.array(z.string()),
    }),
  },
  'workspaces.explanation': {
    summary: 'What such a task answered',
    input: z.object({ task: Id }),
    output: Explanation,
  },
  'workspaces.review': {
    summary: 'A branch from its merge base to the working tree, sorted for reading. It writes nothing',
    input: z.object({
      path: Folder,
      base: Branch.nullish(),
      hunks: z.boolean().default(false),
      /** Leave out the pull request's description, which costs a request to GitHub each time. */
      offline: z.boolean().optional(),
      /** For a GitHub token. */
      env: Environment.optional(),
    }),
    output: Review,
  },
} satisfies Record<string, Operation>;
