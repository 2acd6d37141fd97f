import type { Ending, Standing } from '@muster/protocol/attach';
import type { Request } from '@muster/protocol/catalog';
import { isMusterError } from '@muster/protocol/errors';
import { until } from '@muster/system/until';
import type { Line } from '../line.ts';
import { Link, type LinkListener } from './link.ts';
import { Outbox } from './outbox.ts';
import { Presence } from './presence.ts';

/** As much as a host keeps. */
const HISTORY_ROWS = 1000;
/** Keys typed during a longer outage are dropped: the screen that they were meant for may be gone. */
const TYPE_AHEAD_MS = 5000;
/** How long a session's terminal may be missing before the first attach gives up. Later ones never do. */
const FIRST_ATTACH_MS = 10_000;

export interface Viewer extends Pick<LinkListener, 'output' | 'reset'> {
  watch: boolean;
  /** Whether to put recent history in its scrollback. */
  history: boolean;
  /** Asked at each attach. */
  request(): Pick<Request<'terminal.attach'>, 'viewport' | 'sshAuthSock'>;
  /** A host has taken the request. */
  opened(): void;
  standing(standing: Standing, isFirst: boolean): void;
  /** The host or the bus is gone. The next `standing` says that it is back. */
  lost(): void;
  /** So much input waits that no more should be read. */
  hold?(isFull: boolean): void;
}

/** Keeps a viewer on one terminal, through any restart of the bus or its host, until it ends or is left. */
export class Attachment {
  isWriter: boolean;
  readonly #outbox = new Outbox();
  readonly #presence: Presence;
  #link: Link | undefined;
  #hasLeft = false;
  #wasShown = false;
  #lostAt: number | undefined;

  constructor(
    private readonly bus: Line,
    private readonly id: string,
    private readonly viewer: Viewer,
  ) {
    this.#presence = new Presence(bus, id);
    this.isWriter = !viewer.watch;
  }

  get hasLeft(): boolean {
    return this.#hasLeft;
  }

  get isLost(): boolean {
    return this.#lostAt !== undefined;
  }

  /** Gives the program's end, or nothing if the viewer left first. */
  async run(): Promise<Ending | undefined> {
    while (!this.#hasLeft) {
      const ending = await this.#follow();
      if (ending) return ending;
    }
    return undefined;
  }

  leave(): void {
    if (this.#hasLeft) return;
    this.#hasLeft = true;
    if (this.#link) this.#outbox.send(this.#link, { all: true });
    this.#link?.close();
    this.#presence.leave();
  }

  /** Makes sure that the terminal is still there. */
  reconnect(): void {
    this.#link?.close();
  }

  /** `data` is Latin-1, one character for each byte. */
  type(kind: 'keys' | 'reports', data: string): void {
    this.#outbox.add(kind, data);
    this.#send();
    this.#presence.input(kind, data);
  }

  /** Takes the write token as a key would, with none. */
  takeOver(): void {
    this.#link?.type('keys', new Uint8Array());
  }

  tell(kind: 'viewport' | 'appearance', value: object): void {
    this.#link?.tell(kind, value);
  }

  async #follow(): Promise<Ending | undefined> {
    let failure: unknown;
    const attempt = async (): Promise<Link | Ending | 'left' | undefined> => {
      try {
        return this.#hasLeft ? 'left' : await this.#open();
      } catch (error) {
        if (isMusterError(error, 'refused') || isMusterError(error, 'usage')) throw error;
        failure = error;
        return this.#findEnding();
      }
    };
    const found = await until(attempt, this.#wasShown ? Infinity : FIRST_ATTACH_MS);
    if (!found) throw failure;
    if (found === 'left') return undefined;
    if (!(found instanceof Link)) return found;
    const ending = await found.closed;
    if (ending || this.#hasLeft) return ending;
    this.#lostAt ??= performance.now();
    this.viewer.lost();
    return undefined;
  }

  async #open(): Promise<Link> {
    const { bus, viewer } = this;
    if (!this.#wasShown) await until(() => bus.connected, FIRST_ATTACH_MS);
    const link = new Link(bus, this.id, {
      output: (bytes) => viewer.output(bytes),
      reset: () => viewer.reset(),
      standing: (standing) => this.#onStanding(standing),
      drained: () => this.#send(),
    });
    this.#link = link;
    const opened = link.open({
      ...viewer.request(),
      watch: viewer.watch,
      claim: this.isWriter,
      history: viewer.history && !this.#wasShown ? HISTORY_ROWS : 0,
    });
    try {
      // A host that is killed, or frozen while the user leaves, never answers.
      await Promise.race([opened, link.closed]);
    } catch (error) {
      link.close();
      throw error;
    }
    if (this.#hasLeft) link.close();
    viewer.opened();
    return link;
  }

  /** A terminal that does not answer has ended, or is on its way to a new host. */
  async #findEnding(): Promise<Ending | undefined> {
    try {
      const found = { session: this.id };
      const { pid, exitCode } = await this.bus.call('sessions.find', found, { once: true, timeoutMs: 1000 });
      return pid === null ? { exitCode, exact: false } : undefined;
    } catch (error) {
      return isMusterError(error, 'not-found') ? { exitCode: null, exact: false } : undefined;
    }
  }

  #onStanding(standing: Standing): void {
    if (performance.now() - (this.#lostAt ?? Infinity) > TYPE_AHEAD_MS) this.#outbox.clear();
    const isFirst = !this.#wasShown;
    [this.isWriter, this.#wasShown, this.#lostAt] = [standing.writer, true, undefined];
    this.viewer.standing(standing, isFirst);
    this.#send();
  }

  #send(): void {
    if (this.#link) this.#outbox.send(this.#link);
    this.viewer.hold?.(this.#outbox.isFull);
  }
}
