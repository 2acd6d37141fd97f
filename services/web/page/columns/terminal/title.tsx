import type { ReactNode } from 'react';
import { StateBadge, StateIcon } from '../../ui/marks.tsx';
import type { ColumnProps } from '../kind.ts';

export function TerminalTitle({ place, params }: ColumnProps): ReactNode {
  const session = place.sessions.find(({ id }) => id === params.session);
  if (!session) return null;
  return (
    <>
      <StateIcon state={session.state} />
      <span className="clip">{session.name}</span>
      <StateBadge session={session} />
    </>
  );
}
