import * as z from 'zod';
import { Argument, Environment, Id, type Message, Nothing, type Operation, Time } from './define.ts';
import { Branch, Folder, GitSummary } from './git.ts';
import { Sender } from './missions.ts';
import { PHASES } from './phases.ts';
import { Badge } from './review.ts';
import { Session, SessionName } from './sessions.ts';
import { Size } from './terminal.ts';

const Line = z.string().trim().max(2000, 'must be at most 2,000 characters');
const Text = Argument.trim().max(65_536, 'must be at most 65,536 characters');

/** Commands would take a name such as `./x` for a folder. */
const Name = SessionName.refine((name) => !/^\.{0,2}(\/|$)/.test(name), 'must not look like a path');

/** A name, an id, a branch, or the absolute path of a folder inside it. */
const Ref = z.string().min(1).max(4096);
const OneWorkspace = z.object({ workspace: Ref });
/** A name, an id, or the absolute path of a folder inside it, which becomes a project if it is none. */
const OneProject = z.object({ project: Ref });

export const Project = z.object({
  id: Id,
  name: z.string(),
  /** The main checkout, or a folder outside git. */
  path: z.string(),
  /** The branch that new work starts from. Null takes the remote's default. */
  base: z.string().nullable(),
  /** Where agents start, below the top of a worktree. */
  subfolder: z.string().nullable(),
  /** The user's own set-up command. */
  setup: z.string().nullable(),
});
export type Project = z.infer<typeof Project>;

export const Ports = z.object({ first: z.int(), last: z.int() });

/** Git's part is as last read: after a change while it is watched, at the end of a turn, or on request. */
export const Workspace = GitSummary.extend({
  id: Id,
  name: z.string(),
  project: Project.pick({ id: true, name: true, path: true }),
  /** The top of its checkout, or its folder outside git. */
  path: z.string(),
  /** Where its agents start: `path`, or a folder below it. */
  cwd: z.string(),
  /** `checkout` is the main one. */
  kind: z.enum(['worktree', 'checkout', 'folder']),
  archived: z.boolean(),
  /** Its worktree was removed. Reopening it, or resuming one of its sessions, brings that back. */
  cleaned: z.boolean(),
  phase: z.enum(PHASES),
  /** The user chose the phase. */
  phaseSet: z.boolean(),
  ports: Ports.nullable(),
  /** The ids of the sessions that were started in it, most urgent first. */
  sessions: z.array(Id),
  /** The session of a set-up command that its agent is waiting for. */
  settingUp: Id.nullable(),
  /** The review passes that have run. */
  badges: z.array(Badge),
  /** The first line of the purpose. */
  title: z.string(),
  summary: z.string().nullable(),
  next: z.string().nullable(),
  blocker: z.string().nullable(),
  created: Time,
});
export type Workspace = z.infer<typeof Workspace>;

export const Note = z.object({ number: z.int(), text: z.string(), tags: z.array(z.string()), time: Time });
export type Note = z.infer<typeof Note>;

export const WorkspaceDetail = Workspace.extend({ purpose: z.string(), notes: z.array(Note) });
export type WorkspaceDetail = z.infer<typeof WorkspaceDetail>;

/** What `clean` would do to one worktree. */
export const CleanPlan = z.object({
  path: z.string(),
  name: z.string(),
  branch: z.string().nullable(),
  /** `unfinished` work is kept as a matter of course. `blocked` work is finished, but something is in the way. */
  verdict: z.enum(['ready', 'unfinished', 'blocked']),
  /** Why it can go, or every reason why it cannot. */
  reasons: z.array(z.string()),
  trash: z.array(z.string()),
  delete: z.array(z.string()),
  /** The idle sessions that end with it. */
  end: z.array(z.object({ id: Id, name: z.string() })),
  /** Stands for all of the above, so that only what the user saw is removed. */
  seal: z.string(),
});
export type CleanPlan = z.infer<typeof CleanPlan>;

export const Memory = z.object({
  source: z.enum(['brief', 'instructions', 'memory']),
  path: z.string(),
  /** The lines that match, or without a query the first that says something. */
  lines: z.array(z.object({ number: z.int(), text: z.string() })),
});
export type Memory = z.infer<typeof Memory>;

/** Without an `agent`, it is the one of the `workspaces.agent` setting, else the first that is installed. */
const AgentChoice = z.object({
  agent: z.string().max(200).optional(),
  mode: z.string().max(200).optional(),
  args: z.array(Argument).default([]),
});
export type AgentChoice = z.infer<typeof AgentChoice>;

/** Without the caller's variables, agents get a login shell's. */
const Caller = z.object({ env: Environment.optional(), size: Size.optional() });
export type Caller = z.infer<typeof Caller>;

export const workspaceViews = {
  workspaces: { summary: 'Every workspace, archived ones included', schema: Workspace },
} satisfies Record<string, Message>;

const Named = z.object({ workspace: Id, name: z.string(), path: z.string(), branch: z.string().nullable() });

export const workspaceEvents = {
  'workspace.opened': { summary: 'A workspace was made, opened or reopened', schema: Named },
  'workspace.phase': {
    summary: "A workspace's phase changed",
    schema: Named.extend({ phase: z.enum(PHASES), previous: z.enum(PHASES) }),
  },
  'workspace.archived': { summary: 'A workspace was archived', schema: Named },
  'workspace.cleaned': { summary: "A workspace's worktree was removed", schema: Named },
  'workspace.removed': { summary: "A workspace's record was removed", schema: Named },
} satisfies Record<string, Message>;

