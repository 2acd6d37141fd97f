import { once } from 'node:events';
import { connect } from 'node:net';
import type { WorkspaceRecord } from './records.ts';

type Ports = WorkspaceRecord['ports'];

/** Above the ports that servers choose by habit, and below those that systems hand out by themselves. */
const FIRST_PORT = 20_000;
const LAST_PORT = 32_759;
const PER_WORKSPACE = 10;

/** The lowest range that no workspace has, or none once all 1,276 are taken. */
export function freePorts(others: { ports: Ports }[]): Ports {
  const taken = new Set(others.map(({ ports }) => ports?.first));
  for (let first = FIRST_PORT; first < LAST_PORT; first += PER_WORKSPACE)
    if (!taken.has(first)) return { first, last: first + PER_WORKSPACE - 1 };
  return null;
}

/** The main checkout keeps the PORT that the user's habits give it. */
export function portVariables({ ports, kind }: WorkspaceRecord): Record<string, string> {
  if (!ports) return {};
  const range = { MUSTER_PORT: String(ports.first), MUSTER_PORT_LAST: String(ports.last) };
  return kind === 'worktree' ? { ...range, PORT: range.MUSTER_PORT } : range;
}

/** Some dev servers listen only on IPv6. */
const LOOPBACKS = ['127.0.0.1', '::1'];
const CONNECT_MS = 1000;

async function answers(host: string, port: number): Promise<boolean> {
  const socket = connect({ host, port, signal: AbortSignal.timeout(CONNECT_MS) });
  const [connected] = await Promise.allSettled([once(socket, 'connect')]);
  socket.destroy();
  return connected.status === 'fulfilled';
}

/** The ports of a range that take a connection on loopback. Nothing is sent to them. */
export async function listening(ports: Ports): Promise<number[]> {
  const all = ports
    ? Array.from({ length: ports.last - ports.first + 1 }, (_, index) => ports.first + index)
    : [];
  const found = await Promise.all(
    all.map((port) => Promise.all(LOOPBACKS.map((host) => answers(host, port)))),
  );
  return all.filter((_, index) => found[index]?.includes(true));
}
