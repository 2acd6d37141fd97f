import type { Bus, Stop } from '@muster/bus/client';
import { decode, encode } from '@muster/bus/parts';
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

const EMPTY = new Uint8Array(0);

export interface LinkListener {
  /** The bytes count as shown when this returns. */
  output(bytes: Uint8Array): void;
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
  #acknowledged = 0;
  #typed = 0;
  #taken = 0;

  constructor(
    private readonly bus: Bus,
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
    this.#send(Up[kind], encode(value));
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
    this.#acknowledged = this.#received;
    this.bus.publish(this.#up, pack({ kind, count: this.#received, body }), this.#down);
  }

  #receive(message: Uint8Array): void {
    const packet = unpack(message);
    if (!packet || packet.count !== this.#received + packedLength(packet.body)) return this.close();
    const { kind, body, count } = packet;
    this.#received = count;
    if (kind === Down.output) this.listener.output(body);
    else if (kind === Down.reset) this.listener.reset();
    else if (kind === Down.standing) this.listener.standing(decode(body) as Standing);
    else if (kind === Down.ended) this.close(decode(body) as Ending);
    else if (kind === Down.taken) this.#took(decode(body) as number);
    if (this.#received - this.#acknowledged >= STRIDE) this.#send(Up.ack);
  }

  #took(total: number): void {
    this.#taken = total;
    this.listener.drained();
  }
}
