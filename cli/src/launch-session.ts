import type { Bus } from '@muster/bus/client';
import type { Request } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import type { Size } from '@muster/protocol/terminal';
import { ifPresent } from '@muster/system/files';

/** An agent may be asked about its hooks before it starts, and a busy machine makes that slow. */
const LAUNCH_TIMEOUT_MS = 30_000;

export function terminalSize(): Size | undefined {
  const { columns: cols, rows } = process.stdout;
  return cols > 1 && rows ? { cols: Math.min(cols, 1000), rows: Math.min(rows, 500) } : undefined;
}

/** Starts a session on behalf of this process: with its folder, its environment and its terminal's size. */
export function launchSession(
  bus: Bus,
  request: Omit<Request<'sessions.launch'>, 'caller'>,
): Promise<Session> {
  const cwd = ifPresent(() => process.cwd()) ?? request.cwd;
  if (!cwd)
    throw new MusterError('not-found', 'The current folder no longer exists. Go to another, or pass --cwd.');
  const size = request.size ?? terminalSize();
  const caller = { cwd, env: process.env as Record<string, string> };
  return bus.call('sessions.launch', { ...request, size, caller }, { timeoutMs: LAUNCH_TIMEOUT_MS });
}
