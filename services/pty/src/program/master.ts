import { readSync, writeSync } from 'node:fs';
import type { ConnectOpts, SocketConstructorOpts } from 'node:net';
import { ReadStream } from 'node:tty';
import { privateDescriptors } from '@muster/bus/revive';
import { isErrno } from '@muster/protocol/errors';
import type { Size } from '@muster/protocol/terminal';
import { InputQueue } from './input-queue.ts';
import { resizeTerminal } from './native.ts';

/** Every terminal reads into this buffer, so a listener must copy what it keeps. */
const shared = Buffer.allocUnsafe(64 << 10);

/** More than a terminal can hold, so that a child which outlives the program cannot keep a drain going. */
const DRAIN_LIMIT = 1 << 20;

/** The host's end of a terminal. */
export class Master {
  readonly input = new InputQueue((bytes) => this.#offer(bytes));
  #stream: ReadStream | undefined;
  #onOutput: (bytes: Uint8Array) => void = () => undefined;
  #closed = false;

  constructor(readonly fd: number) {
    privateDescriptors.add(fd);
  }

  /** `onHangUp` is called when nothing holds the program's end any more. */
  read(onOutput: (bytes: Uint8Array) => void, onHangUp: () => void): void {
    this.#onOutput = onOutput;
    const callback = (length: number): boolean => {
      onOutput(shared.subarray(0, length));
      return true;
    };
    const options: SocketConstructorOpts & ConnectOpts = { onread: { buffer: shared, callback } };
    const stream = new ReadStream(this.fd, options);
    // libuv reports the end as soon as the other side closes, with output still unread.
    stream.on('end', () => this.close());
    // Linux says EIO where others say end of file. Either way the stream closes itself.
    stream.on('error', () => this.close());
    stream.on('close', onHangUp);
    this.#stream = stream.resume();
  }

  /** Queues input, in order. False when there is no room for it. */
  write(bytes: Uint8Array): boolean {
    return this.isOpen && this.input.push(bytes);
  }

  resize(size: Size): void {
    if (this.isOpen) resizeTerminal(this.fd, size);
  }

  /** Hands over all the output that is waiting. */
  drain(): void {
    for (let total = 0; this.isOpen && total < DRAIN_LIMIT;) {
      const length = unlessBlocked(() => readSync(this.fd, shared));
      if (length === 0) return;
      total += length;
      this.#onOutput(shared.subarray(0, length));
    }
  }

  close(): void {
    if (this.#closed) return;
    this.drain();
    this.#closed = true;
    this.input.clear();
    (this.#stream ?? new ReadStream(this.fd)).destroy();
    privateDescriptors.delete(this.fd);
  }

  /** Once the descriptor is closed, its number may be another terminal's. */
  get isOpen(): boolean {
    return !this.#closed && !this.#stream?.destroyed;
  }

  #offer(bytes: Uint8Array): number {
    return this.isOpen ? unlessBlocked(() => writeSync(this.fd, bytes)) : 0;
  }
}

/** How many bytes a read or write moved, which is none if it would have had to wait. */
export function unlessBlocked(transfer: () => number): number {
  try {
    return transfer();
  } catch (error) {
    if (isErrno(error, 'EAGAIN', 'EIO')) return 0;
    throw error;
  }
}
