/** One open page's share of the bus. It passes messages on, and decides nothing. */
import type { Bus, Stop } from '@muster/bus/client';
import { watchView } from '@muster/bus/views';
import { type FromPage, packRaw, type ToPage, unpackRaw } from '@muster/protocol/bridge';
import { type OperationName, operations, type ViewName, views } from '@muster/protocol/catalog';
import { isMusterError, messageOf } from '@muster/protocol/errors';
import { pack, Up, upSubject } from '@muster/protocol/wire';
import { type RawData, WebSocket } from 'ws';
import * as z from 'zod';
import { mayPublish, maySubscribe, viewerIn } from './subjects.ts';

/** Changes to a view are gathered for this long after the first, so that a busy roster costs few renders. */
const GATHER_MS = 50;
/** A page that is further behind is dropped. It comes back with fresh views and snapshots. */
const MAX_UNSENT_BYTES = 64 << 20;
const MAX_SUBSCRIPTIONS = 2000;
const BAD_MESSAGE = 1008;

const Message: z.ZodType<FromPage> = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('call'),
    id: z.int(),
    name: z.enum(Object.keys(operations) as OperationName[]),
    input: z.looseObject({}),
    options: z.object({
      timeoutMs: z.int().min(0).max(3_600_000).optional(),
      once: z.boolean().optional(),
      repeatable: z.boolean().optional(),
    }),
  }),
  z.object({ type: z.literal('watch'), view: z.enum(Object.keys(views) as ViewName[]) }),
  z.object({ type: z.enum(['subscribe', 'unsubscribe']), subject: z.string().max(200) }),
  z.object({ type: z.literal('ping') }),
]);

export class Bridge {
  /** By subject, or by the name of a view. */
  readonly #following = new Map<string, Stop>();
  readonly #stopReporting: Stop;

  constructor(
    private readonly page: WebSocket,
    private readonly bus: Bus,
  ) {
    page.on('message', (data, isBinary) => this.#receive(data, isBinary));
    this.#stopReporting = bus.whileConnected(() => {
      this.#tell({ type: 'bus', connected: true });
      return () => this.#tell({ type: 'bus', connected: false });
    });
  }

  stop(): void {
    this.#stopReporting();
    for (const key of this.#following.keys()) this.#unfollow(key);
  }

  #receive(data: RawData, isBinary: boolean): void {
    // A revoked page can keep its end open for a while.
    if (this.page.readyState !== WebSocket.OPEN) return;
    try {
      if (isBinary) this.#publish(data as Buffer);
      else this.#obey(Message.parse(JSON.parse(String(data))));
    } catch {
      this.page.close(BAD_MESSAGE);
    }
  }

  #publish(message: Buffer): void {
    const raw = unpackRaw(message);
    if (!mayPublish(this.bus.machine, raw)) return this.page.close(BAD_MESSAGE);
    this.bus.publish(raw.subject, raw.data, raw.reply || undefined);
  }

  #obey(message: FromPage): void {
    if (message.type === 'ping') this.#tell({ type: 'pong' });
    else if (message.type === 'call') void this.#call(message);
    else if (message.type === 'watch') this.#follow(message.view, () => this.#watch(message.view));
    else if (message.type === 'unsubscribe') this.#unfollow(message.subject);
    else if (!maySubscribe(this.bus.machine, message.subject)) this.page.close(BAD_MESSAGE);
    else this.#follow(message.subject, () => this.#subscribe(message.subject));
  }

  async #call({ id, name, input, options }: FromPage & { type: 'call' }): Promise<void> {
    try {
      this.#tell({ type: 'result', id, result: await this.bus.call(name, input, options) });
    } catch (error) {
      this.#tell({
        type: 'error',
        id,
        code: isMusterError(error) ? error.code : 'failed',
        message: messageOf(error),
      });
    }
  }

  #follow(key: string, start: () => Stop): void {
    if (this.#following.size >= MAX_SUBSCRIPTIONS) this.page.close(BAD_MESSAGE);
    else if (!this.#following.has(key)) this.#following.set(key, start());
  }

  #unfollow(key: string): void {
    this.#following.get(key)?.();
    this.#following.delete(key);
  }

  #subscribe(subject: string): Stop {
    const { bus } = this;
    const stop = bus.subscribe(subject, ({ data }) => this.#send(packRaw({ subject, reply: '', data })));
    const seat = viewerIn(subject);
    return () => {
      stop();
      // A closed tab cannot leave by itself, and would keep the write token and count as looking.
      const leave = pack({ kind: Up.leave, count: 0, body: new Uint8Array() });
      if (seat) bus.publish(upSubject(bus.machine, seat.terminal, seat.viewer), leave);
    };
  }

  #watch(view: ViewName): Stop {
    const changed = new Set<string>();
    let isReady = false;
    let gathering: NodeJS.Timeout | undefined;
    const flush = (): void => {
      gathering = changed.size > 0 ? setTimeout(flush, GATHER_MS) : undefined;
      if (!gathering) return;
      const changes = [...changed].map((id): [string, object | null] => [id, records.get(id) ?? null]);
      changed.clear();
      this.#tell({ type: 'view', view, whole: false, records: changes });
    };
    const { records, ready, stop } = watchView(this.bus, view, (id) => {
      if (isReady && changed.add(id) && !gathering) flush();
    });
    void ready.then(() => {
      isReady = true;
      this.#tell({ type: 'view', view, whole: true, records: [...records] });
    });
    return () => {
      stop();
      clearTimeout(gathering);
    };
  }

  #tell(message: ToPage): void {
    this.#send(JSON.stringify(message));
  }

  #send(message: string | Uint8Array): void {
    if (this.page.bufferedAmount > MAX_UNSENT_BYTES) this.page.terminate();
    else this.page.send(message);
  }
}
