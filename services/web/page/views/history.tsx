/** Sessions that have ended, and what was said in any session. */
import { tokensOf } from '@muster/face/usage';
import { printableLines } from '@muster/protocol/text';
import { History as HistoryIcon, MessageSquare, Play, Wrench } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { bus } from '../client/bus.ts';
import { useCall, useView } from '../client/hooks.ts';
import { PATIENT } from '../state/actions.ts';
import { go, href } from '../state/route.ts';
import { useLast, useSettled } from '../state/typing.ts';
import { Button } from '../ui/button.tsx';
import { Pending, SearchField } from '../ui/lists.tsx';
import { Page } from '../ui/page.tsx';
import { Age, Badge, Empty, shortPath } from '../ui/parts.tsx';
import './views.css';

const PAGE = 50;
const TURNS = 200;

async function resume(session: string): Promise<void> {
  go('s', (await bus.call('sessions.resume', { session, picker: true }, PATIENT)).id);
}

function Conversation({ session }: { session: string }): ReactNode {
  const [last, setLast] = useState(TURNS);
  const { data: page, error } = useCall('sessions.transcript', { session, last });
  const data = useLast(page);
  const name = useView('sessions')?.get(session)?.name;
  const action = data?.running ? (
    <Button onClick={() => go('s', session)}>Go to its terminal</Button>
  ) : (
    <Button icon={Play} onClick={() => resume(session)}>
      Resume
    </Button>
  );
  return (
    <Page title={name ?? 'A past conversation'} actions={action}>
      {(error || !data) && <Pending error={error} />}
      {data?.turns.length === 0 && <Empty icon={MessageSquare} title="Nothing was said in it" />}
      {data && data.turns.length >= last && (
        <Button onClick={() => setLast(last + TURNS)}>Show earlier messages</Button>
      )}
      <ol className="stack" tabIndex={0} aria-label="Messages">
        {data?.turns.map(({ role, text, time }, index) => (
          <li key={index} className="turn" data-role={role} title={new Date(time).toLocaleString()}>
            <span className="unseen">{role}: </span>
            {role === 'tool' && <Wrench />}
            <span className={role === 'tool' ? 'clip' : 'prose'}>{printableLines(text)}</span>
          </li>
        ))}
      </ol>
    </Page>
  );
}

function Past(): ReactNode {
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const text = useSettled(query);
  const { data: answer, error, reload } = useCall('sessions.history', { text: text || undefined, limit });
  const data = useLast(answer);
  const running = [...(useView('sessions')?.values() ?? [])].filter(({ pid }) => pid).length;
  useEffect(reload, [running]);
  return (
    <Page
      title="History"
      actions={
        <SearchField label="Find a session" value={query} onChange={({ target }) => setQuery(target.value)} />
      }
    >
      {(error || !data) && <Pending error={error} />}
      {data?.total === 0 && (
        <Empty icon={HistoryIcon} title={text ? 'No past session fits' : 'No session has ended yet'}>
          <p>Paused, exited and dismissed sessions are kept here, to read or to resume.</p>
        </Empty>
      )}
      {data && data.total > 0 && (
        <ul className="list card">
          {data.sessions.map(
            ({ id, name, state, topic, agent, program, cwd, usage, ended, conversation }) => (
              <li key={id} className="item">
                <div className="grow">
                  <div className="row">
                    <strong className="clip">{name}</strong>
                    <Badge>{state}</Badge>
                    {topic && <span className="grow clip">{topic}</span>}
                  </div>
                  <div className="muted small clip">
                    <Age since={ended} /> ago ·{' '}
                    {[agent ?? program, tokensOf(usage) && `${tokensOf(usage)} tokens`, shortPath(cwd)]
                      .filter(Boolean)
                      .join(' · ')}
                  </div>
                </div>
                {conversation && (
                  <a className="button quiet" href={href('history', id)}>
                    Read
                  </a>
                )}
                <Button icon={Play} onClick={() => resume(id)}>
                  {agent ? 'Resume' : 'Run again'}
                </Button>
              </li>
            ),
          )}
        </ul>
      )}
      {data && data.total > data.sessions.length && (
        <Button onClick={() => setLimit(limit + PAGE)}>Show more of the {data.total}</Button>
      )}
    </Page>
  );
}

export default function History({ argument }: { argument: string }): ReactNode {
  return argument ? <Conversation key={argument} session={argument} /> : <Past />;
}
