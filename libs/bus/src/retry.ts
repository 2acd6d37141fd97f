import type { NatsConnection } from '@nats-io/transport-node';
import type { Bus, Stop } from './client.ts';

const RETRY_MS = 200;

/**
 * Runs JetStream work once on each connection, and again if it fails there, as it does while a new build's
 * streams are still being made. `stopped` resolves when the work should end.
 */
export function keepTrying(
  bus: Bus,
  work: (connection: NatsConnection, stopped: Promise<void>) => Promise<void>,
): Stop {
  return bus.whileConnected((connection) => {
    let live = true;
    let timer: NodeJS.Timeout | undefined;
    let stop: Stop;
    const stopped = new Promise<void>((resolve) => (stop = resolve));
    const attempt = (): void =>
      void work(connection, stopped).catch((error: unknown) => {
        if (!live || connection.isClosed()) return;
        bus.report(error);
        timer = setTimeout(attempt, RETRY_MS);
      });
    attempt();
    return () => {
      live = false;
      clearTimeout(timer);
      stop();
    };
  });
}
