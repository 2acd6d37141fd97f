/** Room for a few of the largest pastes. Input that does not fit is refused whole, never cut. */
export const INPUT_LIMIT = 16 << 20;

/** The longest pause between offers to a program that is not reading. */
const MAX_RETRY_MS = 250;
/** A program that keeps up empties the terminal's buffer within this many short pauses. */
const QUICK_RETRIES = 20;

/**
 * Input on its way into a terminal, whose own buffer takes about 4 KB. Node cannot wait for a master to
 * become writable, so what is left is offered again after a pause that grows while nothing is taken.
 */
export class InputQueue {
  #chunks: Uint8Array[] = [];
  #size = 0;
  #waiting: (() => void)[] = [];
  #refusals = 0;
  #retry: NodeJS.Timeout | undefined;

  /** `offer` returns how many bytes the terminal took. */
  constructor(private readonly offer: (bytes: Uint8Array) => number) {}

  get size(): number {
    return this.#size;
  }

  /** False when there is no room. */
  push(bytes: Uint8Array): boolean {
    if (this.#size + bytes.length > INPUT_LIMIT) return false;
    if (bytes.length === 0) return true;
    this.#chunks.push(bytes);
    this.#size += bytes.length;
    this.#flush();
    return true;
  }

  /** Resolves when nothing is queued any more. */
  emptied(): Promise<void> | undefined {
    return this.#size > 0 ? new Promise((resolve) => this.#waiting.push(resolve)) : undefined;
  }

  clear(): void {
    clearTimeout(this.#retry);
    this.#chunks = [];
    this.#size = 0;
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  #flush(): void {
    clearTimeout(this.#retry);
    for (let head = this.#chunks[0]; head; head = this.#chunks[0]) {
      const taken = this.offer(head);
      this.#size -= taken;
      this.#refusals = taken > 0 ? 0 : this.#refusals + 1;
      if (taken < head.length) {
        this.#chunks[0] = head.subarray(taken);
        const pause = Math.min(MAX_RETRY_MS, 2 ** Math.max(0, this.#refusals - QUICK_RETRIES));
        this.#retry = setTimeout(() => this.#flush(), pause);
        return;
      }
      this.#chunks.shift();
    }
    this.clear();
  }
}
