import type { Bus } from '@muster/bus/client';
import type { Home } from '@muster/config/home';
import type { ArgInput, FlagInput, InferredArgs, InferredFlags } from './oclif.ts';

/** What every command is given. */
export interface Cli {
  home: Home;
  /** Starts Muster if need be, and connects to it. */
  connect(): Promise<Bus>;
  /** Shows the board until the user leaves it. */
  openBoard(options?: BoardOptions): Promise<void>;
}

export interface BoardOptions {
  /** The session to select first. */
  selected?: string;
  /** Shown in the header, as when the board is a demo. */
  banner?: string;
  /** Another Muster than this command's own. */
  target?: { home: Home; bus: Bus };
}

/** What the board's bundle exports. */
export interface BoardModule {
  runBoard(target: { home: Home; bus: Bus }, options: BoardOptions): Promise<void>;
}

export interface Command<Args extends ArgInput = ArgInput, Flags extends FlagInput = FlagInput> {
  summary: string;
  description?: string;
  /** Command lines, each with what it does. */
  examples: Record<string, string>;
  args?: Args;
  flags?: Flags;
  /** What the words after `--` are, if the command takes any. Otherwise they are plain arguments. */
  passthrough?: string;
  /** Throws a `MusterError` to fail, or returns an exit code other than 0. */
  run(
    input: { args: InferredArgs<Args>; flags: InferredFlags<Flags>; passthrough: string[] },
    cli: Cli,
  ): Promise<number | void>;
}

export function defineCommand<Args extends ArgInput, Flags extends FlagInput>(
  command: Command<Args, Flags>,
): Command<Args, Flags> {
  return command;
}

/** Only the command that runs is evaluated. */
export async function loadCommand(name: string): Promise<Command> {
  const module = (await import(`./commands/${name.replace(' ', '/')}.ts`)) as { default: Command };
  return module.default;
}
