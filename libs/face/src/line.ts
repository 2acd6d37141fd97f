import type { CallOptions } from '@muster/protocol/bridge';
import type { OperationName, Output, Request } from '@muster/protocol/catalog';

export type Stop = () => void;

/** A way to the bus: the command's own connection, or the page's WebSocket. */
export interface Line {
  readonly machine: string;
  readonly connected: boolean;
  call<N extends OperationName>(name: N, input: Request<N>, options?: CallOptions): Promise<Output<N>>;
  subscribe(subject: string, receive: (message: { data: Uint8Array }) => void): Stop;
  publish(subject: string, data: Uint8Array | string, reply?: string): boolean;
  /** Runs `setup` on this connection and on each later one. What it returns runs when that one ends. */
  whileConnected(setup: () => Stop | void): Stop;
}
