import { mkdirSync, readFileSync, rmSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import type { Stop } from '@muster/bus/client';
import { ifPresent, namesIn } from '@muster/system/files';
import { MAX_HOOK_BYTES } from './intake.ts';

export interface Spooled {
  agent: string;
  body: Buffer;
  time: number;
}

/** The folder where a session's hooks leave their payloads, as `<agent>.<unique>.json`. */
export class Spool {
  #taking: Promise<void> = Promise.resolve();
  #stop: Stop | undefined;

  /** `take` resolves once what it learned is safe on disk. Only then does the file go. */
  constructor(
    readonly folder: string,
    private readonly take: (hooks: Spooled[]) => Promise<void>,
    private readonly report: (error: unknown) => void,
  ) {}

  /** Takes what is there, and from then on each file that appears. */
  open(): Promise<void> {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const watcher = watch(this.folder, (_, name) => name?.startsWith('.') || void this.drain()).on(
        'error',
        this.report,
      );
      this.#stop = () => watcher.close();
    } catch (error) {
      // As when the system has no watches left. The files are then read with each frame.
      this.report(error);
    }
    return this.drain();
  }

  get watched(): boolean {
    return this.#stop !== undefined;
  }

  drain(): Promise<void> {
    return (this.#taking = this.#taking.then(() => this.#takeAll()).catch(this.report));
  }

  close(): void {
    this.#stop?.();
  }

  async #takeAll(): Promise<void> {
    const names = namesIn(this.folder).filter((name) => /^[^.].*\.json$/.test(name));
    if (names.length === 0) return;
    // The hook script deletes old files too.
    // Files written within a tick of the clock have the same time, and go by the pid in their names.
    names.sort((a, b) => parseInt(a.split('.')[1] ?? '') - parseInt(b.split('.')[1] ?? ''));
    const hooks = names.flatMap((name) => ifPresent(() => this.#read(name)) ?? []);
    await this.take(hooks.sort((a, b) => a.time - b.time));
    for (const name of names) rmSync(join(this.folder, name), { force: true, recursive: true });
  }

  #read(name: string): Spooled | undefined {
    const path = join(this.folder, name);
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_HOOK_BYTES) return undefined;
    return { agent: name.slice(0, name.indexOf('.')), body: readFileSync(path), time: stats.mtimeMs };
  }
}
