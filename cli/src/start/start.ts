import { rmSync } from 'node:fs';
import { readAddress } from '@muster/bus/address';
import { createMachine } from '@muster/bus/machine';
import { crashFile, startSupervisor, stoppedFile } from '@muster/bus/revive';
import { findServer } from '@muster/bus/server-binary';
import { stopRole } from '@muster/bus/stop';
import { currentBuild, installBuild, isNewer, ownBuild } from '@muster/config/builds';
import type { Home } from '@muster/config/home';
import { settingsOrDefaults } from '@muster/config/settings';
import { MusterError } from '@muster/protocol/errors';
import { withLock } from '@muster/system/lock';
import { until } from '@muster/system/until';
import { note } from '../output/print.ts';
import { inspectProcesses } from './inspect.ts';

const READY_TIMEOUT_MS = 30_000;
/** Long enough for another command to fetch nats-server. */
const LOCK_TIMEOUT_MS = 120_000;
/** A process that was killed as it started is no reason to give up; one that fails this often is. */
const FAILURES_TO_GIVE_UP = 3;

/** One command at a time starts, upgrades or stops Muster. */
export function withLaunchLock<T>(home: Home, work: () => Promise<T>): Promise<T> {
  home.create();
  const busy = new MusterError('timeout', 'Another command is still starting or stopping Muster. Try again.');
  return withLock(home.lock('launch'), { timeoutMs: LOCK_TIMEOUT_MS, busy }, work);
}

async function launch(home: Home): Promise<void> {
  await createMachine(home);
  if (!readAddress(home) && !findServer(home, settingsOrDefaults(home, note)['bus.server'])) {
    await (await import('./fetch-server.ts')).fetchServer(home);
  }
  const [own, current] = [ownBuild(), currentBuild(home)];
  if (isNewer(own, current)) {
    if (current) note(`Moving the services to build ${own.id}. Sessions keep running.`);
    // In this order, a crash in between cannot leave an old supervisor beside a new current build.
    await stopRole(home, 'supervisor');
    installBuild(home, own);
  }
  rmSync(stoppedFile(home), { force: true });
  await startSupervisor(home);
}

/** Starts or upgrades Muster, and waits until each of its parts is ready. */
export async function start(home: Home): Promise<void> {
  await withLaunchLock(home, () => launch(home));
  let missing = 0;
  // A failure from before this command may have been mended since, so it takes one more to give up.
  const firstSeen = new Map<string, number>();
  const ready = await until(async () => {
    const processes = await inspectProcesses(home);
    if (
      !processes &&
      !(await withLaunchLock(home, () => startSupervisor(home))) &&
      ++missing >= FAILURES_TO_GIVE_UP
    ) {
      throw new MusterError('failed', `The supervisor did not start. See ${crashFile(home, 'supervisor')}.`);
    }
    for (const { name, restarts } of processes ?? []) if (!firstSeen.has(name)) firstSeen.set(name, restarts);
    const failing = processes?.find(
      ({ name, problem, restarts }) =>
        problem && restarts >= FAILURES_TO_GIVE_UP && restarts !== firstSeen.get(name),
    );
    if (failing?.problem) throw new MusterError('failed', failing.problem);
    return processes?.every(({ state }) => state !== 'starting' && state !== 'restarting');
  }, READY_TIMEOUT_MS);
  if (!ready) throw new MusterError('timeout', 'Muster did not start in time. `muster doctor` says why.');
}
