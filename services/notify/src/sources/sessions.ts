import type { Session } from '@muster/protocol/sessions';
import type { Book } from '../book.ts';
import type { Desk } from '../desk.ts';
import type { Surroundings } from './surroundings.ts';

/** Feeds the policy the roster and not its events: after a restart, what stands now is what matters. */
export function followSessions(surroundings: Surroundings, desk: Desk, book: Book): void {
  const hear = (id: string, session: Session | undefined): void => {
    if (!session) void desk.signal({ type: 'dismissed', session: id });
    // The roster of a sessions service that has just started may not have the verdict yet.
    else if (session.source !== 'none')
      void desk.signal({ type: 'verdict', session: { ...session, workspace: surroundings.workspaceOf(id) } });
  };
  const { records, ready } = surroundings.roster;
  void ready.then(() => {
    for (const id of new Set([...Object.keys(book.page.ledger.causes), ...records.keys()]))
      hear(id, records.get(id));
    surroundings.on('session', hear);
    desk.goLive();
  });
}
