/** Timers stand still while the system sleeps, so a long wait looks at the clock again this often. */
const MAX_SLEEP_MS = 10 * 60_000;

/** One timer, for a time on the clock. It may ring early, and is then set again. */
export class Alarm {
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly ring: () => void) {}

  /** With no time, it is off. */
  set(time?: number): void {
    clearTimeout(this.#timer);
    if (time !== undefined) this.#timer = setTimeout(this.ring, Math.min(time - Date.now(), MAX_SLEEP_MS));
  }
}
