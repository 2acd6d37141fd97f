import { EventEmitter, on } from 'node:events';

/** Long enough for two loaded cores, and shorter than a test's limit, so that the wait can say what it saw. */
export const PATIENCE_MS = 80_000;

/** Lets a test wait for a condition, which is looked at again on each change and never on a timer. */
export class Changes {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  notify() {
    this.emitter.emit('change');
  }

  /** Gives the first truthy value of `check`. `describe` finishes the sentence "Gave up waiting for …". */
  async until<T>(
    check: () => T | false | null | undefined,
    describe: () => string,
    patienceMs = PATIENCE_MS,
  ): Promise<T> {
    const gaveUp = new Error();
    const changes = on(this.emitter, 'change', { signal: AbortSignal.timeout(patienceMs) });
    try {
      for (;;) {
        const value = check();
        if (value) return value;
        await changes.next().catch(() => {
          throw Object.assign(gaveUp, { message: `Gave up waiting for ${describe()}` });
        });
      }
    } finally {
      await changes.return?.();
    }
  }
}
