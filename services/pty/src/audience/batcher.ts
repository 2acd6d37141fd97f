import { STRIDE } from '@muster/protocol/wire';

/** How long output may wait for more. */
const TICK_MS = 4;
/** This much in each tick goes at once, so that the echo of a key never waits. */
const PROMPT_BYTES = 2048;

/** Joins a flood's reads, which are 4 KB at most, into few large messages. */
export class Batcher {
  #held: Buffer | undefined;
  #length = 0;
  #timer: NodeJS.Timeout | undefined;
  #tickStart = 0;
  #inTick = 0;

  /** `send` must copy what it keeps. */
  constructor(private readonly send: (bytes: Uint8Array) => void) {}

  add(bytes: Uint8Array): void {
    if (!this.#held) {
      const now = performance.now();
      if (now - this.#tickStart > TICK_MS) [this.#tickStart, this.#inTick] = [now, 0];
      this.#inTick += bytes.length;
      if (this.#inTick <= PROMPT_BYTES) return this.send(bytes);
      this.#held = Buffer.allocUnsafe(STRIDE);
      this.#timer = setTimeout(() => this.flush(), TICK_MS);
    }
    if (this.#length + bytes.length > STRIDE) return this.flush(bytes);
    this.#held.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  /** Sends all that is held, and `last`, as one: what is sent always ends where the screen now stands. */
  flush(last?: Uint8Array): void {
    const held = this.#held?.subarray(0, this.#length);
    if (!held) return;
    clearTimeout(this.#timer);
    this.#held = undefined;
    this.#length = 0;
    this.send(last ? Buffer.concat([held, last]) : held);
  }
}
