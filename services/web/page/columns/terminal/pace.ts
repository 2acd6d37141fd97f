import { sleep } from '@muster/system/until';
import type { Terminal } from '@xterm/xterm';

/** xterm.js yields only between writes, so a long one is cut up. */
const PIECE_BYTES = 16 << 10;
/** Faster than anyone reads, and slow enough to leave the page's one thread to the other columns. */
const BYTES_PER_MS = 1000;

/**
 * Writes output, and says that it was shown no faster than a set pace. The host then sends a flooded column
 * snapshots in place of what it has no time for.
 */
export function pacedWriter(terminal: Terminal): (bytes: Uint8Array) => Promise<void> {
  let shown = Promise.resolve();
  let owed = 0;
  return (bytes) => {
    let at = 0;
    while (bytes.length - at > PIECE_BYTES) terminal.write(bytes.subarray(at, (at += PIECE_BYTES)));
    const parsed = new Promise<void>((resolve) => terminal.write(bytes.subarray(at), resolve));
    owed += bytes.length;
    const pause = owed < PIECE_BYTES ? 0 : owed / BYTES_PER_MS;
    if (pause) owed = 0;
    shown = shown.then(() => parsed).then(() => (pause ? sleep(pause) : undefined));
    return shown;
  };
}
