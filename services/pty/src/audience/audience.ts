import type { Stop } from '@muster/bus/client';
import { decode } from '@muster/bus/parts';
import { serve, type Server } from '@muster/bus/serve';
import { Appearance, Viewport } from '@muster/protocol/attach';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Size } from '@muster/protocol/terminal';
import { Down, downSubject, type Packet, recallSubject, unpack, Up, upSubject } from '@muster/protocol/wire';
import type { Screen } from '@muster/screen/screen';
import { Batcher } from './batcher.ts';
import { Channel } from './channel.ts';
import { sameSize, Seat } from './seat.ts';

/** Each costs a window of memory and its share of every flood. One more is refused. */
const MAX_VIEWERS = 64;
const NO_RESPONDERS = 503;

export interface AudienceOptions {
  server: Server;
  id: string;
  screen: Screen;
  /** Gives input to the program, in order. A promise holds the viewer back until the program has taken it. */
  write(bytes: Uint8Array): void | Promise<void>;
  /** Resizes the program's terminal and, before it returns, the screen. */
  resize(size: Size): void;
  /** The number of viewers that show the terminal has changed. */
  viewersChanged(viewers: number): void;
  /** A viewer that may type has attached. */
  attached(viewer: { sshAuthSock: string | undefined }): void;
}

/** A program asks for colours as it starts, before anyone can attach. The latest writer's are the best guess. */
let latestAppearance: Appearance | undefined;

/** All the viewers of one terminal, and the write token that one of them holds. */
export class Audience {
  readonly #options: AudienceOptions;
  readonly #seats = new Map<string, Seat>();
  readonly #batcher = new Batcher((bytes) => this.#show(bytes));
  readonly #stops: Stop[];
  #writer: Seat | undefined;
  #viewers = 0;
  #closed = false;

  constructor(options: AudienceOptions) {
    const { server, id, screen } = options;
    const { bus } = server;
    this.#options = options;
    screen.appearance = latestAppearance ?? screen.appearance;
    screen.onClipboard = (sequence) => this.#writer?.whisper(sequence);
    this.#stops = [
      serve(server, { 'terminal.attach': (request) => this.#attach(request) }, id),
      bus.subscribe(upSubject(bus.machine, id, '*'), ({ subject, data, headers }) => {
        const viewer = subject.slice(subject.lastIndexOf('.') + 1);
        if (headers?.code === NO_RESPONDERS) this.#remove(viewer);
        else this.#receive(viewer, unpack(data));
      }),
      bus.whileConnected((connection) => {
        connection.publish(recallSubject(bus.machine, id));
        return () => this.#seats.forEach((_, viewer) => this.#remove(viewer));
      }),
    ];
  }

  get viewers(): number {
    return this.#viewers;
  }

  /** Takes what `Screen.write` returned, before anything else is done with the screen. */
  output(bytes: Uint8Array): void {
    if (this.#seats.size > 0 && bytes.length > 0) this.#batcher.add(bytes);
  }

  /** Shows the last output, tells the viewers that the program has ended, and closes. */
  ended(exitCode: number | null): void {
    this.#batcher.flush();
    for (const seat of this.#seats.values()) seat.end(exitCode);
    this.close();
  }

  /** No callback is called from here on. */
  close(): void {
    this.#closed = true;
    for (const stop of this.#stops) stop();
  }

  async #attach(request: Input<'terminal.attach'>): Promise<Output<'terminal.attach'>> {
    const { server, id, screen } = this.#options;
    const { bus } = server;
    if (this.#seats.size > 0) {
      // The bus reports the viewers that are gone before it confirms a flush, so none of them keeps the token.
      for (const seat of this.#seats.values()) seat.channel.send(Down.ping);
      await bus.ready();
    }
    if (this.#closed)
      throw new MusterError('unavailable', 'The program has ended. `muster read` shows its output.');
    if (this.#seats.size >= MAX_VIEWERS) {
      throw new MusterError('refused', `The session already has ${MAX_VIEWERS} viewers. Detach one first.`);
    }
    // With a reply subject, the bus itself says so when a message finds its viewer gone. Nothing has to poll.
    const [down, up] = [
      downSubject(bus.machine, id, request.viewer),
      upSubject(bus.machine, id, request.viewer),
    ];
    const seat = new Seat(new Channel((message) => bus.publish(down, message, up)), screen, request);
    this.#remove(request.viewer);
    this.#batcher.flush();
    this.#seats.set(request.viewer, seat);
    if (!request.watch) this.#options.attached({ sshAuthSock: request.sshAuthSock });
    if (!request.watch && request.claim) this.#writer ??= seat;
    this.#rearrange();
    return {};
  }

  #receive(viewer: string, packet: Packet | undefined): void {
    const seat = this.#seats.get(viewer);
    if (!seat || !packet) return;
    const { kind, count, body } = packet;
    seat.channel.acknowledge(count);
    if (seat.isBehind && seat.channel.isCaughtUp) {
      this.#batcher.flush();
      seat.isBehind = false;
      this.#rearrange();
    }
    try {
      if (kind === Up.keys || kind === Up.reports) this.#type(seat, body, kind === Up.keys);
      else if (kind === Up.viewport) this.#setViewport(seat, Viewport.parse(decode(body)));
      else if (kind === Up.appearance) this.#setAppearance(seat, Appearance.parse(decode(body)));
      else if (kind === Up.leave) this.#remove(viewer);
    } catch (error) {
      this.#options.server.log.warn("A viewer's message was not understood", { kind, error });
    }
  }

  #type(seat: Seat, bytes: Uint8Array, takesToken: boolean): void {
    if (takesToken && !seat.watch && this.#writer !== seat) {
      this.#writer = seat;
      this.#rearrange();
    }
    const isHeard = this.#writer ? this.#writer === seat : !seat.watch && seat.isExact;
    const written = isHeard ? this.#options.write(bytes) : undefined;
    void Promise.allSettled([written]).then(() => seat.took(bytes.length));
  }

  #setViewport(seat: Seat, viewport: Viewport): void {
    this.#batcher.flush();
    if (!seat.watch && !sameSize(seat.viewport.size, viewport.size)) this.#writer ??= seat;
    seat.viewport = viewport;
    this.#rearrange();
  }

  #setAppearance(seat: Seat, appearance: Appearance): void {
    seat.appearance = appearance;
    this.#rearrange();
  }

  /** Gives the terminal the writer's size and colours, and each viewer what it now needs. */
  #rearrange(): void {
    const { screen } = this.#options;
    const writer = this.#writer;
    this.#batcher.flush();
    if (writer?.appearance) screen.appearance = latestAppearance = writer.appearance;
    if (writer && !sameSize(writer.viewport.size, screen.size)) this.#options.resize(writer.viewport.size);
    for (const seat of this.#seats.values()) seat.refresh(seat === writer);
    this.#count();
  }

  #show(bytes: Uint8Array): void {
    for (const seat of this.#seats.values()) seat.show(bytes);
    this.#count();
  }

  #remove(viewer: string): void {
    const seat = this.#seats.get(viewer);
    if (!seat) return;
    seat.close();
    this.#seats.delete(viewer);
    if (this.#writer === seat) this.#writer = undefined;
    this.#count();
  }

  /** A viewer that is stopped or far behind shows nothing, so it does not count. */
  #count(): void {
    const viewers = [...this.#seats.values()].filter((seat) => !seat.isBehind).length;
    if (viewers === this.#viewers) return;
    this.#viewers = viewers;
    if (!this.#closed) this.#options.viewersChanged(viewers);
  }
}
