import type { Bus } from '@muster/bus/client';
import type { Ending, Viewport } from '@muster/protocol/attach';
import { isMusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { until } from '@muster/system/until';
import { Link } from './link.ts';
import { Outbox } from './outbox.ts';
import { Presence } from './presence.ts';
import type { Tty } from './tty.ts';

/** As much as a host keeps. */
const HISTORY_ROWS = 1000;
const NOTICE_MS = 2500;
/** Keys typed during a longer outage are dropped: the screen that they were meant for may be gone. */
const TYPE_AHEAD_MS = 5000;
/** How long a session's terminal may be missing before the first attach gives up. Later ones never do. */
const FIRST_ATTACH_MS = 10_000;

export interface VisitOptions {
  bus: Bus;
  tty: Tty;
  watch: boolean;
  /** Whether to put recent history in the user's scrollback. */
  history: boolean;
  command(key: string): void;
  /** The first output is on its way. */
  shown(): void;
}

/** Shows one session, through any restart of the bus or its host, until it ends or the user leaves it. */
export class Visit {
  readonly #options: VisitOptions;
  readonly #outbox = new Outbox();
  readonly #presence: Presence;
  #link: Link | undefined;
  #hasLeft = false;
  #wasShown = false;
  #isWriter: boolean;
  #lostAt: number | undefined;
  #notice: { text: string; timer: NodeJS.Timeout } | undefined;
  #alert = '';

  constructor(
    readonly session: Session,
    options: VisitOptions,
  ) {
    this.#options = options;
    this.#presence = new Presence(options.bus, session.id);
    this.#isWriter = !options.watch;
  }

  /** Gives the program's end, or nothing if the user left first. */
  async run(): Promise<Ending | undefined> {
    const { tty, watch } = this.#options;
    tty.display.name(this.session.name);
    if (watch) this.notify(this.#watching);
    tty.listen({
      input: (input) => (input.kind === 'command' ? this.#options.command(input.key) : this.#type(input)),
      changed: () => this.#describe(),
    });
    try {
      while (!this.#hasLeft) {
        const ending = await this.#follow();
        if (ending) return ending;
      }
      return undefined;
    } finally {
      this.leave();
    }
  }

  leave(): void {
    if (this.#hasLeft) return;
    this.#hasLeft = true;
    this.#options.tty.listen(undefined);
    this.#options.tty.hold(false);
    clearTimeout(this.#notice?.timer);
    if (this.#link) this.#outbox.send(this.#link, { all: true });
    this.#link?.close();
    this.#presence.leave();
  }

  /** Makes sure that the terminal is still there. */
  reconnect(): void {
    this.#link?.close();
  }

  /** Shows a line for a moment. The host paints it under the screen, so the program's output is not disturbed. */
  notify(text: string | undefined): void {
    clearTimeout(this.#notice?.timer);
    const hide = (): void => this.notify(undefined);
    this.#notice = text && !this.#hasLeft ? { text, timer: setTimeout(hide, NOTICE_MS) } : undefined;
    this.#describe();
  }

  /** Says in the title who else needs the user. */
  alert(words: string): void {
    this.#alert = words;
    this.#updateTitle();
  }

  get #watching(): string {
    const { watch, tty } = this.#options;
    return `watching ${this.session.name} · ${watch ? 'keys are ignored' : 'type to take over'} · ${tty.prefix} d detaches`;
  }

  get #viewport(): Viewport {
    const { size } = this.#options.tty.display;
    return { size, caption: this.#notice?.text ?? this.#watching, framed: this.#notice !== undefined };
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
    if (!ending && !this.#hasLeft) this.#onLost();
    return ending;
  }

  async #open(): Promise<Link> {
    const { bus, tty, watch, history } = this.#options;
    if (!this.#wasShown) await until(() => bus.connected, FIRST_ATTACH_MS);
    const link: Link = new Link(bus, this.session.id, {
      output: (bytes) => tty.display.write(bytes),
      reset: () => tty.display.reset(),
      standing: ({ writer }) => this.#onStanding(writer),
      drained: () => this.#send(),
    });
    this.#link = link;
    const opened = link.open({
      viewport: this.#viewport,
      watch,
      claim: this.#isWriter,
      history: history && !this.#wasShown ? HISTORY_ROWS : 0,
      sshAuthSock: process.env.SSH_AUTH_SOCK,
    });
    try {
      // A host that is killed, or frozen while the user leaves, never answers.
      await Promise.race([opened, link.closed]);
    } catch (error) {
      link.close();
      throw error;
    }
    if (this.#hasLeft) link.close();
    this.#describe();
    return link;
  }

  /** A terminal that does not answer has ended, or is on its way to a new host. */
  async #findEnding(): Promise<Ending | undefined> {
    try {
      const found = { session: this.session.id };
      const { pid, exitCode } = await this.#options.bus.call('sessions.find', found, {
        once: true,
        timeoutMs: 1000,
      });
      return pid === null ? { exitCode, exact: false } : undefined;
    } catch (error) {
      return isMusterError(error, 'not-found') ? { exitCode: null, exact: false } : undefined;
    }
  }

  #onLost(): void {
    this.#lostAt ??= performance.now();
    this.#options.tty.display.overlay(
      `reconnecting to ${this.session.name}… · ${this.#options.tty.prefix} d detaches`,
    );
    this.#updateTitle();
  }

  #onStanding(writer: boolean): void {
    if (performance.now() - (this.#lostAt ?? Infinity) > TYPE_AHEAD_MS) this.#outbox.clear();
    if (!this.#wasShown) this.#options.shown();
    [this.#isWriter, this.#wasShown, this.#lostAt] = [writer, true, undefined];
    this.#updateTitle();
    this.#send();
  }

  #type({ kind, data }: { kind: 'keys' | 'reports'; data: string }): void {
    if (this.#options.watch) return kind === 'keys' ? this.notify(this.#watching) : undefined;
    if (kind === 'keys' && this.#notice) this.notify(undefined);
    this.#outbox.add(kind, data);
    this.#send();
    this.#presence.input(kind, data);
  }

  #send(): void {
    if (this.#link) this.#outbox.send(this.#link);
    this.#options.tty.hold(this.#outbox.isFull);
  }

  #describe(): void {
    const { appearance } = this.#options.tty;
    this.#link?.tell('viewport', this.#viewport);
    if (appearance) this.#link?.tell('appearance', appearance);
  }

  #updateTitle(): void {
    const standing = this.#lostAt === undefined ? (this.#isWriter ? '' : 'watching') : 'reconnecting';
    this.#options.tty.display.badge([this.#alert, standing].filter(Boolean).join(' · '));
  }
}
