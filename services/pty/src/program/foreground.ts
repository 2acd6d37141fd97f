import type { Program } from './launch.ts';
import { commandLine, foregroundGroup } from './processes.ts';

/**
 * When to look after activity. A shell echoes Enter before it starts the command, and a launcher may
 * become another program a little later, all without output.
 */
const LOOKS_MS = [30, 200, 1500];
/**
 * Between looks while output goes on. A command's end must be known soon, since a shell would run what was
 * meant for it. A start follows input, which has its own looks, and most programs never start one.
 */
const BUSY_MS = { command: 250, program: 2000 };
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
  /** Which of `LOOKS_MS` is next. */
  #looks = 0;
  #printed = false;
  #stopped = false;

  constructor(
    private readonly program: Pids,
    private readonly found: (command: string[] | null) => void,
  ) {}

  /** There was output. */
  stir(): void {
    if (this.#looks < LOOKS_MS.length - 1) this.#printed = true;
    else this.lookSoon();
  }

  /** There was input, which may start or end a command. */
  lookSoon(): void {
    this.#looks = 0;
    this.#printed = false;
    this.#lookIn(LOOKS_MS[0]);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #lookIn(delay: number | undefined): void {
    clearTimeout(this.#timer);
    if (delay !== undefined && !this.#stopped) this.#timer = setTimeout(() => void this.#look(), delay);
  }

  async #look(): Promise<void> {
    const timer = this.#timer;
    const command = await foregroundOf(this.program);
    // Input since then has started the looks afresh.
    if (this.#stopped || timer !== this.#timer) return;
    this.found(command);
    const busy = this.#printed && this.#looks > 0;
    if (busy) this.#lookIn(command ? BUSY_MS.command : BUSY_MS.program);
    else this.#lookIn(LOOKS_MS[++this.#looks]);
    this.#printed = false;
  }
}
