/** What the host's suites share. */
import { execFileSync } from 'node:child_process';
import { identify } from '@muster/system/process';
import { until } from '@muster/system/until';
import { PATIENCE_MS } from '../rig/changes.ts';
import { waitForTerminal } from '../rig/puppet.ts';
import type { Rig } from '../rig/rig.ts';

export { waitForTerminal };

export const numbered = (count: number, from = 1) =>
  Array.from({ length: count }, (_, index) => `${from + index}`);

export const isRunning = (pid: number) => identify(pid) !== undefined;

/** For what has no event, such as another process's state. */
export async function eventually<T>(probe: () => T | Promise<T>) {
  const found = await until(probe, PATIENCE_MS);
  if (!found) throw new Error(`Gave up waiting for ${probe}`);
  return found;
}

/** Starts a shell script as a session, without the cost of a command. */
export async function start(rig: Rig, script: string, env: Record<string, string> = {}) {
  const program = { kind: 'command' as const, command: ['sh', '-c', script] };
  const caller = { cwd: rig.cwd, env: { ...rig.env, ...env } };
  return (await (await rig.bus()).call('sessions.launch', { program, caller })).id;
}

export async function exitCodeOf(rig: Rig, id: string) {
  return (await waitForTerminal(rig, id, ({ exit }) => exit)).exit!.code;
}

export async function historyOf(rig: Rig, id: string) {
  const options = { repeatable: true, timeoutMs: PATIENCE_MS };
  return (await (await rig.bus()).call('pty.read', { id, source: 'history' }, options)).lines;
}

/** Kills a terminal's host, and waits for the next. */
export async function crashHost(rig: Rig, id: string) {
  const { hostPid } = await waitForTerminal(rig, id);
  process.kill(hostPid, 'SIGKILL');
  return waitForTerminal(rig, id, (terminal) => terminal.hostPid !== hostPid);
}

export function processTable() {
  const table = execFileSync('ps', ['-axww', '-o', 'pid=,ppid=,args='], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return Array.from(table.matchAll(/^ *(\d+) +(\d+) (.*)$/gm), ([, pid, parent, args]) => ({
    pid: Number(pid),
    parent: Number(parent),
    args: args!,
  }));
}

export function keeperOf(rig: Rig, id: string) {
  return processTable().find(({ args }) =>
    ['muster-keeper', rig.root, ` ${id} `].every((part) => args.includes(part)),
  )?.pid;
}

export function wrapperOf(pid: number) {
  return processTable().find((each) => each.pid === pid)!.parent;
}
