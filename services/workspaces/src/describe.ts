import type { PullStatus } from '@muster/protocol/github';
import type { Phase } from '@muster/protocol/phases';
import type { Session } from '@muster/protocol/sessions';
import { byUrgency, groupOf } from '@muster/protocol/states';
import type { Workspace } from '@muster/protocol/workspaces';
import { titleOf } from './naming.ts';
import type { ProjectRecord, WorkspaceRecord } from './records.ts';
import { badgesOf } from './review/badges.ts';

function automaticPhase(record: WorkspaceRecord, sessions: Session[], github?: PullStatus): Phase {
  if (record.archived) return 'done';
  if (record.blocker) return 'blocked';
  const groups = sessions.filter(({ agent }) => agent).map(groupOf);
  if (groups.includes('needs-you')) return 'waiting';
  if (groups.includes('working') || record.settingUp) return 'working';
  if (github?.needsYou) return 'waiting';
  const { head, uncommitted, diff } = record.git;
  if (github?.pull?.state === 'merged' && github.pull.headOid === head && uncommitted === 0) return 'done';
  return diff.files > 0 ? 'review' : 'idle';
}

export function describe(
  record: WorkspaceRecord,
  project: ProjectRecord,
  sessions: Session[],
  github?: PullStatus,
): Workspace {
  const { git, purpose, passes, notes: _notes, base: _base, ...shown } = record;
  return {
    ...shown,
    ...git,
    project: { id: project.id, name: project.name, path: project.path },
    badges: badgesOf(passes, git.head),
    title: titleOf(purpose),
    phase: record.phase ?? automaticPhase(record, sessions, github),
    phaseSet: record.phase !== null,
    sessions: sessions.toSorted(byUrgency).map(({ id }) => id),
  };
}
