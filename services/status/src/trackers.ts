import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import { ViewPublisher, watchView } from '@muster/bus/views';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { frameSubject } from '@muster/protocol/subjects';
import type { Frame, Terminal } from '@muster/protocol/terminal';
import { Records } from '@muster/store/records';
import { type Checkpoint, CHECKPOINT_FORMAT } from './checkpoint.ts';
import { Rulebook } from './rulebook.ts';
import { Spool } from './spool.ts';
import { type Shared, Tracker } from './tracker.ts';

export const HOOK_SOCKET = 'hooks';

/** After a start, how long a session's screen may take to arrive before it is judged without. */
const CATCH_UP_MS = 5000;

/** Every session that is followed, and the subscriptions that feed them. */
export class Trackers {
  readonly rulebook: Rulebook;
  readonly #shared: Shared;
  readonly #followed = new Map<string, { tracker: Tracker; spool: Spool }>();
  readonly #byToken = new Map<string, Tracker>();
  readonly #stops: Stop[] = [];
  #view: ViewPublisher<'statuses'> | undefined;

  constructor(private readonly context: Context) {
    this.rulebook = new Rulebook(context);
    const store = new Records(context.home.data('status', 'sessions'), CHECKPOINT_FORMAT);
    this.#shared = {
      context,
      rulebook: this.rulebook,
      store,
      publish: (id, status) => this.#view?.set(id, status),
    };
  }

  async start(): Promise<void> {
    const { bus, log } = this.context;
    const checkpoints = await this.#shared.store.load(log);
    await Promise.all([...checkpoints].map(([id, checkpoint]) => this.#follow(id, checkpoint)));
    const restored = this.all();
    this.#view = new ViewPublisher(
      bus,
      'statuses',
      restored.map(({ id, status }) => [id, status]),
    );
    const frames = bus.subscribe(frameSubject(bus.machine, '*'), (message) =>
      this.#frame(message.subject, () => message.json()),
    );
    const terminals = watchView(bus, 'terminals', (_, terminal) => terminal && this.#terminal(terminal));
    const sessions = watchView(
      bus,
      'sessions',
      (id, session) => session && this.#session(session, terminals.records.get(id)),
    );
    const edits = this.rulebook.follow(() =>
      terminals.records.forEach((terminal) => this.#terminal(terminal)),
    );
    const patience = setTimeout(() => restored.forEach((tracker) => tracker.goLive()), CATCH_UP_MS);
    this.#stops.push(this.#view.stop, frames, terminals.stop, sessions.stop, edits, () =>
      clearTimeout(patience),
    );
  }

  async close(): Promise<void> {
    for (const stop of this.#stops) stop();
    for (const id of this.#followed.keys()) this.#drop(id);
    await this.#shared.store.settled();
  }

  all(): Tracker[] {
    return [...this.#followed.values()].map(({ tracker }) => tracker);
  }

  get(id: string): Tracker {
    const tracker = this.#followed.get(id)?.tracker;
    if (tracker) return tracker;
    throw new MusterError('not-found', `There is no session ${id}. \`muster ls\` lists them.`);
  }

  withToken(token: string): Tracker | undefined {
    return this.#byToken.get(token);
  }

  /** A session that is known is being resumed. Its new token shuts out the reports of the earlier process. */
  async track({ id, name, agent }: Input<'status.track'>): Promise<Output<'status.track'>> {
    await this.#followed.get(id)?.spool.drain();
    const earlier = this.#followed.get(id)?.tracker;
    const token = randomBytes(24).toString('base64url');
    // The watch can miss an edit, as when the file is a link.
    this.rulebook.reload();
    const tracker = await this.#follow(id, { name, token, launched: agent, agent, conversation: null });
    await tracker.save();
    tracker.goLive(earlier?.known);
    const env = {
      MUSTER_SESSION: id,
      MUSTER_HOOK_SOCKET: this.context.home.socket(HOOK_SOCKET),
      MUSTER_HOOK_TOKEN: token,
      MUSTER_HOOK_SPOOL: this.#spoolOf(id),
    };
    return { env, status: tracker.status };
  }

  async halt({ id, state }: Input<'status.halt'>): Promise<Output<'status.halt'>> {
    await this.#followed.get(id)?.spool.drain();
    const tracker = this.get(id);
    tracker.signal({ type: 'halt', state });
    tracker.goLive();
    await tracker.save();
    return tracker.status;
  }

  async forget(id: string): Promise<void> {
    this.#drop(id);
    this.#view?.delete(id);
    await Promise.all([
      this.#shared.store.remove(id),
      rm(this.#spoolOf(id), { recursive: true, force: true }),
    ]);
  }

  /** Asks for the screen as it is now, and weighs it. */
  async look(tracker: Tracker): Promise<Frame> {
    const options = { repeatable: true, timeoutMs: CATCH_UP_MS };
    const frame = await this.context.bus.call('terminal.frame', { id: tracker.id }, options);
    await this.#followed.get(tracker.id)?.spool.drain();
    tracker.frame(frame);
    tracker.goLive();
    return frame;
  }

  async #follow(id: string, checkpoint: Checkpoint): Promise<Tracker> {
    this.#drop(id);
    const tracker = new Tracker(this.#shared, id, checkpoint);
    const report = (error: unknown): void =>
      this.context.log.warn('Spooled hooks were not read', { session: id, error });
    const spool = new Spool(this.#spoolOf(id), (hooks) => tracker.spooled(hooks), report);
    this.#followed.set(id, { tracker, spool });
    this.#byToken.set(tracker.token, tracker);
    await spool.open();
    return tracker;
  }

  #drop(id: string): void {
    const { tracker, spool } = this.#followed.get(id) ?? {};
    tracker?.stop();
    spool?.close();
    this.#byToken.delete(tracker?.token ?? '');
    this.#followed.delete(id);
  }

  #spoolOf(id: string): string {
    return this.context.home.data('status', 'spool', id);
  }

  /** Frames come from the hosts and are too many to check, so a malformed one is found by its failure. */
  #frame(subject: string, parse: () => Frame): void {
    const id = subject.slice(subject.lastIndexOf('.') + 1);
    this.context.metrics.add('frames_total');
    const { tracker, spool } = this.#followed.get(id) ?? {};
    if (spool && !spool.watched) void spool.drain();
    try {
      tracker?.frame(parse());
    } catch (error) {
      this.context.log.warn('A frame could not be read', { session: id, kind: (error as Error).name });
    }
  }

  /** The view repeats itself after the bus or a host was away, which is also when frames were missed. */
  #terminal(terminal: Terminal): void {
    const tracker = this.#followed.get(terminal.id)?.tracker;
    tracker?.terminal(terminal);
    // It fails when the terminal has just ended or is changing hosts, and the view then speaks again.
    if (tracker && !terminal.exit) void Promise.allSettled([this.look(tracker)]);
  }

  #session({ id, name, agent }: Session, terminal: Terminal | undefined): void {
    const tracker = this.#followed.get(id)?.tracker;
    if (tracker) tracker.name = name;
    else if (terminal && !terminal.exit) {
      this.context.log.warn('A session had no checkpoint, so its hooks are no longer heard', { session: id });
      void this.track({ id, name, agent }).then(() => this.#terminal(terminal));
    }
  }
}
