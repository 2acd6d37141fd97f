/** The system's processes: from /proc on Linux, from `ps` elsewhere. */
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isErrno } from '@muster/protocol/errors';
import { runTool } from './children.ts';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** The same for all processes of one terminal. */
  session: string;
  /** Tells this process from a later one with its pid. */
  started: string;
  command: string[];
  /** Whether it inherited the variable that was asked about. */
  marked: boolean;
}

const HAS_PROC = process.platform === 'linux';

/** A process may end while it is read, or belong to another user. */
function nothingIfGone(error: unknown): string {
  if (isErrno(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return '';
  throw error;
}

/** The fields of /proc/<pid>/stat after the name, which may itself hold spaces and brackets. */
function statFields(pid: number): string[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  } catch (error) {
    return [nothingIfGone(error)];
  }
}

/** Not synchronous, because these files block while their process is stuck in the kernel. */
async function readList(pid: number, file: 'cmdline' | 'environ'): Promise<string[]> {
  const list = await readFile(`/proc/${pid}/${file}`, 'utf8').catch(nothingIfGone);
  return list === '' ? [] : list.replace(/\0+$/, '').split('\0');
}

async function fromProc(pid: number, mark: string): Promise<ProcessInfo[]> {
  const fields = statFields(pid);
  const [state, parent, , session] = fields;
  // Session 0 holds the kernel's threads.
  if (state === 'Z' || !session || session === '0') return [];
  const [command, environment] = await Promise.all([readList(pid, 'cmdline'), readList(pid, 'environ')]);
  const started = fields[19] ?? '';
  return [{ pid, parent: Number(parent), session, started, command, marked: environment.includes(mark) }];
}

/** Reads `ps -o pid,ppid,state,tty,lstart,command`, where the environment follows the command. */
export function parsePs(output: string, mark: string): ProcessInfo[] {
  const rows = output.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(\S+) +((?:\S+ +){5})(.*)$/gm);
  return Array.from(rows, ([, pid, parent, tty = '?', started = '', command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: tty.startsWith('?') ? `none-${pid}` : tty,
    started,
    command: command.split(' '),
    marked: `${command} `.includes(` ${mark} `),
  }));
}

/** Every live process. `mark` is a `NAME=value` to look for in their environments. */
export async function listProcesses(mark: string): Promise<ProcessInfo[]> {
  if (!HAS_PROC) {
    return parsePs(await runTool('ps', ['-axEww', '-o', 'pid=,ppid=,state=,tty=,lstart=,command=']), mark);
  }
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return (await Promise.all(pids.map((pid) => fromProc(pid, mark)))).flat();
}

/** The process group in the foreground of the terminal that `pid` runs in. */
export async function foregroundGroup(pid: number): Promise<number> {
  return Number(HAS_PROC ? statFields(pid)[5] : await runTool('ps', ['-o', 'tpgid=', '-p', `${pid}`]));
}

/** Empty when the process is gone. */
export async function commandLine(pid: number): Promise<string[]> {
  if (HAS_PROC) return readList(pid, 'cmdline');
  return (await runTool('ps', ['-ww', '-o', 'command=', '-p', `${pid}`])).match(/\S+/g) ?? [];
}

/** Signals a process, or with a negative `pid` a group, unless it is gone or not ours to signal. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (!isErrno(error, 'ESRCH', 'EPERM')) throw error;
  }
}
