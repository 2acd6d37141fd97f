import { Id, Time } from '@muster/protocol/define';
import { GitSummary } from '@muster/protocol/git';
import { PHASES } from '@muster/protocol/phases';
import { Note, Ports, Project, Workspace } from '@muster/protocol/workspaces';
import { defineFormat } from '@muster/store/format';
import * as z from 'zod';

export const ProjectRecord = Project.extend({
  /** The texts of the repository's set-up script that the user has approved, latest last. */
  approved: z.array(z.string()),
});
export type ProjectRecord = z.infer<typeof ProjectRecord>;

export const WorkspaceRecord = Workspace.pick({
  id: true,
  name: true,
  path: true,
  cwd: true,
  kind: true,
  archived: true,
  cleaned: true,
  settingUp: true,
  summary: true,
  next: true,
  blocker: true,
}).extend({
  project: Id,
  purpose: z.string(),
  /** The base that it was started from. Null follows the project's. */
  base: z.string().nullable(),
  /** Null is automatic. */
  phase: z.enum(PHASES).nullable(),
  ports: Ports.nullable(),
  notes: z.array(Note),
  /** The commit that each review pass last ran on. */
  passes: z.record(z.string(), z.string()),
  /** As last read, so that a start of Muster needs no git. */
  git: GitSummary,
  /** How many agents stand between it and the user, if an agent started it. */
  depth: z.int().optional(),
  created: Time,
});
export type WorkspaceRecord = z.infer<typeof WorkspaceRecord>;

export const PROJECT_FORMAT = defineFormat(ProjectRecord);
export const WORKSPACE_FORMAT = defineFormat(WorkspaceRecord);

export const NO_GIT: GitSummary = {
  branch: null,
  head: null,
  base: null,
  remote: null,
  remotes: [],
  pushed: null,
  commits: 0,
  uncommitted: 0,
  diff: { files: 0, added: 0, removed: 0 },
};

type Given = Pick<WorkspaceRecord, 'id' | 'name' | 'project' | 'path' | 'kind'> & Partial<WorkspaceRecord>;

export function newRecord(given: Given): WorkspaceRecord {
  return {
    cwd: given.path,
    archived: false,
    cleaned: false,
    settingUp: null,
    purpose: '',
    summary: null,
    next: null,
    blocker: null,
    base: null,
    phase: null,
    ports: null,
    notes: [],
    passes: {},
    git: NO_GIT,
    created: new Date().toISOString(),
    ...given,
  };
}
