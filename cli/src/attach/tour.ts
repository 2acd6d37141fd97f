import type { Bus, Stop } from '@muster/bus/client';
import type { ViewWatch } from '@muster/bus/views';
import { nextWaiting, waiting } from '@muster/face/sections';
import type { TerminalNotice } from '@muster/protocol/alerts';
import type { Ending } from '@muster/protocol/attach';
import { messageOf } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { noticeSubject } from '@muster/protocol/subjects';
import { launchSession } from '../launch-session.ts';
import { notification, titleAlert } from './alerts.ts';
import { wake } from './revive.ts';
import type { Switcher } from './switcher.ts';
import type { Tty } from './tty.ts';
import { Visit } from './visit.ts';

export type Finish =
  { kind: 'detached' | 'board'; session: Session } | { kind: 'exited'; session: Session; ending: Ending };

/** What the user asked for with the prefix key. */
type Move = 'detached' | 'board' | 'switcher' | Session;

const KEYS = 'd detach · n next waiting · p previous · s switch · t shell · b board';

/** Takes the user from session to session, as they ask with the prefix key. */
export class Tour {
  /** The session that this command itself runs in. Showing it would feed its output back into it. */
  readonly #own = process.env.MUSTER_SESSION;
  /** For each shell opened with `t`, the session to go back to when it ends. */
  readonly #openedFrom = new Map<string, Session>();
  #stopNotices: Stop | undefined;
  #roster: Promise<ViewWatch<'sessions'>> | undefined;
  #sessions: ReadonlyMap<string, Session> = new Map();
  #previous: Session | undefined;
  #visit: Visit | undefined;
  #switcher: Switcher | undefined;
  #move: Move | undefined;

  constructor(
    private readonly bus: Bus,
    private readonly tty: Tty,
    private readonly watch: boolean,
  ) {}

  async run(first: Session): Promise<Finish> {
    this.#stopNotices = this.bus.subscribe(noticeSubject(this.bus.machine), (message) =>
      this.#onNotice(message.json()),
    );
    for (let session = first, isNew = true; ;) {
      if (!this.watch) session = await wake(this.bus, session);
      const ending = await this.#show(session, isNew);
      const move = ending ? this.#openedFrom.get(session.id) : this.#move;
      if (ending && !move) return { kind: 'exited', session, ending };
      if (move === undefined || move === 'detached' || move === 'board')
        return { kind: move ?? 'detached', session };
      const next = move === 'switcher' ? ((await this.#choose(session)) ?? session) : move;
      isNew = next.id !== session.id;
      if (isNew) this.tty.display.release();
      if (isNew && !ending) this.#previous = session;
      session = next;
    }
  }

  notify(text: string): void {
    this.#visit?.notify(text);
  }

  async close(): Promise<void> {
    this.#visit = undefined;
    this.#stopNotices?.();
    (await this.#roster)?.stop();
  }

  #show(session: Session, history: boolean): Promise<Ending | undefined> {
    const visit: Visit = new Visit(session, {
      watch: this.watch,
      bus: this.bus,
      tty: this.tty,
      history,
      command: (key) => this.#command(visit, key),
      shown: () => setImmediate(() => this.#visit === visit && this.#watchRoster()),
    });
    [this.#visit, this.#move] = [visit, undefined];
    return visit.run();
  }

  #command(visit: Visit, key: string): void {
    const go = (move: Move | undefined, otherwise = ''): void => {
      if (!move) return visit.notify(otherwise);
      this.#move ??= move;
      visit.leave();
    };
    const goLater = (move: Promise<Session | undefined>, otherwise?: string): void =>
      void move.then(
        (found) => this.#visit === visit && go(found, otherwise),
        (error: unknown) => visit.notify(messageOf(error)),
      );
    if (key === 'd') go('detached');
    else if (key === 'b') go('board');
    else if (key === 's') go('switcher');
    else if (key === 'p') go(this.#previous, 'There is no previous session.');
    else if (key === 'n') goLater(this.#nextWaiting(visit.session.id), 'No other session needs you.');
    else if (key === 't' && this.watch) visit.notify('With --watch, a shell would take no keys.');
    else if (key === 't') goLater(this.#openShell(visit.session));
    else visit.notify(`${this.tty.prefix} then: ${KEYS}`);
  }

  async #nextWaiting(current: string): Promise<Session | undefined> {
    const queue = waiting(await this.bus.call('sessions.list', {}, { repeatable: true }), [this.#own]);
    return nextWaiting(queue, current);
  }

  async #openShell(from: Session): Promise<Session> {
    const shell = await launchSession(this.bus, { program: { kind: 'shell' }, cwd: from.cwd });
    this.#openedFrom.set(shell.id, from);
    return shell;
  }

  async #choose(current: Session): Promise<Session | undefined> {
    const { Switcher } = await import('./switcher.ts');
    const sessions = (): Session[] => [...this.#sessions.values()].filter(({ id }) => id !== this.#own);
    this.#watchRoster();
    this.#switcher = new Switcher(this.tty, sessions, current.id);
    const chosen = await this.#switcher.choose();
    this.#switcher = undefined;
    return chosen;
  }

  /** It is loaded late, so that the first screen does not wait for it. */
  #watchRoster(): void {
    this.#roster ??= import('@muster/bus/views').then(({ watchView }) => {
      const roster = watchView(this.bus, 'sessions', (id, session) => this.#onChange(id, session));
      this.#sessions = roster.records;
      return roster;
    });
    this.#updateTitle();
  }

  #onChange(id: string, session: Session | undefined): void {
    // A terminal that was lost with its host cannot say so itself.
    if (id === this.#visit?.session.id && (session?.pid ?? null) === null) this.#visit.reconnect();
    this.#switcher?.draw();
    this.#updateTitle();
  }

  #updateTitle(): void {
    this.#visit?.alert(titleAlert(waiting(this.#sessions.values(), [this.#visit.session.id, this.#own])));
  }

  #onNotice(notice: TerminalNotice): void {
    if (this.#visit)
      this.tty.display.signal(notification(notice, [this.#visit.session.id, this.#own], process.env));
  }
}
