import { StringDecoder } from 'node:string_decoder';
import type { Stop } from '@muster/bus/client';
import { serve, type Server } from '@muster/bus/serve';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Screen } from '@muster/screen/screen';

/** What may wait for one recorder, in characters. Past it the tap is closed: a recording with a gap would mislead. */
const MAX_WAITING = 8 << 20;
const MAX_TAPS = 8;
/** How long a call waits for something to happen. */
const WAIT_MS = 5000;
/** A recorder that has not called for this long is gone. */
const LEASE_MS = 15_000;

type Events = Output<'terminal.tap'>['events'];

interface Tap {
  keys: boolean;
  events: Events;
  waiting: number;
  decoders: Record<'o' | 'i', StringDecoder>;
  lease: NodeJS.Timeout;
  wake?: () => void;
}

/** Copies what passes through a terminal for `muster record`, which takes it at its own pace. */
export class Taps {
  readonly #taps = new Map<string, Tap>();
  readonly #stopServing: Stop;
  #ended = false;

  constructor(
    server: Server,
    id: string,
    private readonly screen: Screen,
  ) {
    this.#stopServing = serve(server, { 'terminal.tap': (request) => this.#take(request) }, id);
  }

  bytes(kind: 'o' | 'i', bytes: Uint8Array): void {
    for (const [name, tap] of this.#taps)
      if (kind === 'o' || tap.keys) this.#add(name, tap, kind, tap.decoders[kind].write(bytes));
  }

  resized(): void {
    const { cols, rows } = this.screen.size;
    for (const [name, tap] of this.#taps) this.#add(name, tap, 'r', `${cols}x${rows}`);
  }

  /** Goes on serving until each recorder has the end. */
  end(code: number | null): void {
    this.#ended = true;
    for (const [name, tap] of this.#taps) this.#add(name, tap, 'x', String(code ?? ''));
    if (this.#taps.size === 0) this.#stopServing();
  }

  async #take({ tap: name, open }: Input<'terminal.tap'>): Promise<Output<'terminal.tap'>> {
    const tap = this.#taps.get(name) ?? (open && this.#open(name, open.keys));
    if (!tap)
      throw new MusterError(
        'failed',
        'The recording fell behind, or the terminal changed hosts, so it ends here.',
      );
    tap.lease.refresh();
    if (tap.events.length === 0) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, WAIT_MS);
        tap.wake = () => resolve(clearTimeout(timer));
      });
    }
    tap.waiting = 0;
    if (this.#ended) this.#close(name);
    return { size: this.screen.size, events: tap.events.splice(0) };
  }

  #open(name: string, keys: boolean): Tap {
    if (this.#ended || this.#taps.size >= MAX_TAPS)
      throw new MusterError('refused', `The program has ended, or has ${MAX_TAPS} recorders already.`);
    const { screen } = this;
    const decoders = { o: new StringDecoder(), i: new StringDecoder() };
    const lease = setTimeout(() => this.#close(name), LEASE_MS).unref();
    // A snapshot draws the screen, but leaves out what the program has said of its state.
    const said = screen
      .reports()
      .filter(({ code, data }) => code === 7501 || (code === 9 && data.startsWith('4;')));
    const reports = said.map(({ code, data }) => Buffer.from(`\x1b]${code};${data}\x07`));
    const start = decoders.o.write(Buffer.concat([screen.snapshot(), ...reports, screen.pending()]));
    const tap: Tap = { keys, events: [[Date.now(), 'o', start]], waiting: 0, decoders, lease };
    this.#taps.set(name, tap);
    return tap;
  }

  #add(name: string, tap: Tap, kind: string, text: string): void {
    tap.waiting += text.length;
    if (tap.waiting > MAX_WAITING) return this.#close(name);
    tap.events.push([Date.now(), kind, text]);
    tap.wake?.();
  }

  #close(name: string): void {
    clearTimeout(this.#taps.get(name)?.lease);
    this.#taps.delete(name);
    if (this.#ended && this.#taps.size === 0) this.#stopServing();
  }
}
