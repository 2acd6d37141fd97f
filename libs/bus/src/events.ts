import type { Event, EventBody, EventType } from '@muster/protocol/catalog';
import { EVENT_STREAM, eventSubject } from '@muster/protocol/subjects';
import { DeliverPolicy, jetstream } from '@nats-io/jetstream';
import type { Bus, Stop } from './client.ts';
import { decodeObject } from './parts.ts';
import { keepTrying } from './retry.ts';

/** Events kept while the bus is away. Past it the oldest are dropped; the views still end up right. */
const MAX_HELD_EVENTS = 1000;

export type Emit = <T extends EventType>(type: T, body: EventBody<T>) => void;

export function eventEmitter(bus: Bus): Emit {
  const held: [subject: string, text: string][] = [];
  bus.whileConnected((connection) => {
    for (const [subject, text] of held.splice(0)) connection.publish(subject, text);
  });
  return (type, body) => {
    const subject = eventSubject(bus.machine, type);
    const text = JSON.stringify({ type, time: new Date().toISOString(), machine: bus.machine, ...body });
    if (!bus.publish(subject, text) && held.push([subject, text]) > MAX_HELD_EVENTS) held.shift();
  };
}

interface Following {
  since: Date;
  /** Called each time there are no more stored events to deliver. */
  caughtUp?(): void;
}

/** Delivers each event from a moment on, once and in order, also across restarts of the bus. */
export function followEvents(
  bus: Bus,
  { since, caughtUp }: Following,
  receive: (event: Event) => void,
): Stop {
  // By time and not by sequence, which starts again when the stream has to be rebuilt.
  let deliveredNanos = BigInt(since.getTime()) * 1_000_000n - 1n;
  return keepTrying(bus, async (connection, stopped) => {
    const consumer = await jetstream(connection).consumers.get(EVENT_STREAM, {
      deliver_policy: DeliverPolicy.StartTime,
      opt_start_time: new Date(Number(deliveredNanos / 1_000_000n)).toISOString(),
    });
    const { num_pending: stored } = await consumer.info();
    const messages = await consumer.consume({ max_messages: 1000 });
    void stopped.then(() => messages.stop());
    if (stored === 0) caughtUp?.();
    for await (const message of messages) {
      const nanos = BigInt(message.timestampNanos);
      const event = nanos > deliveredNanos && decodeObject<Event>(message.data);
      if (nanos > deliveredNanos) deliveredNanos = nanos;
      if (event && event.type) receive(event);
      if (message.info.pending === 0) caughtUp?.();
    }
  });
}