export const workspaceOperations = {
  'workspaces.create': {
    summary: 'Give a piece of work a worktree and, unless `start` is null, an agent. All or nothing',
    input: OneProject.extend({
      ...Caller.shape,
      description: Text.min(1, 'must not be empty'),
      name: Name.optional(),
      branch: Branch.optional(),
      base: Branch.optional(),
      template: z.string().max(200).optional(),
      start: AgentChoice.nullable(),
      /** Who asks. An agent's workspace takes no arguments and no looser mode than its own, and is counted. */
      sender: Sender.prefault({}),
      /** Open a mailbox between the sender and the new agent. */
      mission: z.boolean().default(false),
    }),
    /** The session is the set-up command's if there is one, else the agent's, which has the workspace's id. */
    output: z.object({ workspace: Workspace, session: Session.nullable(), warnings: z.array(z.string()) }),
  },
  'workspaces.open': {
    summary: 'Make a workspace of a folder or a worktree that exists',
    input: z.object({ path: Folder, name: Name.optional() }),
    output: Workspace,
  },
  'workspaces.list': {
    summary: 'The workspaces, by project and age. It runs no git',
    input: z.object({ archived: z.boolean().default(false) }),
    output: z.array(Workspace),
  },
  'workspaces.find': {
    summary: 'One workspace. `fresh` reads git first; `prefix` also accepts the start of a name',
    input: OneWorkspace.extend({ fresh: z.boolean().default(false), prefix: z.boolean().default(false) }),
    output: WorkspaceDetail,
  },
  'workspaces.update': {
    summary: 'Change what is said of a workspace. Empty text clears a field',
    input: OneWorkspace.extend({
      name: Name.optional(),
      purpose: Text.optional(),
      phase: z.enum([...PHASES, 'auto']).optional(),
      summary: Line.optional(),
      next: Line.optional(),
      blocker: Line.optional(),
    }),
    output: Workspace,
  },
  'workspaces.archive': {
    summary: 'Put a workspace away, or bring it back, with its worktree if that was cleaned',
    input: OneWorkspace.extend({ archived: z.boolean() }),
    output: Workspace,
  },
  'workspaces.remove': {
    summary: 'Forget a workspace and its notes. Its folder and its branch stay',
    input: OneWorkspace,
    output: Workspace,
  },
  'workspaces.note': {
    summary: 'Add a note',
    input: OneWorkspace.extend({
      text: Text.min(1, 'must not be empty'),
      tags: z.array(z.string().trim().toLowerCase().min(1).max(64)).max(32).default([]),
    }),
    output: Note,
  },
  'workspaces.unnote': {
    summary: 'Delete a note',
    input: OneWorkspace.extend({ number: z.int() }),
    output: Note,
  },
  'workspaces.handover': {
    summary: "Start another agent in a workspace, on a handover made from the last one's conversation",
    input: OneWorkspace.extend({ ...Caller.shape, start: AgentChoice, note: Text.optional() }),
    output: z.object({ session: Session, file: z.string(), warnings: z.array(z.string()) }),
  },
  'workspaces.enter': {
    summary:
      'What a session in this folder gets from its workspace. `restore` brings a cleaned worktree back',
    input: z.object({ cwd: Folder, restore: z.boolean().default(false) }),
    output: z.object({
      env: Environment,
      brief: z.string().nullable(),
      /** The same folder in the main checkout, when `cwd` is in a worktree. */
      twin: z.string().nullable(),
    }),
  },
  'workspaces.editing': {
    summary: 'All the files in which one editor has unsaved changes. Said again each minute, or it lapses',
    input: z.object({ editor: z.string().max(200), files: z.array(Folder).max(1000) }),
    output: Nothing,
  },
  'workspaces.survey': {
    summary: 'What cleaning would do: to one workspace, or to every worktree of the known projects',
    input: z.object({ workspace: Ref.optional(), env: Environment.optional() }),
    output: z.array(CleanPlan),
  },
  'workspaces.clean': {
    summary: 'Carry out one plan of a survey, if all is still as it was then',
    input: z.object({ path: Folder, seal: z.string(), named: z.boolean(), env: Environment.optional() }),
    output: z.object({ warnings: z.array(z.string()) }),
  },
  'workspaces.projects': {
    summary: 'The projects, each with its count of open workspaces',
    input: Nothing,
    output: z.array(Project.extend({ workspaces: z.int() })),
  },
  'workspaces.configure': {
    summary: "Change a project's settings, or with none just give it. Empty text clears one",
    input: OneProject.extend({
      name: Name.optional(),
      base: Line.optional(),
      subfolder: Line.optional(),
      setup: Text.optional(),
      brief: Text.optional(),
      /** The exact text of the repository's set-up script that the user has approved. */
      approve: Text.optional(),
    }),
    output: Project,
  },
  'workspaces.forget': {
    summary: 'Forget a project that has no open workspace. Its folders stay',
    input: OneProject,
    output: Project,
  },
  'workspaces.setup': {
    summary: "The repository's own set-up script, if it would be used, and whether the user has approved it",
    input: OneProject,
    output: z.object({ path: z.string(), text: z.string(), approved: z.boolean() }).nullable(),
  },
  'workspaces.brief': {
    summary: "A project's brief, and the file that holds it",
    input: OneProject,
    output: z.object({ file: z.string(), text: z.string() }),
  },
  'workspaces.templates': {
    summary:
      "A project's templates. `write` only readies the file for an editor, with the built-in ones if it is new",
    input: OneProject.extend({ write: z.boolean().default(false) }),
    output: z.object({
      file: z.string(),
      templates: z.array(z.object({ name: z.string(), text: z.string() })),
    }),
  },
  'workspaces.memory': {
    summary: 'What agents know about a project, or the lines of it that hold every word of a query',
    input: OneProject.extend({ query: Line.optional(), env: Environment.optional() }),
    output: z.array(Memory),
  },
} satisfies Record<string, Operation>;
