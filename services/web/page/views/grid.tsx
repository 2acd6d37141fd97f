/** Every session's screen, live. Tiles keep their places, so that none moves while it is watched. */
import { asksOf, headline } from '@muster/face/wording';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import { LayoutGrid, SquareTerminal } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { openShell } from '../state/actions.ts';
import { useRoster } from '../state/roster.ts';
import { href } from '../state/route.ts';
import { Button } from '../ui/button.tsx';
import { StateBadge, StateIcon } from '../ui/marks.tsx';
import { Page } from '../ui/page.tsx';
import { Age, Empty, shortPath } from '../ui/parts.tsx';
import { Screen } from '../ui/screen.tsx';
import './grid.css';

const ROWS = 15;

const Tile = memo(function Tile({ session }: { session: Session }) {
  const { id, name, state, since, needsYou, cwd } = session;
  return (
    <a className="tile card" href={href('s', id)} data-waiting={needsYou}>
      <div className="row">
        <StateIcon state={state} />
        <h2 className="clip">{name}</h2>
        <StateBadge session={session} />
        <span className="grow" />
        <span className="muted small">
          <Age since={since} />
        </span>
      </div>
      <div className="tile-screen" aria-hidden>
        <Screen session={session} rows={ROWS} />
      </div>
      <div className="tile-foot clip small">
        {needsYou ? asksOf({ id, session }) : headline(session) || shortPath(cwd)}
      </div>
    </a>
  );
});

export default function Grid(): ReactNode {
  const { items, isReady } = useRoster();
  const sessions = items
    .flatMap(({ session }) => (session && (session.needsYou || !hasEnded(session.state)) ? session : []))
    .sort((a, b) => a.created.localeCompare(b.created));
  return (
    <Page title="Live grid" wide>
      {sessions.length > 0 && (
        <div className="tiles">
          {sessions.map((session) => (
            <Tile key={session.id} session={session} />
          ))}
        </div>
      )}
      {isReady && sessions.length === 0 && (
        <Empty icon={LayoutGrid} title="Nothing is running">
          <p>
            Each agent's screen shows here, live. Start one with <code>muster new</code> or{' '}
            <code>muster run</code>.
          </p>
          <div className="row">
            <a className="button primary" href={href('new')}>
              New work
            </a>
            <Button icon={SquareTerminal} onClick={() => openShell(undefined)}>
              New shell
            </Button>
            <a className="button quiet" href={href('start')}>
              Getting started
            </a>
          </div>
        </Empty>
      )}
    </Page>
  );
}
