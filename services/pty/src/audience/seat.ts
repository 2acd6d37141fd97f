import { encode } from '@muster/bus/parts';
import type { Appearance, Ending, Standing, Viewport } from '@muster/protocol/attach';
import type { Size } from '@muster/protocol/terminal';
import { Down, STRIDE } from '@muster/protocol/wire';
import { Cropper } from '@muster/screen/cropper';
import type { Screen } from '@muster/screen/screen';
import type { Channel } from './channel.ts';

/** A viewer of another size is painted at most this often. */
const FRAME_MS = 25;
/** While there is output, a viewer that is behind is pinged this often: it may have been killed since. */
const PING_MS = 1000;

export interface Ticket {
  viewport: Viewport;
  watch: boolean;
  history: number;
}

export function sameSize(a: Size, b: Size): boolean {
  return a.cols === b.cols && a.rows === b.rows;
}

/** One viewer, and what its terminal has been shown. */
export class Seat {
  viewport: Viewport;
  appearance: Appearance | undefined;
  readonly watch: boolean;
  /** It missed output, and gets none until it has caught up and been given a snapshot. */
  isBehind = false;
  /** What it is being shown: the program's own output, or frames for one layout. */
  #showing: 'nothing' | 'output' | { cropper: Cropper; layout: string; setUp: string } = 'nothing';
  /** The rows that scrolled off before this count are in its scrollback, or are not wanted there. */
  #scrolled: number;
  #standing = '';
  #frameTimer: NodeJS.Timeout | undefined;
  #taken = 0;
  #takenTold = 0;

  constructor(
    readonly channel: Channel,
    private readonly screen: Screen,
    { viewport, watch, history }: Ticket,
  ) {
    this.viewport = viewport;
    this.watch = watch;
    this.#scrolled = screen.emulator.scrolled - history;
  }

  get isExact(): boolean {
    return !this.viewport.framed && sameSize(this.viewport.size, this.screen.size);
  }

  /** Takes the program's output, which must reach up to where the screen now stands. */
  show(bytes: Uint8Array): void {
    if (this.#showing === 'output') {
      const { scrolled } = this.screen.emulator;
      this.#offer(bytes, () => (this.#scrolled = scrolled));
    } else {
      this.#frameTimer ??= setTimeout(() => this.#onFrameDue(), this.isBehind ? PING_MS : FRAME_MS);
    }
  }

  /** Passes on a sequence that is not part of the screen. */
  whisper(sequence: string): void {
    if (!this.isBehind) this.#offer(Buffer.from(sequence));
  }

  /** Brings the viewer up to date after a change of size, viewport or writer. No output may be held back. */
  refresh(writer: boolean): void {
    if (this.isBehind) return;
    const standing = encode({ writer, size: this.screen.size } satisfies Standing);
    if (this.#standing !== standing.toString()) this.channel.send(Down.standing, standing);
    this.#standing = standing.toString();
    if (!this.isExact) return this.#paintFrame();
    if (this.#showing === 'output') return;
    if (this.channel.isOpen) this.#sendSnapshot();
    else this.#fallBehind();
  }

  /** Counts input that the program has been given, so that the viewer may send more. */
  took(length: number): void {
    this.#taken += length;
    if (this.#taken - this.#takenTold < STRIDE) return;
    this.channel.send(Down.taken, encode((this.#takenTold = this.#taken)));
  }

  end(exitCode: number | null): void {
    const exact = sameSize(this.viewport.size, this.screen.size);
    this.channel.flush();
    if (exact && this.#showing !== 'output') this.#sendSnapshot();
    this.channel.send(Down.ended, encode({ exitCode, exact } satisfies Ending));
  }

  close(): void {
    clearTimeout(this.#frameTimer);
  }

  #onFrameDue(): void {
    this.#frameTimer = undefined;
    if (this.isBehind) this.channel.send(Down.ping);
    else if (!this.isExact) this.#paintFrame();
  }

  #offer(bytes: Uint8Array, sent: () => void = () => undefined): void {
    if (!this.channel.offer(bytes, sent)) this.#fallBehind();
  }

  #fallBehind(): void {
    this.channel.dropBacklog();
    this.isBehind = true;
    this.#showing = 'nothing';
  }

  /** It passes the window, since half a screen is of no use. */
  #reset(bytes: Uint8Array): void {
    this.channel.dropBacklog();
    this.channel.send(Down.reset);
    this.channel.force(bytes);
  }

  /** With the rows that scrolled off since it last had output, so that its scrollback has no needless gap. */
  #sendSnapshot(): void {
    const { scrolled } = this.screen.emulator;
    this.#reset(this.screen.snapshot({ history: scrolled - this.#scrolled }));
    this.#scrolled = scrolled;
    this.#showing = 'output';
  }

  #paintFrame(): void {
    const { size, caption } = this.viewport;
    const layout = JSON.stringify([size, caption, this.screen.size]);
    const before = this.#showing;
    if (typeof before === 'object' && before.layout === layout && before.setUp === before.cropper.setUp()) {
      return this.#offer(Buffer.from(before.cropper.paint()));
    }
    if (!this.channel.isOpen) return this.#fallBehind();
    const cropper = new Cropper(this.screen, size, caption);
    const setUp = cropper.setUp();
    this.#showing = { cropper, layout, setUp };
    this.#reset(Buffer.from(setUp + cropper.paint()));
  }
}
