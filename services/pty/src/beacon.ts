/**
 * A terminal's beacon is a listening socket that its host and its keeper both hold, so it takes
 * connections for exactly as long as either lives. That is how the current host learns, without polling,
 * that a terminal in another process has ended or was lost.
 */
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isErrno } from '@muster/protocol/errors';

/** The pause before connecting again, which only matters when connecting keeps failing. */
const RECONNECT_MS = 20;

export class Beacon {
  readonly #watchers = new Set<Socket>();
  readonly #server = createServer((watcher) => {
    this.#watchers.add(watcher);
    for (const event of ['close', 'error']) watcher.on(event, () => this.#watchers.delete(watcher));
    watcher.resume();
  });

  static async create(path: string): Promise<Beacon> {
    rmSync(path, { force: true });
    const beacon = new Beacon();
    await once(beacon.#server.listen(path), 'listening');
    return beacon;
  }

  static inherit(fd: number): Beacon {
    const beacon = new Beacon();
    beacon.#server.listen({ fd });
    return beacon;
  }

  /** Node has no public way to ask. */
  get fd(): number {
    return (this.#server as unknown as { _handle: { fd: number } })._handle.fd;
  }

  /** Watchers get `lastWord`, which thus reaches them even when the disk is full. */
  close(lastWord = ''): void {
    this.#server.close();
    for (const watcher of this.#watchers) watcher.end(lastWord);
  }
}

/** Connects, unless nothing holds the beacon. */
export async function reachBeacon(path: string, signal: AbortSignal): Promise<Socket | undefined> {
  for (;;) {
    const socket = connect({ path });
    try {
      await once(socket, 'connect');
      return socket;
    } catch (error) {
      if (isErrno(error, 'ENOENT', 'ECONNREFUSED', 'ENOTSOCK')) return undefined;
      await sleep(RECONNECT_MS, undefined, { signal });
    }
  }
}

/** Resolves once the beacon is out, with its last word if there was one. */
export async function outlastBeacon(path: string, first: Socket, signal: AbortSignal): Promise<string> {
  for (let socket: Socket | undefined = first; socket; socket = await reachBeacon(path, signal)) {
    // A reset is a host's death, which the next connection tells from the loss of the terminal.
    const chunks = await socket.toArray({ signal }).catch(() => []);
    signal.throwIfAborted();
    if (chunks.length > 0) return chunks.join('');
  }
  return '';
}
