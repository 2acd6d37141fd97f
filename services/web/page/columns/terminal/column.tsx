import { stateLabel } from '@muster/face/wording';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded, isDialog } from '@muster/protocol/states';
import { Play } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { bus } from '../../client/bus.ts';
import { dismiss, resume } from '../../state/actions.ts';
import { useIsPhone, useIsVisible } from '../../state/preferences.ts';
import { Answer } from '../../ui/answer.tsx';
import { Button } from '../../ui/button.tsx';
import { Age } from '../../ui/parts.tsx';
import { Screen } from '../../ui/screen.tsx';
import { attempt } from '../../ui/toasts.tsx';
import type { ColumnProps } from '../kind.ts';
import { Composer } from './composer.tsx';
import { LiveTerminal } from './live.tsx';
import './terminal.css';

/** Its last screen. Looking never starts it again. */
function Ended({ session }: { session: Session }): ReactNode {
  const { id, seen } = session;
  const isNews = useIsVisible() && !seen;
  useEffect(
    () => void (isNews && attempt(() => bus.call('status.seen', { id }, { repeatable: true }))),
    [id, isNews],
  );
  return (
    <>
      <div className="terminal-last" tabIndex={0} role="group" aria-label="The last screen" data-focus>
        <Screen session={session} />
      </div>
      <div className="terminal-bar row">
        <span className="grow muted">
          {stateLabel(session)} · <Age since={session.since} /> ago
        </span>
        <Button onClick={() => dismiss(session)}>Dismiss</Button>
        <Button look="primary" icon={Play} onClick={() => resume(session)}>
          {session.kind === 'command' ? 'Run again' : 'Resume'}
        </Button>
      </div>
    </>
  );
}

export default function TerminalColumn({ place, params }: ColumnProps): ReactNode {
  const isPhone = useIsPhone();
  const session = place.sessions.find(({ id }) => id === params.session);
  if (!session) return null;
  if (hasEnded(session.state)) return <Ended session={session} />;
  return (
    <>
      <div className="terminal-area">
        <LiveTerminal key={session.pid} session={session} />
      </div>
      {isPhone && isDialog(session.state) && (
        <div className="terminal-bar terminal-asks">
          <Answer session={session} />
        </div>
      )}
      {isPhone && <Composer session={session} />}
    </>
  );
}
