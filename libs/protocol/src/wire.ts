/**
 * The raw messages between a terminal and one viewer. Each is one byte of kind, a six-byte count and a body.
 * Old hosts outlive upgrades, so kinds are only ever added, and both sides skip those they do not know.
 * Nothing here needs Node, so that a browser can use it.
 */
import { bytesSubject, commandSubject } from './subjects.ts';

/**
 * From the terminal. The count is the total length of its messages to this viewer, this one included. A
 * viewer that finds a gap attaches again.
 */
export const Down = {
  /** Bytes for the viewer's terminal. */
  output: 1,
  /** Undo all modes and clear the screen: a snapshot or a first frame follows. */
  reset: 2,
  /** JSON: `Standing`. */
  standing: 3,
  /** JSON: `Ending`. Nothing follows. */
  ended: 4,
  /** JSON: how many bytes of input the program has been given in all. */
  taken: 5,
  /** Nothing. It is sent to learn whether anyone still listens. */
  ping: 6,
} as const;

/** From a viewer. The count acknowledges: it is that of the last message which the viewer has shown. */
export const Up = {
  ack: 1,
  /** Keys and pastes, which take the write token. */
  keys: 2,
  /** Focus and mouse reports, which do not. */
  reports: 3,
  /** JSON: `Viewport`. */
  viewport: 4,
  /** JSON: `Appearance`. */
  appearance: 5,
  leave: 6,
} as const;

/** A side stops sending once this much is unacknowledged. No body is longer. */
export const WINDOW = 256 * 1024;
/** Each side acknowledges once it has dealt with this much. */
export const STRIDE = 64 * 1024;

const HEADER = 7;
const HIGH = 2 ** 32;

export interface Packet {
  kind: number;
  count: number;
  body: Uint8Array;
}

export function packedLength(body: Uint8Array): number {
  return HEADER + body.length;
}

export function pack({ kind, count, body }: Packet): Uint8Array {
  const message = new Uint8Array(packedLength(body));
  const header = new DataView(message.buffer);
  header.setUint8(0, kind);
  header.setUint16(1, count / HIGH);
  header.setUint32(3, count % HIGH);
  message.set(body, HEADER);
  return message;
}

/** Undefined for a message that is too short to be one. */
export function unpack(message: Uint8Array): Packet | undefined {
  if (message.length < HEADER) return undefined;
  const header = new DataView(message.buffer, message.byteOffset);
  const count = header.getUint16(1) * HIGH + header.getUint32(3);
  return { kind: header.getUint8(0), count, body: message.subarray(HEADER) };
}

export function downSubject(machine: string, terminal: string, viewer: string): string {
  return bytesSubject(machine, `view.${terminal}.${viewer}`);
}

export function upSubject(machine: string, terminal: string, viewer: string): string {
  return commandSubject(machine, `terminal.${terminal}.viewer.${viewer}`);
}

/** An empty message here says that the terminal has a new host or connection: every viewer attaches again. */
export function recallSubject(machine: string, terminal: string): string {
  return bytesSubject(machine, `view.${terminal}`);
}
