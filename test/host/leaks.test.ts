import { readdirSync, readFileSync } from 'node:fs';
import { watchView } from '@muster/bus/views';
import { expect } from 'vitest';
import { Changes } from '../rig/changes.ts';
import { processesIn } from '../rig/processes.ts';
import { test } from '../rig/test.ts';
import { eventually, start } from './support.ts';

/** The full form is MUSTER_TEST_SESSIONS=600. */
const SESSIONS = Number(process.env.MUSTER_TEST_SESSIONS ?? 60);
const AT_ONCE = 10;
/** A heap grows and shrinks by this much on its own. A leaked emulator costs 2 MB a session. */
const SLACK_KB = 40_000;
/** What the host holds once it has collected grows only by compiled code. */
const HEAP_SLACK_BYTES = 8e6;

test(
  `after ${SESSIONS} sessions, descriptors, processes, files and memory are back where they were`,
  { timeout: 120_000 + SESSIONS * 500 },
  async ({ rig, skip, annotate }) => {
    skip(process.platform !== 'linux', 'it reads /proc');
    const bus = await rig.bus();
    // One watcher for all, or the test's own would be what fills the bus.
    const changes = new Changes();
    const roster = watchView(bus, 'sessions', () => changes.notify());
    const live = async (index: number) => {
      const killed = index % 5 === 0;
      const session = await start(rig, `seq 1100; ${killed ? 'exec cat' : ''}`);
      if (killed) await bus.call('sessions.kill', { session });
      await changes.until(
        () => roster.records.get(session)?.state === 'exited',
        () => `${session} to end`,
      );
      await bus.call('sessions.dismiss', { session });
    };
    const churn = async (count: number) => {
      for (let done = 0; done < count; done += AT_ONCE)
        await Promise.all(Array.from({ length: AT_ONCE }, (_, index) => live(index)));
    };
    const services = (await bus.call('supervisor.list', {})).filter(({ pid }) => pid !== null);
    const each = (measure: (pid: number) => number) =>
      Object.fromEntries(services.map(({ name, pid }) => [name, measure(pid!)]));
    const memory = () =>
      each((pid) => Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]));
    const counts = () => ({
      ...each((pid) => readdirSync(`/proc/${pid}/fd`).length),
      processes: processesIn(rig.root).length,
      sockets: readdirSync(rig.home.path('run')).length,
      terminals: readdirSync(rig.home.data('pty')).length,
    });
    const heap = async (): Promise<number> => (await rig.json('debug', 'pty')).memory.heapUsed;

    const freshHeap = await heap();
    const idle = processesIn(rig.root).length;
    await churn(2 * AT_ONCE);
    await eventually(() => counts().processes <= idle && counts().terminals === 0);
    const before = { counts: counts(), memory: memory() };
    await churn(SESSIONS);
    await eventually(async () => (await heap()) < freshHeap + HEAP_SLACK_BYTES);

    const grown = (now: Record<string, number>, then: Record<string, number>, slack = 0) =>
      Object.keys(now).filter((name) => now[name]! > then[name]! + slack);
    const excess = () => [...grown(counts(), before.counts), ...grown(memory(), before.memory, SLACK_KB)];
    await Promise.allSettled([eventually(() => excess().length === 0)]);
    await annotate(JSON.stringify({ before, after: { counts: counts(), memory: memory() } }));
    expect(excess()).toEqual([]);
  },
);
