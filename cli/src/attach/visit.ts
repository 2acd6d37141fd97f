import type { Bus } from '@muster/bus/client';
import { Attachment } from '@muster/face/attach/attachment';
import type { Ending, Viewport } from '@muster/protocol/attach';
import type { Session } from '@muster/protocol/sessions';
import type { Tty } from './tty.ts';

const NOTICE_MS = 2500;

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

/** Shows one session in the user's terminal, until it ends or the user leaves it. */
export class Visit {
  readonly #options: VisitOptions;
  readonly #attachment: Attachment;
  #notice: { text: string; timer: NodeJS.Timeout } | undefined;
  #alert = '';

  constructor(
    readonly session: Session,
    options: VisitOptions,
  ) {
    const { bus, tty, watch, history } = options;
    this.#options = options;
    this.#attachment = new Attachment(bus, session.id, {
      watch,
      history,
      request: () => ({ viewport: this.#viewport, sshAuthSock: process.env.SSH_AUTH_SOCK }),
      opened: () => this.#describe(),
      output: (bytes) => tty.display.write(bytes),
      reset: () => tty.display.reset(),
      standing: (_, isFirst) => {
        if (isFirst) options.shown();
        this.#updateTitle();
      },
      lost: () => {
        tty.display.overlay(`reconnecting to ${session.name}… · ${tty.prefix} d detaches`);
        this.#updateTitle();
      },
      hold: (isFull) => tty.hold(isFull),
    });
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
      return await this.#attachment.run();
    } finally {
      this.leave();
    }
  }

  leave(): void {
    if (this.#attachment.hasLeft) return;
    this.#options.tty.listen(undefined);
    this.#options.tty.hold(false);
    clearTimeout(this.#notice?.timer);
    this.#attachment.leave();
  }

  /** Makes sure that the terminal is still there. */
  reconnect(): void {
    this.#attachment.reconnect();
  }

  /** Shows a line for a moment. The host paints it under the screen, so the program's output is not disturbed. */
  notify(text: string | undefined): void {
    clearTimeout(this.#notice?.timer);
    const hide = (): void => this.notify(undefined);
    this.#notice =
      text && !this.#attachment.hasLeft ? { text, timer: setTimeout(hide, NOTICE_MS) } : undefined;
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

  #type({ kind, data }: { kind: 'keys' | 'reports'; data: string }): void {
    if (this.#options.watch) return kind === 'keys' ? this.notify(this.#watching) : undefined;
    if (kind === 'keys' && this.#notice) this.notify(undefined);
    this.#attachment.type(kind, data);
  }

  #describe(): void {
    const { appearance } = this.#options.tty;
    this.#attachment.tell('viewport', this.#viewport);
    if (appearance) this.#attachment.tell('appearance', appearance);
  }

  #updateTitle(): void {
    const { isLost, isWriter } = this.#attachment;
    const standing = isLost ? 'reconnecting' : isWriter ? '' : 'watching';
    this.#options.tty.display.badge([this.#alert, standing].filter(Boolean).join(' · '));
  }
}
