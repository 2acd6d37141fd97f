/** How a session's state and a workspace's facts are shown. Each state has a shape, so none rests on colour. */
import { checksSummary, pullState, stateLabel } from '@muster/face/wording';
import type { PullStatus } from '@muster/protocol/github';
import type { Session } from '@muster/protocol/sessions';
import type { State } from '@muster/protocol/states';
import type { Workspace } from '@muster/protocol/workspaces';
import {
  Check,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleQuestionMark,
  CircleSlash,
  CircleStop,
  CircleX,
  Clock,
  GitMerge,
  GitPullRequest,
  type LucideIcon,
  ShieldAlert,
  X,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from './parts.tsx';

export const LOOKS: Record<State, { icon: LucideIcon; tone: Tone }> = {
  permission: { icon: ShieldAlert, tone: 'attention' },
  question: { icon: CircleQuestionMark, tone: 'attention' },
  error: { icon: CircleX, tone: 'bad' },
  working: { icon: CircleDot, tone: 'working' },
  starting: { icon: CircleDashed, tone: 'working' },
  done: { icon: CircleCheck, tone: 'good' },
  interrupted: { icon: CircleSlash, tone: 'attention' },
  idle: { icon: Circle, tone: 'muted' },
  paused: { icon: CirclePause, tone: 'muted' },
  exited: { icon: CircleStop, tone: 'muted' },
};

export function StateIcon({ state }: { state: State }): ReactNode {
  const { icon: Icon, tone } = LOOKS[state];
  return <Icon className="toned" data-tone={tone} />;
}

export function StateBadge({ session }: { session: Session }): ReactNode {
  return <Badge tone={LOOKS[session.state].tone}>{stateLabel(session)}</Badge>;
}

const CHECKS = {
  passed: { icon: Check, tone: 'good' },
  failed: { icon: X, tone: 'bad' },
  pending: { icon: Clock, tone: 'attention' },
  none: { icon: undefined, tone: 'muted' },
} as const;

export function PullBadge({ github }: { github: PullStatus | undefined }): ReactNode {
  if (!github?.pull) return null;
  const { pull, problem } = github;
  const { icon: Icon, tone } = CHECKS[pull.state === 'open' ? pull.ci : 'none'];
  const words = `${pullState(pull)}; ${checksSummary(pull)}`;
  return (
    <Badge tone={pull.state === 'merged' ? 'accent' : tone} title={problem ?? words}>
      {pull.state === 'merged' ? <GitMerge /> : <GitPullRequest />}#{pull.number}
      {Icon && <Icon />}
      {[pull.state === 'closed' && ' closed', pull.conflicts && ' conflicts', problem && ' stale']}
      <span className="unseen">{words}</span>
    </Badge>
  );
}

export function DiffSize({ diff }: Pick<Workspace, 'diff'>): ReactNode {
  if (diff.files === 0) return null;
  return (
    <span className="small diff-size">
      <span className="toned" data-tone="good">
        +{diff.added}
      </span>{' '}
      <span className="toned" data-tone="bad">
        −{diff.removed}
      </span>
    </span>
  );
}

export function ReviewBadges({ badges }: Pick<Workspace, 'badges'>): ReactNode {
  return badges.map(({ pass, state }) => (
    <Badge key={pass} tone={state === 'current' ? 'good' : 'attention'}>
      {pass} {state === 'current' ? '✓' : 'stale'}
    </Badge>
  ));
}
