/** The page's typed client. What is set up through it comes back after the web service or the bus restarts. */
import type { Line, Stop } from '@muster/face/line';
import {
  type CallOptions,
  type FromPage,
  packRaw,
  type ToPage,
  unpackRaw,
  type Welcome,
} from '@muster/protocol/bridge';
import type { OperationName, Output, Request, ViewName } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { until } from '@muster/system/until';
import { Socket } from './socket.ts';
import { type Connection, useConnection, useViews } from './stores.ts';

/** How long a call waits for the connection to come back. */
const OFFLINE_MS = 10_000;

type Reply = Extract<ToPage, { id: number }>;
type Receiver = (message: { data: Uint8Array }) => void;

class Client implements Line {
  machine = '';
  connected = false;
  readonly #socket = new Socket({
    message: (message) => this.#receive(message),
    raw: (message) => {
      const { subject, data } = unpackRaw(message);
      for (const receive of this.#receivers.get(subject) ?? []) receive({ data });
    },
    closed: (refusal) => {
      this.#setConnected(false, refusal);
      for (const settle of this.#calls.values()) settle(undefined);
    },
  });
  readonly #calls = new Map<number, (reply: Reply | undefined) => void>();
  readonly #receivers = new Map<string, Set<Receiver>>();
  readonly #setups = new Map<() => Stop | void, Stop | void>();
  readonly #watched = new Set<ViewName>();
  #lastCall = 0;

  /** With the secret of a link, it pairs first. */
  connect(secret?: string): void {
    this.#socket.connect(secret);
  }

  /** A call that may have been heard is sent again only if it is `repeatable`. */
  async call<N extends OperationName>(
    name: N,
    input: Request<N>,
    options: CallOptions = {},
  ): Promise<Output<N>> {
    if (!this.connected && (options.once || !(await until(() => this.connected, OFFLINE_MS))))
      throw new MusterError(
        'unavailable',
        'Muster cannot be reached, so nothing was done. Try again once it is back.',
      );
    const reply = await this.#request({ type: 'call', id: ++this.#lastCall, name, input, options });
    if (reply?.type === 'result') return reply.result as Output<N>;
    if (reply) throw new MusterError(reply.code, reply.message);
    if (options.repeatable) return this.call(name, input, options);
    throw new MusterError(
      'failed',
      'The connection was lost. Check whether this took effect, then try again.',
    );
  }

  /** From now on, `useViews` holds this view. */
  watch(view: ViewName): void {
    if (!this.#watched.has(view)) this.#socket.send({ type: 'watch', view });
    this.#watched.add(view);
  }

  subscribe(subject: string, receive: Receiver): Stop {
    const receivers = this.#receivers.get(subject) ?? new Set();
    if (receivers.size === 0) this.#socket.send({ type: 'subscribe', subject });
    this.#receivers.set(subject, receivers.add(receive));
    return () => {
      if (!receivers.delete(receive) || receivers.size > 0) return;
      this.#receivers.delete(subject);
      this.#socket.send({ type: 'unsubscribe', subject });
    };
  }

  publish(subject: string, data: Uint8Array | string, reply = ''): boolean {
    const bytes = typeof data === 'string' ? new TextEncoder().encode(data) : data;
    if (this.connected) this.#socket.send(packRaw({ subject, reply, data: bytes }));
    return this.connected;
  }

  whileConnected(setup: () => Stop | void): Stop {
    const entry: typeof setup = () => setup();
    this.#setups.set(entry, this.connected ? entry() : undefined);
    return () => {
      const stop = this.#setups.get(entry);
      this.#setups.delete(entry);
      stop?.();
    };
  }

  #request(call: FromPage & { type: 'call' }): Promise<Reply | undefined> {
    return new Promise<Reply | undefined>((resolve) => {
      this.#calls.set(call.id, resolve);
      this.#socket.send(call);
    }).finally(() => this.#calls.delete(call.id));
  }

  #receive(message: ToPage): void {
    if (message.type === 'welcome') this.#welcome(message);
    else if (message.type === 'bus') this.#setConnected(message.connected);
    else if (message.type === 'result' || message.type === 'error') this.#calls.get(message.id)?.(message);
    else if (message.type === 'view') {
      const records = new Map<string, object>(message.whole ? [] : useViews.getState()[message.view]);
      for (const [id, record] of message.records) {
        if (record) records.set(id, record);
        else records.delete(id);
      }
      useViews.setState({ [message.view]: records });
    }
  }

  #welcome(welcome: Welcome): void {
    this.machine = welcome.machine;
    useConnection.setState(({ welcome: last = welcome, isOutdated }) => ({
      state: 'stale',
      welcome,
      isOutdated: isOutdated || last.build !== welcome.build,
    }));
    for (const view of this.#watched) this.#socket.send({ type: 'watch', view });
    for (const subject of this.#receivers.keys()) this.#socket.send({ type: 'subscribe', subject });
  }

  #setConnected(connected: boolean, refusal?: Connection['state']): void {
    useConnection.setState(({ state, since }) => ({
      state: connected ? 'live' : (refusal ?? (state === 'live' ? 'stale' : state)),
      since: state === 'live' ? new Date().toISOString() : since,
    }));
    if (connected === this.connected) return;
    this.connected = connected;
    // A copy, because a setup may add or remove another.
    for (const [setup, stop] of Array.from(this.#setups)) {
      if (!this.#setups.has(setup)) continue;
      this.#setups.set(setup, connected ? setup() : undefined);
      stop?.();
    }
  }
}

export const bus = new Client();
