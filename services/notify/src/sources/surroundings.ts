import { EventEmitter } from 'node:events';
import type { Bus } from '@muster/bus/client';
import { type ViewWatch, watchView } from '@muster/bus/views';
import type { Alert } from '@muster/protocol/notify';
import type { Session } from '@muster/protocol/sessions';
import { until } from '@muster/system/until';

/** A session's first command can run before the roster lists it. */
const LISTED_MS = 3000;

/** The sessions and the workspaces, as their owners publish them. */
export class Surroundings extends EventEmitter<{ session: [id: string, session: Session | undefined] }> {
  readonly roster: ViewWatch<'sessions'>;
  readonly #workspaces: ViewWatch<'workspaces'>;

  constructor(bus: Bus) {
    super();
    this.roster = watchView(bus, 'sessions', (id, session) => this.emit('session', id, session));
    this.#workspaces = watchView(bus, 'workspaces');
  }

  find(id: string): Promise<Session | undefined> {
    return until(() => this.roster.records.get(id), LISTED_MS);
  }

  workspaceOf(session: string | null | undefined): string | undefined {
    if (!session) return undefined;
    return [...this.#workspaces.records.values()].find(({ sessions }) => sessions.includes(session))?.id;
  }

  /** The names and ids of an alert's session and workspace. */
  namesOf({ session, workspace }: Alert): (string | null | undefined)[] {
    // A workspace may list a new session only after its first alert.
    const { id, name } = this.#workspaces.records.get(workspace ?? this.workspaceOf(session) ?? '') ?? {};
    return [session, this.roster.records.get(session ?? '')?.name, id, name];
  }

  stop(): void {
    this.roster.stop();
    this.#workspaces.stop();
  }
}
