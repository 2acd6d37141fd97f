import type { Home } from '@muster/config/home';
import type { Process } from '@muster/protocol/supervisor';
import { lockHolder } from '@muster/system/lock';
import { inspect, inspectProcesses } from '../start/inspect.ts';
import { type Check, failed, ok, type Outcome } from './check.ts';

const stuck = (name: string, pid: unknown): Outcome =>
  failed(
    `${name} does not answer. Run \`kill -9 ${pid}\`: it comes back by itself, and sessions keep running.`,
  );

async function faultOf(home: Home, { name, state, pid, problem }: Process): Promise<Outcome[]> {
  if (state === 'restarting')
    return [failed(problem ?? `${name} is restarting. \`muster logs ${name}\` says why.`)];
  if (state !== 'running' || name === 'bus') return [];
  const health = await inspect(home, name, '/healthz');
  if (!health) return [stuck(name, pid)];
  const { connected } = JSON.parse(health) as { connected: boolean };
  return connected ? [] : [failed(`${name} cannot reach the bus. See \`muster logs bus\`.`)];
}

export const serviceChecks: Record<string, Check> = {
  async services({ home, connect }) {
    const bus = await connect();
    const processes = await inspectProcesses(home);
    if (!processes) return [stuck('The supervisor', lockHolder(home.lock('supervisor'))?.pid)];
    const faults = (await Promise.all(processes.map((process) => faultOf(home, process)))).flat();
    if (faults.length > 0) return faults;
    const running = processes.filter(({ state }) => state === 'running').map(({ name }) => name);
    return bus.call('supervisor.list', {}, { timeoutMs: 3000 }).then(
      () => [ok(running.join(', '))],
      () => [stuck('The bus', lockHolder(home.lock('bus'))?.pid)],
    );
  },
};
