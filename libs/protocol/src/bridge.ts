/**
 * What the browser viewer and the web service say over their WebSocket: JSON as text, and raw bus messages as
 * binary. It loads no schema and needs no Node, so that the page can use it.
 */
import type { OperationName, ViewName } from './catalog.ts';
import type { ErrorCode } from './errors.ts';

export const BRIDGE_PATH = '/bridge';
/** The close code for a browser that is not paired, or no longer. */
export const NOT_PAIRED = 4401;
export const MAX_IMAGE_BYTES = 20 << 20;

/** A browser's credential is a key that cannot leave it. It signs a fresh challenge at each connect. */
export const KEY_ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' } as const;

/** With the origin in it, a signature is of no use to another server that has taken over a port. */
export function proofText(origin: string, challenge: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`muster ${origin} ${challenge}`);
}

/** The page's first message. */
export interface Hello {
  /** The public key and the signature, in Base64. */
  key: string;
  signature: string;
  /** From a link, to pair. */
  secret?: string | undefined;
  name: string;
}

export interface CallOptions {
  timeoutMs?: number | undefined;
  once?: boolean | undefined;
  repeatable?: boolean | undefined;
}

export type FromPage =
  | { type: 'call'; id: number; name: OperationName; input: object; options: CallOptions }
  | { type: 'watch'; view: ViewName }
  | { type: 'subscribe' | 'unsubscribe'; subject: string }
  | { type: 'ping' };

export interface Welcome {
  device: string;
  machine: string;
  build: string;
  /** The user's home folder. */
  home: string;
}

export type ToPage =
  | { type: 'challenge'; challenge: string }
  | ({ type: 'welcome' } & Welcome)
  | { type: 'bus'; connected: boolean }
  | { type: 'result'; id: number; result: unknown }
  | { type: 'error'; id: number; code: ErrorCode; message: string }
  /** A null record was deleted. `whole` replaces all that came before. */
  | { type: 'view'; view: ViewName; whole: boolean; records: [id: string, record: object | null][] }
  | { type: 'pong' };

/** To the page, `subject` is the one that it subscribed to. */
export interface Raw {
  subject: string;
  reply: string;
  data: Uint8Array;
}

const NEWLINE = 10;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export function packRaw({ subject, reply, data }: Raw): Uint8Array<ArrayBuffer> {
  const head = encoder.encode(`${subject} ${reply}\n`);
  const message = new Uint8Array(head.length + data.length);
  message.set(head);
  message.set(data, head.length);
  return message;
}

export function unpackRaw(message: Uint8Array): Raw {
  const end = message.indexOf(NEWLINE);
  const [subject = '', reply = ''] = decoder.decode(message.subarray(0, Math.max(0, end))).split(' ');
  return { subject, reply, data: message.subarray(end + 1) };
}
