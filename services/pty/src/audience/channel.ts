import { Down, pack, packedLength, STRIDE, WINDOW } from '@muster/protocol/wire';

/** Output beyond the window waits in the host up to these limits. Past either, it is all dropped. */
const MAX_BACKLOG = 4 << 20;
const MAX_LAG_MS = 250;
const EMPTY = new Uint8Array(0);

interface Waiting {
  bytes: Uint8Array;
  time: number;
  sent: () => void;
}

/** The way to one viewer. However slowly it reads, the bus never holds more than a window for it. */
export class Channel {
  #sent = 0;
  #acknowledged = 0;
  #backlog: Waiting[] = [];
  #backlogBytes = 0;

  constructor(private readonly publish: (message: Uint8Array) => void) {}

  /** The window has room. */
  get isOpen(): boolean {
    return this.#sent - this.#acknowledged < WINDOW;
  }

  /** The viewer has shown all that it would acknowledge. */
  get isCaughtUp(): boolean {
    return this.#backlog.length === 0 && this.#sent - this.#acknowledged < STRIDE;
  }

  /** Sends at once, whatever the window. */
  send(kind: number, body: Uint8Array = EMPTY): void {
    this.#sent += packedLength(body);
    this.publish(pack({ kind, count: this.#sent, body }));
  }

  /** Sends output at once, whatever the window. */
  force(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += WINDOW) this.send(Down.output, bytes.subarray(at, at + WINDOW));
  }

  /** Sends output now or when the window opens. False means that the viewer is too slow, and output was dropped. */
  offer(bytes: Uint8Array, sent: () => void): boolean {
    if (this.#backlog.length === 0 && this.isOpen) {
      this.force(bytes);
      sent();
      return true;
    }
    const time = performance.now();
    this.#backlog.push({ bytes: new Uint8Array(bytes), time, sent });
    this.#backlogBytes += bytes.length;
    if (this.#backlogBytes <= MAX_BACKLOG && time - (this.#backlog[0]?.time ?? time) <= MAX_LAG_MS)
      return true;
    this.dropBacklog();
    return false;
  }

  acknowledge(count: number): void {
    this.#acknowledged = Math.max(this.#acknowledged, Math.min(count, this.#sent));
    while (this.isOpen && this.#sendOldest());
  }

  /** Sends what still waits, whatever the window. */
  flush(): void {
    while (this.#sendOldest());
  }

  dropBacklog(): void {
    this.#backlog = [];
    this.#backlogBytes = 0;
  }

  #sendOldest(): boolean {
    const oldest = this.#backlog.shift();
    if (!oldest) return false;
    this.#backlogBytes -= oldest.bytes.length;
    this.force(oldest.bytes);
    oldest.sent();
    return true;
  }
}
