/** Asking services through their own sockets, which works while the bus is down. */
import { text } from 'node:stream/consumers';
import type { Home } from '@muster/config/home';
import type { Process } from '@muster/protocol/supervisor';
import { request } from '@muster/system/unix-http';

const TIMEOUT_MS = 3000;

/** Nothing, if the service does not answer. */
export function inspect(home: Home, service: string, path: string): Promise<string | undefined> {
  return request(home.socket(service), path, AbortSignal.timeout(TIMEOUT_MS))
    .then(text)
    .catch(() => undefined);
}

export async function inspectProcesses(home: Home): Promise<Process[] | undefined> {
  const state = await inspect(home, 'supervisor', '/debug/state');
  return state ? (JSON.parse(state) as Process[]) : undefined;
}
