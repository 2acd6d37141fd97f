import { readSync } from 'node:fs';
import { Socket } from 'node:net';
import { readText } from '@muster/store/json';
import { unlessBlocked } from './master.ts';

/** The exit code that a wrapper left in its file. */
export function savedExitCode(file: string): number | null {
  const text = readText(file) ?? '';
  return /^\d+\n$/.test(text) ? Number(text) : null;
}

/** The reading end of a wrapper's pipe. */
export class Reports {
  readonly #socket: Socket;
  #text = '';
  #changed: (() => void) | undefined;

  constructor(readonly fd: number) {
    this.#socket = new Socket({ fd, readable: true, writable: false });
    this.#socket.on('data', (bytes: Buffer) => {
      this.#text += bytes.toString();
      this.#changed?.();
    });
    for (const event of ['end', 'error']) this.#socket.on(event, () => this.close());
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  /** The next number that the wrapper reports, or null if it is gone. */
  async next(): Promise<number | null> {
    while (!this.#text.includes('\n')) {
      if (!this.isOpen) return null;
      await new Promise<void>((resolve) => (this.#changed = resolve));
    }
    const [line, ...rest] = this.#text.split('\n');
    this.#text = rest.join('\n');
    return Number(line);
  }

  /** Stops waiting for the wrapper. What it has already written still counts. */
  close(): void {
    if (this.isOpen) {
      const last = Buffer.alloc(64);
      const length = unlessBlocked(() => readSync(this.fd, last));
      this.#text += last.toString('latin1', 0, length);
    }
    this.#socket.destroy();
    this.#changed?.();
  }
}
