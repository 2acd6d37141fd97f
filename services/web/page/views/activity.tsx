/** The feed of alerts. */
import { type AlertKind, isWait } from '@muster/protocol/alerts';
import type { Alert } from '@muster/protocol/notify';
import {
  Bell,
  CheckCheck,
  CircleCheck,
  CircleX,
  GitMerge,
  GitPullRequest,
  type LucideIcon,
  MessageSquare,
  ShieldAlert,
  SquareTerminal,
  Workflow,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { bus } from '../client/bus.ts';
import { useView } from '../client/hooks.ts';
import { placeAt } from '../state/roster.ts';
import { go } from '../state/route.ts';
import { Button } from '../ui/button.tsx';
import { Pending } from '../ui/lists.tsx';
import { Page } from '../ui/page.tsx';
import { Age, Badge, Empty, type Tone } from '../ui/parts.tsx';
import { attempt } from '../ui/toasts.tsx';
import './views.css';

const KINDS: Record<AlertKind, [LucideIcon, Tone]> = {
  'needs-you': [ShieldAlert, 'attention'],
  error: [CircleX, 'bad'],
  ci: [Workflow, 'attention'],
  review: [GitPullRequest, 'accent'],
  done: [CircleCheck, 'good'],
  command: [SquareTerminal, 'muted'],
  merge: [GitMerge, 'accent'],
  message: [MessageSquare, 'working'],
};

function Row({ alert }: { alert: Alert }): ReactNode {
  const { id, kind, title, body, time, read, ended, session, workspace } = alert;
  const [Icon, tone] = KINDS[kind];
  const open = async (): Promise<void> => {
    const route = [
      { name: 's', argument: session ?? '' },
      { name: 'w', argument: workspace ?? '' },
    ].find((each) => placeAt(each));
    if (route) go(route.name, route.argument);
    await bus.call('notify.read', { alerts: [id] }, { repeatable: true });
  };
  return (
    <li>
      <button className="item alert" onClick={() => void attempt(open)}>
        <Icon className="toned" data-tone={tone} />
        <span className="grow">
          <span className="row">
            <span className="clip">{read ? title : <b>{title}</b>}</span>
            {isWait(alert) && !ended && <Badge tone="attention">waiting</Badge>}
          </span>
          {body && <span className="muted prose">{body}</span>}
        </span>
        {!read && <span className="dot" data-tone="accent" role="img" aria-label="unread" />}
        <Age since={time} />
      </button>
    </li>
  );
}

export default function Activity(): ReactNode {
  const feed = useView('activity');
  const [isUnreadOnly, setUnreadOnly] = useState(false);
  const all = [...(feed?.values() ?? [])].sort((a, b) => b.time.localeCompare(a.time));
  const unread = all.filter(({ read }) => !read);
  const shown = isUnreadOnly ? unread : all;
  const actions = all.length > 0 && (
    <>
      <Button look="quiet" aria-pressed={isUnreadOnly} onClick={() => setUnreadOnly(!isUnreadOnly)}>
        Unread
      </Button>
      <Button
        icon={CheckCheck}
        disabled={unread.length === 0}
        onClick={() => bus.call('notify.read', { alerts: unread.map(({ id }) => id) })}
      >
        Mark all read
      </Button>
    </>
  );
  return (
    <Page title="Activity" actions={actions}>
      {!feed && <Pending />}
      {feed && shown.length === 0 && (
        <Empty icon={Bell} title={isUnreadOnly ? 'Nothing is unread' : 'Nothing has happened yet'}>
          <p>Questions, finished turns, failed checks and reviews are listed here.</p>
        </Empty>
      )}
      {shown.length > 0 && (
        <ul className="list card">
          {shown.map((alert) => (
            <Row key={alert.id} alert={alert} />
          ))}
        </ul>
      )}
    </Page>
  );
}
