import type { Home } from '@muster/config/home';
import type { OperationName, Output, Request } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { startsOnDemand } from '@muster/protocol/services';
import { commandSubject, inboxPrefix, operationPath } from '@muster/protocol/subjects';
import { until } from '@muster/system/until';
import { connect, type Msg, type NatsConnection } from '@nats-io/transport-node';
import { type Address, readAddress } from './address.ts';
import { readMachine } from './machine.ts';
import { encode } from './parts.ts';
import { Requests } from './requests.ts';

export type Stop = () => void;

export interface BusOptions {
  /** The machine whose bus this is. */
  machine: string;
  /** Where the bus is now. Asked before each connect, since the port changes when it restarts. */
  locate(): Pick<Address, 'port' | 'passwords'> | undefined;
  /** Called while the bus or a service is missing, to bring it back. */
  revive?(): void;
  /** Hears of failures in background work, which is then tried again. */
  report?(error: unknown): void;
}

export interface CallOptions {
  /** For the whole call, with any wait for a service that is restarting. */
  timeoutMs?: number;
  /** Fail with `unavailable` at once when nobody listens, without waiting for a restart. */
  once?: boolean;
  /** The call changes nothing, so it may be sent again if the bus restarts under it. */
  repeatable?: boolean;
}

const CALL_TIMEOUT_MS = 10_000;
const CONNECT_TIMEOUT_MS = 5000;

const ownerOf = (operation: string): string => operation.replace(/\..*/, '');

/** A client that never gives up: what is set up through it comes back after the bus restarts. */
export class Bus {
  readonly machine: string;
  private link?: { connection: NatsConnection; requests: Requests };
  private readonly setups = new Map<(connection: NatsConnection) => Stop | void, Stop | void>();
  private closed = false;

  /** Connects in the background. */
  constructor(private readonly options: BusOptions) {
    this.machine = options.machine;
    void this.stayConnected();
  }

  /** The bus of a home that has been set up. */
  static of(home: Home, options: Pick<BusOptions, 'revive' | 'report'> = {}): Bus {
    return new Bus({ machine: readMachine(home), locate: () => readAddress(home), ...options });
  }

  get connected(): boolean {
    return this.link !== undefined && !this.link.connection.isClosed();
  }

  report(error: unknown): void {
    this.options.report?.(error);
  }

  /** Runs `setup` on this connection and on each later one. What it returns runs when that one ends. */
  whileConnected(setup: (connection: NatsConnection) => Stop | void): Stop {
    const entry: typeof setup = (connection) => setup(connection);
    this.setups.set(entry, this.link && this.connected ? entry(this.link.connection) : undefined);
    return () => {
      const stop = this.setups.get(entry);
      this.setups.delete(entry);
      stop?.();
    };
  }

  /** Raw messages, with no parsing. One that `receive` throws on is reported, and the next still arrives. */
  subscribe(subject: string, receive: (message: Msg) => void): Stop {
    return this.whileConnected((connection) => {
      const subscription = connection.subscribe(subject, {
        callback: (error, message) => {
          try {
            if (!error) receive(message);
          } catch (thrown) {
            this.report(thrown);
          }
        },
      });
      return () => subscription.unsubscribe();
    });
  }

  /** A raw message. While the bus is away it is dropped, and the result says so. */
  publish(subject: string, data: Uint8Array | string, reply?: string): boolean {
    if (!this.connected) return false;
    this.link?.connection.publish(subject, data, { reply });
    return true;
  }

  /** Resolves once there is a connection and the server has all that was sent on it. */
  async ready(): Promise<void> {
    const flushed = (): Promise<boolean> | undefined =>
      this.link?.connection.flush().then(
        () => true,
        () => false,
      );
    await until(() => this.closed || flushed(), Infinity);
  }

  /** Calls an operation. A request that nobody heard is sent again; one that was heard never is. */
  async call<N extends OperationName>(
    name: N,
    input: Request<N>,
    options: CallOptions = {},
  ): Promise<Output<N>> {
    const { timeoutMs = CALL_TIMEOUT_MS, once = false, repeatable = false } = options;
    const subject = commandSubject(this.machine, operationPath(name, (input as { id?: string }).id));
    const body = encode(input);
    const deadline = performance.now() + timeoutMs;
    const outcome = await until(async () => {
      const left = Math.max(deadline - performance.now(), 1000);
      const attempt = (await this.link?.requests.send(subject, body, left)) ?? 'unheard';
      const again = attempt === 'unheard' || (attempt === 'disconnected' && repeatable);
      if (!again || once || this.closed) return attempt;
      if (this.link) this.summon(ownerOf(name));
      return undefined;
    }, timeoutMs);

    if (typeof outcome !== 'object') throw silence(name, outcome ?? 'unheard', timeoutMs);
    if ('error' in outcome) throw new MusterError(outcome.error.code, outcome.error.message);
    return outcome.result as Output<N>;
  }

  /** Sends what is still buffered, then disconnects for good. */
  async close(): Promise<void> {
    this.closed = true;
    const connection = this.link?.connection;
    await Promise.allSettled([connection?.flush()]);
    await connection?.close();
  }

  private summon(service: string): void {
    this.options.revive?.();
    if (startsOnDemand(service))
      this.publish(commandSubject(this.machine, 'supervisor.wake'), encode({ service }));
  }

  private async stayConnected(): Promise<void> {
    while (!this.closed) {
      const connection = await until(async () => this.closed || this.tryToConnect(), Infinity);
      if (typeof connection !== 'object') return;
      if (this.closed) return connection.close();
      this.link = { connection, requests: new Requests(connection, inboxPrefix(this.machine)) };
      // A copy, because a setup may add another, which then has already run.
      for (const setup of Array.from(this.setups.keys())) {
        if (this.setups.has(setup)) this.setups.set(setup, setup(connection));
      }
      await connection.closed();
      this.link = undefined;
      for (const [setup, stop] of this.setups) {
        this.setups.set(setup, undefined);
        stop?.();
      }
    }
  }

  private async tryToConnect(): Promise<NatsConnection | undefined> {
    const address = this.options.locate();
    if (!address) return void this.options.revive?.();
    return dial({ ...address, machine: this.machine }).catch(() => undefined);
  }
}

/** One connection, with full rights. */
export function dial({ machine, port, passwords }: Omit<Address, 'server'>): Promise<NatsConnection> {
  return connect({
    servers: `127.0.0.1:${port}`,
    user: 'full',
    pass: passwords.full,
    inboxPrefix: inboxPrefix(machine),
    timeout: CONNECT_TIMEOUT_MS,
    // The client's own reconnect would send the password to a port that may have changed hands.
    reconnect: false,
    noAsyncTraces: true,
  });
}

function silence(
  name: string,
  outcome: 'unheard' | 'disconnected' | 'timeout',
  timeoutMs: number,
): MusterError {
  const owner = ownerOf(name);
  const who = owner === 'terminal' ? "The session's terminal" : `The ${owner} service`;
  const next = '`muster doctor` says why.';
  if (outcome === 'unheard') return new MusterError('unavailable', `${who} is not running. ${next}`);
  if (outcome === 'timeout')
    return new MusterError('timeout', `${who} gave no answer in ${timeoutMs / 1000} s. ${next}`);
  return new MusterError(
    'failed',
    `The bus restarted during ${name}. Check whether it took effect, then try again.`,
  );
}
