import { views } from '@muster/protocol/catalog';
import { EVENT_STREAM, eventSubject } from '@muster/protocol/subjects';
import { jetstreamManager, StorageType } from '@nats-io/jetstream';
import { Kvm } from '@nats-io/kv';
import { nanos, type NatsConnection } from '@nats-io/transport-node';

export type Storage = StorageType;

/** Past either limit the oldest events go. */
const MAX_EVENT_BYTES = 64 << 20;
const MAX_EVENT_AGE_MS = 7 * 24 * 3_600_000;

/** A watcher that falls this many changes behind on one record skips to the later ones. */
const VIEW_HISTORY = 4;

/** Views are in memory: their owners fill them again, so a crash cannot leave one stale or damaged. */
async function createViews(connection: NatsConnection): Promise<void> {
  const buckets = new Kvm(connection);
  const options = { storage: StorageType.Memory, history: VIEW_HISTORY };
  await Promise.all(Object.keys(views).map((view) => buckets.create(view, options)));
}

async function createEventStream(
  connection: NatsConnection,
  machine: string,
  storage: StorageType,
): Promise<void> {
  const { streams } = await jetstreamManager(connection);
  for await (const name of streams.names()) if (name === EVENT_STREAM) return;
  await streams.add({
    name: EVENT_STREAM,
    subjects: [eventSubject(machine, '>')],
    storage,
    max_bytes: MAX_EVENT_BYTES,
    max_age: nanos(MAX_EVENT_AGE_MS),
  });
}

/** Makes the views and the event stream, unless they exist. */
export async function createStreams(
  connection: NatsConnection,
  machine: string,
  events: Storage,
): Promise<void> {
  await Promise.all([createViews(connection), createEventStream(connection, machine, events)]);
}
