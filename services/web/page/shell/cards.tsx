/** The sidebar's entries. On the rail only the icon and the initials show. */
import { type Item, needsYou } from '@muster/face/sections';
import { contextOf } from '@muster/face/usage';
import { asksOf, headline, stateLabel } from '@muster/face/wording';
import type { Session } from '@muster/protocol/sessions';
import { groupOf } from '@muster/protocol/states';
import type { Workspace } from '@muster/protocol/workspaces';
import { CircleX, FolderGit2, GitBranch } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { href } from '../state/route.ts';
import { DiffSize, PullBadge, ReviewBadges, StateIcon } from '../ui/marks.tsx';
import { Age, Badge, shortPath } from '../ui/parts.tsx';

function initials(name: string): string {
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? [name];
  return (words.length > 1 ? words.map((word) => [...word][0]) : [...(words[0] ?? '')]).slice(0, 2).join('');
}

interface EntryProps {
  to: string;
  name: string;
  icon: ReactNode;
  session: Session | undefined;
  isCurrent: boolean;
  isNested?: boolean | undefined;
  children?: ReactNode;
}

function Entry({ to, name, icon, session, isCurrent, isNested, children }: EntryProps): ReactNode {
  return (
    <a
      className={isNested ? 'entry nested' : 'entry'}
      href={to}
      title={name}
      aria-current={isCurrent ? 'page' : undefined}
      data-group={session && groupOf(session)}
    >
      {icon}
      <span className="entry-initials" aria-hidden>
        {initials(name)}
      </span>
      <span className="entry-text">
        <span className="row">
          <span className="entry-name grow clip">{name}</span>
          {session && (
            <span className="entry-age small">
              <span className="unseen">{stateLabel(session)} for </span>
              <Age since={session.since} />
            </span>
          )}
        </span>
        {children}
      </span>
    </a>
  );
}

function Context({ session }: { session: Session | undefined }): ReactNode {
  const used = contextOf(session?.usage ?? null);
  return used && <Badge title="Context used">{used} context</Badge>;
}

export const SessionCard = memo(function SessionCard(props: {
  session: Session;
  isCurrent: boolean;
  isNested?: boolean | undefined;
}) {
  const { session, isNested } = props;
  const about = session.needsYou ? asksOf({ id: session.id, session }) : headline(session);
  return (
    <Entry
      {...props}
      to={href('s', session.id)}
      name={session.name}
      icon={<StateIcon state={session.state} />}
    >
      {!isNested && (
        <span className="row">
          <span className="grow clip small muted">
            {about || `${stateLabel(session)} · ${shortPath(session.cwd)}`}
          </span>
          {!session.needsYou && <Context session={session} />}
        </span>
      )}
    </Entry>
  );
});

interface WorkspaceProps extends Pick<Item, 'github'> {
  workspace: Workspace;
  /** Its most urgent. */
  session: Session | undefined;
  isCurrent: boolean;
}

export const WorkspaceCard = memo(function WorkspaceCard({
  workspace,
  github,
  session,
  isCurrent,
}: WorkspaceProps) {
  const { id, name, branch, path, diff, badges, phase } = workspace;
  const calm = session ? <StateIcon state={session.state} /> : <FolderGit2 className="muted" />;
  const icon = needsYou({ id, github }) ? <CircleX className="toned" data-tone="bad" /> : calm;
  return (
    <Entry to={href('w', id)} name={name} icon={icon} session={session} isCurrent={isCurrent}>
      <span className="entry-branch row small muted">
        {branch && <GitBranch />}
        <span className="grow clip">{branch ?? shortPath(path)}</span>
        <DiffSize diff={diff} />
      </span>
      <span className="entry-badges row wrap">
        {phase === 'blocked' && <Badge tone="bad">blocked</Badge>}
        <PullBadge github={github} />
        <ReviewBadges badges={badges} />
        <Context session={session} />
      </span>
    </Entry>
  );
});
