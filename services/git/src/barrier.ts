import { type FSWatcher, mkdirSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';

const ECHO_TIMEOUT_MS = 1000;

/** Tells when each change that was made before now has been heard of. */
export class Barrier {
  private readonly watcher?: FSWatcher;
  private readonly waiting: (() => void)[] = [];
  private echo: Promise<unknown> = Promise.resolve();

  constructor(private readonly folder: string) {
    if (process.platform === 'linux') return;
    mkdirSync(folder, { recursive: true });
    this.watcher = watch(folder, () => this.waiting.splice(0).forEach((resolve) => resolve()));
  }

  /** False means that some may have been lost. */
  async pass(): Promise<boolean> {
    if (this.watcher) return (this.echo = this.echo.then(() => this.hearOwnChange())) as Promise<boolean>;
    // Linux queues an event before the write returns, so one whole turn of the loop reads them all.
    await nextTurn();
    await nextTurn();
    return true;
  }

  stop(): void {
    this.watcher?.close();
  }

  /** Elsewhere events come late but in order, so a change of our own arrives after the others. */
  private hearOwnChange(): Promise<boolean> {
    return new Promise<boolean>((resolve) => {
      setTimeout(resolve, ECHO_TIMEOUT_MS, false).unref();
      this.waiting.push(() => resolve(true));
      writeFileSync(join(this.folder, 'echo'), '.');
    }).catch(() => false);
  }
}
