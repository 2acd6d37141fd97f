/** Time in milliseconds. A replay runs the code of a live session on a clock of its own. */
export interface Clock {
  now(): number;
  /** Gives a function that cancels the call. */
  at(time: number, call: () => void): () => void;
}

/** Counts from the start of the process, and never jumps. */
export const steadyClock: Clock = {
  now: () => performance.now(),
  at(time, call) {
    const timer = setTimeout(call, Math.max(0, time - performance.now()));
    return () => clearTimeout(timer);
  },
};

/** Moves only when told to. */
export class VirtualClock implements Clock {
  #now = 0;
  readonly #timers = new Set<{ time: number; call: () => void }>();

  get pending(): number {
    return this.#timers.size;
  }

  now(): number {
    return this.#now;
  }

  at(time: number, call: () => void): () => void {
    const timer = { time, call };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  /** Makes the calls that fall due on the way, each at its time. */
  runTo(time: number): void {
    for (;;) {
      const [next] = [...this.#timers].sort((a, b) => a.time - b.time);
      if (!next || next.time > time) break;
      this.#timers.delete(next);
      this.#now = Math.max(this.#now, next.time);
      next.call();
    }
    this.#now = Math.max(this.#now, time);
  }
}
