import type { Ending, Standing } from '@muster/protocol/attach';
import type { Request } from '@muster/protocol/catalog';
import {
  Down,
  downSubject,
  pack,
  packedLength,
  recallSubject,
  STRIDE,
  unpack,
  Up,
  upSubject,
  WINDOW,
} from '@muster/protocol/wire';
import type { Line, Stop } from '../line.ts';

const EMPTY = new Uint8Array(0);

const decode = (body: Uint8Array): unknown => JSON.parse(new TextDecoder().decode(body));

export interface LinkListener {
  /** The bytes count as shown when this returns, or when its promise resolves. */
  output(bytes: Uint8Array): void | Promise<void>;
  reset(): void;
  standing(standing: Standing): void;
  /** There is room for more input. */
  drained(): void;
}

/** One attachment to a terminal. It does not outlive its connection or its host: then a new one is made. */
export class Link {
  /** Resolves when it is over, with the program's end if that is why. */
  readonly closed: Promise<Ending | undefined>;
  readonly #viewer = Math.random().toString(36).slice(2, 14) || '0';
  readonly #down: string;
  readonly #up: string;
  readonly #stops: Stop[] = [];
  #settle: (ending?: Ending) => void = () => undefined;
  #isClosed = false;
  #received = 0;
  /** Output that the listener is still showing, in messages. */
  #pending = 0;
  #shown = 0;
  #acknowledged = 0;
  #typed = 0;
  #taken = 0;

  constructor(
    private readonly bus: Line,
    private readonly id: string,
    private readonly listener: LinkListener,
  ) {
    this.#down = downSubject(bus.machine, id, this.#viewer);
    this.#up = upSubject(bus.machine, id, this.#viewer);
    this.closed = new Promise((resolve) => (this.#settle = resolve));
  }

  /** The host has answered, and has room for more input. */
  get canType(): boolean {
    return this.#received > 0 && !this.#isClosed && this.#typed - this.#taken < WINDOW;
  }

  /** Fails at once with `unavailable` when no host serves the terminal. */
  async open(request: Omit<Request<'terminal.attach'>, 'id' | 'viewer'>): Promise<void> {
    const { bus, id } = this;
    this.#stops.push(
      bus.subscribe(this.#down, ({ data }) => this.#receive(data)),
      bus.subscribe(recallSubject(bus.machine, id), () => this.close()),
      bus.whileConnected(() => () => this.close()),
    );
    await bus.call('terminal.attach', { ...request, id, viewer: this.#viewer }, { once: true });
  }

  /** At most `STRIDE` bytes. */
  type(kind: 'keys' | 'reports', bytes: Uint8Array): void {
    this.#typed += bytes.length;
    this.#send(Up[kind], bytes);
  }

  tell(kind: 'viewport' | 'appearance', value: object): void {
    this.#send(Up[kind], new TextEncoder().encode(JSON.stringify(value)));
  }

  close(ending?: Ending): void {
    if (this.#isClosed) return;
    this.#send(Up.leave);
    this.#isClosed = true;
    for (const stop of this.#stops) stop();
    this.#settle(ending);
  }

  /** If no host listens, the bus answers with an empty message, which closes the link. */
  #send(kind: number, body: Uint8Array = EMPTY): void {
    if (this.#isClosed) return;
    this.#acknowledged = this.#shown;
    this.bus.publish(this.#up, pack({ kind, count: this.#shown, body }), this.#down);
  }

  #receive(message: Uint8Array): void {
    const packet = unpack(message);
    if (!packet || packet.count !== this.#received + packedLength(packet.body)) return this.close();
    const { kind, body, count } = packet;
    this.#received = count;
    if (this.#pending === 0 && kind !== Down.output) this.#shown = count;
    if (kind === Down.output) this.#show(body, count);
    else if (kind === Down.reset) this.listener.reset();
    else if (kind === Down.standing) this.listener.standing(decode(body) as Standing);
    else if (kind === Down.ended) this.close(decode(body) as Ending);
    else if (kind === Down.taken) this.#took(decode(body) as number);
  }

  #show(output: Uint8Array, count: number): void {
    const shown = (): void => {
      this.#shown = --this.#pending === 0 ? this.#received : count;
      if (this.#shown - this.#acknowledged >= STRIDE) this.#send(Up.ack);
    };
    this.#pending++;
    const showing = this.listener.output(output);
    if (showing) void showing.then(shown);
    else shown();
  }

  #took(total: number): void {
    this.#taken = total;
    this.listener.drained();
  }
}
