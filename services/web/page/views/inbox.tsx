/** All that needs the user, longest wait first, with the means to settle it. */
import { type Item, needsYou } from '@muster/face/sections';
import { asksOf } from '@muster/face/wording';
import type { Session } from '@muster/protocol/sessions';
import { groupOf, hasEnded, isDialog } from '@muster/protocol/states';
import { ArrowUpRight, CheckCheck, CircleX, Play, RotateCw, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { bus } from '../client/bus.ts';
import { dismiss, PATIENT, resume } from '../state/actions.ts';
import { routeTo, useRoster } from '../state/roster.ts';
import { href } from '../state/route.ts';
import { Answer } from '../ui/answer.tsx';
import { Button } from '../ui/button.tsx';
import { PullBadge, StateIcon } from '../ui/marks.tsx';
import { Page } from '../ui/page.tsx';
import { Age, Empty, shortPath } from '../ui/parts.tsx';

function Card({ item, children }: { item: Item; children?: ReactNode }): ReactNode {
  const { session, workspace, github } = item;
  const name = (session ?? workspace)?.name;
  return (
    <article className="card stack" aria-label={name}>
      <div className="row">
        {session ? <StateIcon state={session.state} /> : <CircleX className="toned" data-tone="bad" />}
        <h2 className="clip">{name}</h2>
        <span className="grow clip muted small">
          {workspace
            ? [workspace.project.name, workspace.branch].filter(Boolean).join(' · ')
            : shortPath(session?.cwd ?? '')}
        </span>
        <span className="muted small">
          {session ? <Age since={session.since} /> : <PullBadge github={github} />}
        </span>
        <a className="button quiet" href={href(...routeTo(item))} aria-label={`Open ${name}`}>
          Open <ArrowUpRight />
        </a>
      </div>
      {children}
    </article>
  );
}

function SessionRemedies({ session }: { session: Session }): ReactNode {
  if (hasEnded(session.state))
    return (
      <>
        <Button look="primary" icon={Play} onClick={() => resume(session)}>
          Resume
        </Button>
        <Button onClick={() => dismiss(session)}>Dismiss</Button>
      </>
    );
  const carryOn = (): Promise<unknown> => bus.call('sessions.continue', { session: session.id }, PATIENT);
  return (
    session.agent && (
      <Button look="primary" icon={Play} onClick={carryOn}>
        Continue
      </Button>
    )
  );
}

function Remedies({ item }: { item: Item }): ReactNode {
  const request = { workspace: item.workspace?.id ?? '' };
  return (
    <>
      <p className="answer-question">{asksOf(item)}</p>
      <div className="answer-verdicts row">
        {item.session ? (
          <SessionRemedies session={item.session} />
        ) : (
          <>
            <Button look="primary" icon={Wrench} onClick={() => bus.call('github.fix', request, PATIENT)}>
              Hand to the agent
            </Button>
            <Button icon={RotateCw} onClick={() => bus.call('github.rerun', request, PATIENT)}>
              Run again
            </Button>
          </>
        )}
      </div>
    </>
  );
}

export default function Inbox(): ReactNode {
  const { items, isReady } = useRoster();
  const waiting = items.filter(needsYou);
  const done = items.filter(({ session }) => session && groupOf(session) === 'unseen');
  const markSeen = (): Promise<unknown> => Promise.all(done.map(({ id }) => bus.call('status.seen', { id })));
  return (
    <Page title="Inbox">
      {waiting.map((item, slot) => (
        <Card key={item.id} item={item}>
          {item.session && isDialog(item.session.state) ? (
            <Answer session={item.session} slot={slot} />
          ) : (
            <Remedies item={item} />
          )}
        </Card>
      ))}
      {isReady && waiting.length === 0 && (
        <Empty icon={CheckCheck} title="Nothing needs you">
          <p>
            Permissions, questions, errors and failed checks gather here, and you can answer them on the spot.
          </p>
        </Empty>
      )}
      {done.length > 0 && (
        <div className="row">
          <h2 className="grow muted">Done, not seen</h2>
          <Button look="quiet" icon={CheckCheck} onClick={markSeen}>
            Mark as seen
          </Button>
        </div>
      )}
      {done.map((item) => (
        <Card key={item.id} item={item} />
      ))}
    </Page>
  );
}
