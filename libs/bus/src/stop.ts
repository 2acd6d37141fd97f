import { writeFileSync } from 'node:fs';
import type { Home } from '@muster/config/home';
import { SERVICES } from '@muster/protocol/services';
import { lockHolder } from '@muster/system/lock';
import { signal } from '@muster/system/process';
import { until } from '@muster/system/until';
import { stoppedFile } from './revive.ts';

const GRACE_MS = 5000;

/**
 * Ends whichever process has a role, politely first. It waits for the role to be free, not for the process,
 * since a host stays on for the terminals that it has.
 */
export async function stopRole(home: Home, name: string): Promise<void> {
  const holder = lockHolder(home.lock(name));
  if (!holder) return;
  const left = (): boolean => lockHolder(home.lock(name))?.pid !== holder.pid;
  signal(holder, 'SIGTERM');
  if (await until(left, GRACE_MS)) return;
  signal(holder, 'SIGKILL');
  await until(left, GRACE_MS);
}

/** Stops the supervisor, the services and the bus. Sessions run on. The caller holds the launch lock. */
export async function stopAll(home: Home): Promise<void> {
  writeFileSync(stoppedFile(home), '');
  await stopRole(home, 'supervisor');
  await Promise.all(SERVICES.map((name) => stopRole(home, name)));
  await stopRole(home, 'bus');
}
