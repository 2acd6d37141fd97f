import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Job, Result } from './worker.ts';

/** The thread and its memory go after this long without work. */
const IDLE_MS = 5000;

/** Gives jobs to the worker thread, one at a time. */
export class JournalReader {
  #worker: Worker | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;

  constructor(private readonly bundle: string) {}

  read(folder: string, job: Job): Promise<Result> {
    const result = this.#last.then(() => this.#run(folder, job));
    this.#last = result.then(
      () => undefined,
      () => this.#stop(),
    );
    return result;
  }

  async #run(folder: string, job: Job): Promise<Result> {
    clearTimeout(this.#idle);
    this.#worker ??= new Worker(this.bundle);
    this.#worker.postMessage([folder, job]);
    const [result] = (await once(this.#worker, 'message')) as [Result];
    this.#idle = setTimeout(() => this.#stop(), IDLE_MS);
    return result;
  }

  #stop(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }
}
