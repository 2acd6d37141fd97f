import { readText } from '@muster/store/json';
import type { Home } from '@muster/config/home';
import { isAlive, type ProcessId } from '@muster/system/process';

/** `full` may do anything. `observer` may only subscribe to events. */
export type Role = 'full' | 'observer';

/** How to reach a running bus. The supervisor writes it once the bus is ready for clients. */
export interface Address {
  machine: string;
  port: number;
  server: ProcessId;
  passwords: Record<Role, string>;
}

export const addressFile = (home: Home): string => home.path('run', 'bus.json');

/**
 * Read afresh before each connect. Another user can take a port that the bus has left, so the address
 * counts only while the server that it names is alive.
 */
export function readAddress(home: Home): Address | undefined {
  try {
    const address = JSON.parse(readText(addressFile(home)) ?? '') as Address;
    return isAlive(address.server) ? address : undefined;
  } catch {
    // Missing or damaged: either way the supervisor writes a new one.
    return undefined;
  }
}
