/** Requests and replies as JSON, sent in parts when they pass the server's limit on one message. */
import { MusterError } from '@muster/protocol/errors';
import { headers, type Msg, type NatsConnection } from '@nats-io/transport-node';

const PART_BYTES = 512 << 10;
/** Far above any snapshot, diff or prompt, and half of what the server holds for a slow client. */
export const MAX_BODY_BYTES = 32 << 20;
/** Bodies that may be half received at once. Past it the oldest is dropped, and its caller times out. */
const MAX_UNFINISHED = 16;
const PART = 'Muster-Part';

export function encode(value: unknown): Buffer {
  const body = Buffer.from(JSON.stringify(value));
  if (body.length <= MAX_BODY_BYTES) return body;
  throw new MusterError(
    'refused',
    `A message may hold ${MAX_BODY_BYTES >> 20} MB at most. Ask for less at a time.`,
  );
}

export function decode(body: Uint8Array): unknown {
  return JSON.parse(new TextDecoder().decode(body));
}

/** For what any client with full rights could have published: nothing, unless it is a JSON object. */
export function decodeObject<T extends object>(body: Uint8Array): T | undefined {
  try {
    const value = decode(body);
    return typeof value === 'object' && value && !Array.isArray(value) ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}

export function sendInParts(connection: NatsConnection, subject: string, body: Buffer, reply?: string): void {
  const count = Math.ceil(body.length / PART_BYTES);
  if (count <= 1) return connection.publish(subject, body, { reply });
  for (let index = 0; index < count; index++) {
    const head = headers();
    head.set(PART, `${index + 1}/${count}`);
    connection.publish(subject, body.subarray(index * PART_BYTES, (index + 1) * PART_BYTES), {
      reply,
      headers: head,
    });
  }
}

export class Assembler {
  private readonly unfinished = new Map<string, Uint8Array[]>();

  /** The whole body once this message completes it. `key` is the inbox of the request. */
  add(key: string, message: Msg): Uint8Array | undefined {
    const label = message.headers?.get(PART);
    if (!label) return message.data;
    const [index, count = NaN] = label.split('/').map(Number);
    const parts = [...(this.unfinished.get(key) ?? []), message.data];
    this.unfinished.delete(key);
    if (index !== parts.length || !(count * PART_BYTES <= MAX_BODY_BYTES)) return undefined;
    if (index === count) return Buffer.concat(parts);
    this.unfinished.set(key, parts);
    const [oldest = key] = this.unfinished.keys();
    if (this.unfinished.size > MAX_UNFINISHED) this.unfinished.delete(oldest);
    return undefined;
  }
}
