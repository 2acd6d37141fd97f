import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listProcesses, type ProcessInfo, signal } from './processes.ts';

export interface Family {
  /** The pid of the wrapper, which is left to report the exit code. */
  wrapper: number;
  /** A `NAME=value` that the program was given, and that its orphans still carry. */
  mark: string;
  /** The folder that Muster's own processes run from. A session may have started them, but they serve all. */
  builds: string;
}

/** Nothing tells a process when a stranger ends, so a kill looks again, less and less often. */
const FIRST_LOOK_MS = 10;
const SLOWEST_LOOK_MS = 250;
/** A process that outlasts SIGKILL this long is stuck in the kernel, or is another user's. */
const GIVE_UP_MS = 2000;

const identity = ({ pid, started }: ProcessInfo): string => `${pid} ${started}`;

/** The processes that share the wrapper's terminal, carry the mark or were `known`, and all below them. */
export function membersOf(all: ProcessInfo[], family: Family, known: ReadonlySet<string>): ProcessInfo[] {
  const session = all.find(({ pid }) => pid === family.wrapper)?.session;
  const members = withDescendants(
    all,
    (each) => each.session === session || each.marked || known.has(identity(each)),
  );
  const shielded = withDescendants([...members], ({ command }) => isOwn(command, family.builds));
  return [...members].filter((each) => each.pid !== family.wrapper && !shielded.has(each));
}

/**
 * The members that have left the terminal's process session. An agent's tools do, while its own helpers, such as
 * MCP servers, stay.
 */
export function jobsOf(all: ProcessInfo[], family: Family): ProcessInfo[] {
  const session = all.find(({ pid }) => pid === family.wrapper)?.session;
  return membersOf(all, family, new Set()).filter((each) => each.session !== session);
}

function isOwn([program = '', ...args]: string[], builds: string): boolean {
  return basename(program).startsWith('node') && args.some((arg) => arg.startsWith(builds));
}

function withDescendants(all: ProcessInfo[], isRoot: (each: ProcessInfo) => boolean): Set<ProcessInfo> {
  const found = new Set(all.filter(isRoot));
  for (const { pid } of found) {
    for (const each of all) if (each.parent === pid) found.add(each);
  }
  return found;
}

/** A shell at its prompt ignores SIGTERM; a hang-up is how one is asked to leave. */
export function politeSignal([program = '', ...args]: string[]): NodeJS.Signals {
  const isShell = /^-?(a|ba|c|da|fi|k|tc|z)?sh$/.test(basename(program));
  // Where `ps` gives the arguments, a start-up option's value may be several words.
  const startUp = args.findIndex((arg) => /^--(rcfile|init-file|init-command)$/.test(arg));
  const own = startUp < 0 ? args : args.slice(0, startUp);
  return isShell && own.every((arg) => /^(--.*|-[^c]+)$/.test(arg)) ? 'SIGHUP' : 'SIGTERM';
}

/** Ends a program and all that it started: by asking, then after `graceMs` by force. Returns any that are left. */
export async function killTree(family: Family, graceMs: number): Promise<number[]> {
  const known = new Set<string>();
  const look = async (): Promise<ProcessInfo[]> => {
    const members = membersOf(await listProcesses(family.mark), family, known);
    for (const member of members) known.add(identity(member));
    return members;
  };

  let members = await look();
  for (const { pid, command } of members) {
    signal(pid, politeSignal(command));
    signal(pid, 'SIGCONT');
  }
  const forceAt = performance.now() + graceMs;
  for (let pause = FIRST_LOOK_MS; members.length > 0; pause = Math.min(pause * 2, SLOWEST_LOOK_MS)) {
    const late = performance.now() - forceAt;
    if (late >= 0) for (const { pid } of members) signal(pid, 'SIGKILL');
    await sleep(pause);
    members = await look();
    if (late > GIVE_UP_MS) break;
  }
  return members.map(({ pid }) => pid);
}
