import { STRIDE } from '@muster/protocol/wire';
import type { Link } from './link.ts';

/** Up to this much of a paste is read ahead, so that the prefix key still works behind it. Then reading stops. */
const MAX_BYTES = 8 << 20;

/** Input that waits for the host, or for a program that reads slowly. */
export class Outbox {
  #parts: { kind: 'keys' | 'reports'; bytes: Uint8Array }[] = [];
  #bytes = 0;

  get isFull(): boolean {
    return this.#bytes >= MAX_BYTES;
  }

  /** `data` is Latin-1. */
  add(kind: 'keys' | 'reports', data: string): void {
    for (let at = 0; at < data.length; at += STRIDE) {
      const bytes = new Uint8Array(Math.min(STRIDE, data.length - at)).map((_, index) =>
        data.charCodeAt(at + index),
      );
      this.#parts.push({ kind, bytes });
    }
    this.#bytes += data.length;
  }

  /** Sends what the window has room for. A viewer that leaves sends `all`, so that no paste is cut short. */
  send(link: Link, { all = false } = {}): void {
    for (let part; (all || link.canType) && (part = this.#parts.shift());) {
      this.#bytes -= part.bytes.length;
      link.type(part.kind, part.bytes);
    }
  }

  clear(): void {
    this.#parts = [];
    this.#bytes = 0;
  }
}
