import { EventEmitter } from 'node:events';
import type { Context } from '@muster/bus/context';
import { ViewPublisher, type ViewWatch, watchView } from '@muster/bus/views';
import type { Session } from '@muster/protocol/sessions';
import { byUrgency, hasEnded } from '@muster/protocol/states';
import type { Status } from '@muster/protocol/status';
import type { Terminal } from '@muster/protocol/terminal';
import { Records } from '@muster/store/records';
import { until } from '@muster/system/until';
import { describe } from './describe.ts';
import { findNamed } from './names.ts';
import { RECORD_FORMAT, type SessionRecord } from './record.ts';

/** How long a start waits to hear of every session, so that it publishes no state that is merely unknown. */
const CATCH_UP_MS = 3000;

interface Changes {
  session: [session: Session];
  terminal: [terminal: Terminal];
  removed: [id: string];
}

/** The sessions: each one's record, joined with its verdict and its terminal, and published as a view. */
export class Roster extends EventEmitter<Changes> {
  private readonly store: Records<SessionRecord>;
  private records = new Map<string, SessionRecord>();
  private readonly sessions = new Map<string, Session>();
  private readonly statuses: ViewWatch<'statuses'>;
  private readonly terminals: ViewWatch<'terminals'>;
  private view?: ViewPublisher<'sessions'>;

  constructor(private readonly context: Context) {
    super();
    this.setMaxListeners(0);
    this.store = new Records(context.home.data('sessions', 'records'), RECORD_FORMAT);
    this.statuses = watchView(context.bus, 'statuses', (id) => this.refresh(id));
    this.terminals = watchView(context.bus, 'terminals', (id, terminal) => {
      this.refresh(id);
      if (terminal) this.emit('terminal', terminal);
    });
  }

  async load(): Promise<void> {
    this.records = await this.store.load(this.context.log);
    const ids = [...this.records.keys()];
    await this.context.bus.ready();
    await until(() => ids.every((id) => this.isKnown(id)), CATCH_UP_MS);
    for (const id of ids) this.refresh(id, true);
    this.view = new ViewPublisher(this.context.bus, 'sessions', this.sessions);
  }

  async close(): Promise<void> {
    for (const part of [this.statuses, this.terminals, this.view]) part?.stop();
    await this.store.settled();
  }

  list(): Session[] {
    return [...this.sessions.values()].sort(byUrgency);
  }

  /** Every name in use, also by sessions that are still being launched. */
  names(): SessionRecord[] {
    return [...this.records.values()];
  }

  find(reference: string, allowPrefix = false): Session {
    return this.sessions.get(reference) ?? findNamed(reference, [...this.sessions.values()], allowPrefix);
  }

  record(id: string): SessionRecord | undefined {
    return this.records.get(id);
  }

  status(id: string): Status | undefined {
    return this.statuses.records.get(id);
  }

  terminal(id: string): Terminal | undefined {
    return this.terminals.records.get(id);
  }

  allTerminals(): Terminal[] {
    return [...this.terminals.records.values()];
  }

  /** The name is taken at once. If the record cannot be written, the change is undone. */
  async save(record: SessionRecord): Promise<void> {
    const before = this.records.get(record.id);
    this.records.set(record.id, record);
    try {
      await this.store.save(record.id, record);
    } catch (error) {
      if (before) this.records.set(record.id, before);
      else this.records.delete(record.id);
      throw error;
    } finally {
      this.refresh(record.id);
    }
  }

  /** Changes a record in memory. `flush` writes it. */
  amend(id: string, change: Partial<SessionRecord>): void {
    const record = this.records.get(id);
    if (record) this.records.set(id, { ...record, ...change });
    this.refresh(id);
  }

  async flush(id: string): Promise<void> {
    const record = this.records.get(id);
    if (record) await this.store.save(id, record);
  }

  async remove(id: string): Promise<void> {
    this.records.delete(id);
    if (this.sessions.delete(id)) this.view?.delete(id);
    this.emit('removed', id);
    await this.store.remove(id);
  }

  /** The session once it passes a test, or nothing if it does not in time. */
  when(id: string, test: (session: Session) => boolean, timeoutMs: number): Promise<Session | undefined> {
    return new Promise((resolve) => {
      const finish = (session?: Session): void => {
        clearTimeout(timer);
        this.off('session', check);
        resolve(session);
      };
      const check = (session?: Session): void =>
        void (session?.id === id && test(session) && finish(session));
      const timer = setTimeout(finish, timeoutMs);
      this.on('session', check);
      check(this.sessions.get(id));
    });
  }

  /** After a reboot, the verdict is that of before until the status service hears of the terminal's end. */
  private isKnown(id: string): boolean {
    const [status, terminal] = [this.status(id), this.terminal(id)];
    return Boolean(status && terminal && (!terminal.exit || hasEnded(status.state)));
  }

  /** A session is listed once its terminal exists, or with `force` even if that is not known. */
  refresh(id: string, force = false): void {
    const [record, status, terminal] = [this.records.get(id), this.status(id), this.terminal(id)];
    const listed = this.sessions.has(id);
    if (!record || !(force || listed || (status && terminal))) return;
    // The two views arrive apart, and an exit must never show without its code.
    if (listed && status?.state === 'exited' && terminal && !terminal.exit) return;
    const session = describe(record, this.context.bus.machine, status, terminal);
    this.sessions.set(id, session);
    this.view?.set(id, session);
    this.emit('session', session);
  }
}
