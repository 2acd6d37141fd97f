/**
 * A keeper is a shell that holds a terminal's descriptors and waits on a pipe from the host. Its first
 * line from the host arms it, and its second dismisses it. If the pipe ends in between, the host has died,
 * and the keeper runs an adopter: again and again, until one of them has a keeper of its own.
 */
import type { ChildProcess } from 'node:child_process';
import type { Context } from '@muster/bus/context';
import { serviceCommand } from '@muster/bus/revive';
import { holdBuild } from '@muster/config/builds';
import type { Beacon } from './beacon.ts';
import { spawnChild } from './program/children.ts';
import type { Program } from './program/launch.ts';
import { SHELL } from './program/wrapper.ts';

/** Where a keeper, and so an adopter, finds what it inherits. */
export const INHERITED = { master: 3, reports: 4, beacon: 5 };

/**
 * The first line names the keeper that this one relieves, since only one may answer a host's death. An
 * adopter that was killed (137) has not failed. From the fifth try on there is a pause, and an end to
 * trying once the program has gone.
 */
const SCRIPT = `read -r relieved || exit
[ -z "$relieved" ] || kill -KILL "$relieved"
read -r dismissed && exit
wrapper=$1 tries=0 failures=0
shift
until "$@" $$ $failures </dev/null; do
  [ $? = 137 ] || failures=$((failures + 1))
  [ $((tries += 1)) -lt 5 ] || { kill -0 "$wrapper" && sleep 5; } || exit
done`;

/** The pause before another try when the system refuses to start a process. */
const RETRY_MS = 1000;

export interface Kept {
  id: string;
  program: Program;
  beacon: Beacon;
  /** The keeper that started this process, if it is an adopter. */
  formerKeeper?: number;
}

export class Keeper {
  #shell: ChildProcess | undefined;

  constructor(
    private readonly context: Context,
    private readonly kept: Kept,
  ) {
    this.#start();
  }

  get pid(): number | undefined {
    return this.#shell?.pid;
  }

  dismiss(): void {
    this.#shell?.stdin?.end('\n');
  }

  #start(): void {
    const { home, build, log } = this.context;
    const { id, program, beacon, formerKeeper } = this.kept;
    const { pid, wrapper, master, reports } = program;
    // The program has ended, and the numbers of its descriptors may be in other use.
    if (!master.isOpen || !reports.isOpen) return;
    const adopter = [...serviceCommand(build.folder, 'adopter'), id, `${pid}`, `${wrapper}`];
    const failed = (error: unknown): void => {
      log.error('Could not start a keeper', { terminal: id, error });
      setTimeout(() => this.#start(), RETRY_MS);
    };
    try {
      const args = ['-c', SCRIPT, 'muster-keeper', `${wrapper}`, ...adopter];
      this.#shell = spawnChild(SHELL, args, ['pipe', 'ignore', 'ignore', master.fd, reports.fd, beacon.fd]);
    } catch (error) {
      return failed(error);
    }
    this.#shell.on('error', failed).on('exit', () => this.#start());
    // A pipe breaks when its keeper dies, and that is dealt with above.
    this.#shell.stdin
      ?.on('error', () => undefined)
      .write(`${process.ppid === formerKeeper ? formerKeeper : ''}\n`);
    try {
      if (this.pid) holdBuild(home, build.id, this.pid);
    } catch (error) {
      log.warn("Could not mark a keeper's build as in use", { error });
    }
  }
}
