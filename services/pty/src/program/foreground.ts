import type { Program } from './launch.ts';
import { commandLine, foregroundGroup } from './processes.ts';

/**
 * When to look after activity. A shell echoes Enter before it starts the command, and a launcher may
 * become another program a little later, all without output.
 */
const LOOKS_MS = [30, 200, 1500];
/** A terminal that keeps printing is looked at this often. */
const BUSY_MS = 250;
/** The start of a command line says which program it is; the rest is cut. */
const MAX_ARGUMENTS = 32;
const MAX_ARGUMENT_LENGTH = 1024;

type Pids = Pick<Program, 'pid' | 'wrapper'>;

/** The command line in a terminal's foreground, unless that is the program's own. */
export async function foregroundOf({ pid, wrapper }: Pids): Promise<string[] | null> {
  const group = await foregroundGroup(wrapper);
  const command = group > 0 && group !== pid && group !== wrapper ? await commandLine(group) : [];
  if (command.length === 0) return null;
  return command.slice(0, MAX_ARGUMENTS).map((each) => each.slice(0, MAX_ARGUMENT_LENGTH));
}

/** Follows a terminal's foreground. The system has no event for it, but it changes around input and output. */
export class Foreground {
  #timer: NodeJS.Timeout | undefined;
  #active = false;
  #stopped = false;

  constructor(
    private readonly program: Pids,
    private readonly found: (command: string[] | null) => void,
  ) {}

  /** There was output. */
  stir(): void {
    if (this.#timer) this.#active = true;
    else this.lookSoon();
  }

  /** There was input, which may start or end a command. */
  lookSoon(): void {
    this.#active = false;
    this.#schedule(0, LOOKS_MS[0]);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #schedule(step: number, delay: number | undefined): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (delay === undefined || this.#stopped) return;
    this.#timer = setTimeout(() => {
      if (this.#active) this.#schedule(0, BUSY_MS);
      else this.#schedule(step + 1, LOOKS_MS[step + 1]);
      this.#active = false;
      void foregroundOf(this.program).then((command) => this.#stopped || this.found(command));
    }, delay);
  }
}
