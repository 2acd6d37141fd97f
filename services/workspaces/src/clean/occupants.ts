import { execFile } from 'node:child_process';
import { readlink } from 'node:fs/promises';
import type { Bus } from '@muster/bus/client';
import { watchView } from '@muster/bus/views';
import { canonical, isWithin } from '@muster/system/paths';
import type { Occupant } from './decide.ts';

/** Where a process is now, which need not be where it was started. */
function folderOf(pid: number): Promise<string | undefined> {
  if (process.platform === 'linux') return readlink(`/proc/${pid}/cwd`).catch(() => undefined);
  return new Promise((resolve) =>
    execFile('/usr/sbin/lsof', ['-a', '-p', String(pid), '-d', 'cwd', '-Fn'], (_, output) =>
      resolve(/^n(.+)$/m.exec(output)?.[1]),
    ),
  );
}

/** Looks at every running session once, and gives the means to ask who is in a worktree. */
export async function findOccupants(bus: Bus): Promise<(root: string) => Occupant[]> {
  const terminals = watchView(bus, 'terminals');
  const listing = Promise.all([bus.call('sessions.list', {}, { repeatable: true }), terminals.ready]);
  const [sessions] = await listing.finally(terminals.stop);
  const running = await Promise.all(
    sessions
      .filter(({ pid }) => pid !== null)
      .map(async (session) => ({
        ...session,
        started: canonical(session.cwd),
        now: await folderOf(Number(session.pid)),
        atPrompt: session.kind === 'shell' && terminals.records.get(session.id)?.foreground === null,
      })),
  );
  return (root) =>
    running
      .filter(({ started, now = started }) => isWithin(started, root) || isWithin(now, root))
      .map((session) => ({ ...session, visitor: !isWithin(session.started, root) }));
}
