/**
 * A view is a set of records that one service publishes and anyone can watch: a JetStream KV bucket in
 * memory. The truth stays with the owner, which publishes it all again when the bus restarts.
 */
import type { ViewName, ViewRecord } from '@muster/protocol/catalog';
import { type KV, Kvm } from '@nats-io/kv';
import type { NatsConnection } from '@nats-io/transport-node';
import type { Bus, Stop } from './client.ts';
import { decodeObject, encode } from './parts.ts';
import { keepTrying } from './retry.ts';

/** Written after an owner has published everything. No id looks like it. */
const COMPLETE = '_complete';

/** Any number of hosts publish terminals, so that view is never known to be complete. */
const isShared = (view: ViewName): boolean => view === 'terminals';

const open = (connection: NatsConnection, view: ViewName): Promise<KV> => new Kvm(connection).open(view);

export class ViewPublisher<V extends ViewName> {
  readonly stop: Stop;
  private readonly published = new Map<string, Buffer>();
  private bucket?: KV;

  /** Give it all the records at once, or watchers will take the missing ones as deleted. */
  constructor(bus: Bus, view: V, records: Iterable<[string, ViewRecord<V>]> = []) {
    for (const [id, record] of records) this.published.set(id, encode(record));
    this.stop = keepTrying(bus, async (connection) => {
      const bucket = await open(connection, view);
      const before = isShared(view) ? [] : await keysOf(bucket);
      this.bucket = bucket;
      await Promise.all([...this.published].map(([id, body]) => bucket.put(id, body)));
      const stale = before.filter((id) => id !== COMPLETE && !this.published.has(id));
      await Promise.all(stale.map((id) => bucket.delete(id)));
      if (!isShared(view)) await bucket.put(COMPLETE, '');
    });
  }

  /** Publishes a record, unless it has not changed. */
  set(id: string, record: ViewRecord<V>): void {
    const body = encode(record);
    if (this.published.get(id)?.equals(body)) return;
    this.published.set(id, body);
    // A write fails only when the connection does, and the next connection publishes everything.
    void Promise.allSettled([this.bucket?.put(id, body)]);
  }

  /** Never with a purge, after which nats-server 2.9 makes watchers skip changes to other records. */
  delete(id: string): void {
    this.release(id);
    void Promise.allSettled([this.bucket?.delete(id)]);
  }

  /** Leaves a record in the view for another process to take over. */
  release(id: string): void {
    this.published.delete(id);
  }
}

async function keysOf(bucket: KV): Promise<string[]> {
  const keys: string[] = [];
  for await (const key of await bucket.keys()) keys.push(key);
  return keys;
}

export interface ViewWatch<V extends ViewName> {
  /** The latest of each record. They stay as they were while the bus is away. */
  records: ReadonlyMap<string, ViewRecord<V>>;
  /** Resolves once `records` holds all that there was at the start. */
  ready: Promise<void>;
  stop: Stop;
}

/** Follows a view. `changed` gets each record as it is now, then each change; none means it was deleted. */
export function watchView<V extends ViewName>(
  bus: Bus,
  view: V,
  changed?: (id: string, record: ViewRecord<V> | undefined) => void,
): ViewWatch<V> {
  const records = new Map<string, ViewRecord<V>>();
  let markReady: () => void;
  const ready = new Promise<void>((resolve) => (markReady = resolve));

  const apply = (id: string, record: ViewRecord<V> | undefined): void => {
    if (record) records.set(id, record);
    if (record ?? records.delete(id)) changed?.(id, record);
  };

  const stop = keepTrying(bus, async (connection, stopped) => {
    const bucket = await open(connection, view);
    const empty = isShared(view) && (await bucket.status()).values === 0;
    const entries = await bucket.watch();
    void stopped.then(() => entries.stop());
    if (empty) markReady();

    // What was deleted while the bus was away shows only by its absence.
    const unconfirmed = new Set(isShared(view) ? [] : records.keys());
    let complete = isShared(view);
    for await (const { key, operation, value, delta } of entries) {
      unconfirmed.delete(key);
      if (key === COMPLETE) complete = true;
      else apply(key, operation === 'PUT' ? decodeObject<ViewRecord<V>>(value) : undefined);
      if (!complete || delta !== 0) continue;
      for (const id of unconfirmed) apply(id, undefined);
      unconfirmed.clear();
      markReady();
    }
  });
  return { records, ready, stop };
}
