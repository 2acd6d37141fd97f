import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { isErrno } from '@muster/protocol/errors';

/** A pid alone can be reused, so a process is known by its pid and the moment it started. */
export interface ProcessId {
  pid: number;
  start: string;
}

function startOnLinux(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The name before these fields may hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z' || fields[0] === 'X') return undefined;
    // Start times count from boot, so they repeat after one.
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').slice(0, 8);
    return `${boot}${fields[19]}`;
  } catch (error) {
    if (isErrno(error, 'ENOENT', 'ESRCH')) return undefined;
    throw error;
  }
}

function startOnMac(pid: number): string | undefined {
  const options = { encoding: 'utf8', env: { TZ: 'UTC' } } as const;
  const { stdout } = spawnSync('/bin/ps', ['-o', 'state=,lstart=', '-p', String(pid)], options);
  const [state, ...start] = stdout.trim().split(/[\s:]+/);
  return state && !state.startsWith('Z') ? start.join('') : undefined;
}

/** The process that has this pid now. A zombie has ended, so it does not count. */
export function identify(pid: number): ProcessId | undefined {
  const start = process.platform === 'linux' ? startOnLinux(pid) : startOnMac(pid);
  return start === undefined ? undefined : { pid, start };
}

export function isAlive({ pid, start }: ProcessId): boolean {
  return identify(pid)?.start === start;
}

/** Signals that process, and never another that took its pid. */
export function signal(id: ProcessId, name: NodeJS.Signals): void {
  try {
    if (isAlive(id)) process.kill(id.pid, name);
  } catch (error) {
    if (!isErrno(error, 'ESRCH')) throw error;
  }
}

/** A live process as a word that can name a file. `fromTag` reads it back. */
export function tagOf(pid: number): string {
  return `${pid}-${identify(pid)?.start}`;
}

export function fromTag(tag: string): ProcessId {
  const [pid, start = ''] = tag.split('-');
  return { pid: Number(pid), start };
}
