import { setTimeout as sleep } from 'node:timers/promises';
import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import { holdLifeline } from '@muster/bus/lifeline';

/** Longer than a service waits, so that fifty hosts step in only when no service is left to. */
const PATIENCE_MS = 1000;

/**
 * Has a host with no role bring the supervisor back, as the services do, in case they all die with it.
 * While the bus is away too, the bus's client sees to that.
 */
export function guardSupervisor({ bus, home, revive }: Context): Stop {
  return bus.whileConnected(() => {
    const connection = new AbortController();
    const guard = async (): Promise<void> => {
      while (!connection.signal.aborted) {
        await (
          await holdLifeline(home, 'supervisor', connection.signal)
        )?.cut;
        await sleep(PATIENCE_MS);
        revive();
      }
    };
    void guard();
    return () => connection.abort();
  });
}
