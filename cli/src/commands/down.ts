import { existsSync } from 'node:fs';
import type { Bus } from '@muster/bus/client';
import { stopAll } from '@muster/bus/stop';
import { installedBuilds, isHeld } from '@muster/config/builds';
import { until } from '@muster/system/until';
import { defineCommand } from '../command.ts';
import { killSession } from '../kill-session.ts';
import { Flags } from '../oclif.ts';
import { note } from '../output/print.ts';
import { withLaunchLock } from '../start/start.ts';

const EXIT_TIMEOUT_MS = 5000;

async function cancelTasks(bus: Bus): Promise<void> {
  const services = await bus.call('supervisor.list', {});
  if (services.some(({ name, state }) => name === 'tasks' && state === 'asleep')) return;
  const { tasks } = await bus.call('tasks.list', { states: ['queued', 'running'], limit: 10_000 });
  // One may end by itself meanwhile.
  await Promise.allSettled(
    tasks.map(({ id }) => bus.call('tasks.cancel', { task: id }, { timeoutMs: 120_000 })),
  );
}

export default defineCommand({
  summary: "Stop Muster's services. Sessions keep running",
  description: 'The next command starts the services again, and they find the sessions.',
  examples: { 'muster down': 'Stop the services', 'muster down --all': 'End every session too' },
  flags: { all: Flags.boolean({ summary: 'End every session and task too' }) },
  async run({ flags }, { home, connect }) {
    if (!existsSync(home.root)) return note('Muster is not running.');
    const anythingRuns = (): boolean => installedBuilds(home).some((build) => isHeld(home, build));

    if (flags.all && anythingRuns()) {
      const bus = await connect();
      const running = (await bus.call('sessions.list', {})).filter(({ pid }) => pid !== null);
      await Promise.all([...running.map(({ id }) => killSession(bus, id)), cancelTasks(bus)]);
    }
    await withLaunchLock(home, () => stopAll(home));
    if (flags.all) await until(() => !anythingRuns(), EXIT_TIMEOUT_MS);
    note(
      flags.all
        ? 'Muster has stopped, and its sessions have ended.'
        : 'Muster has stopped. Any sessions keep running.',
    );
  },
});
