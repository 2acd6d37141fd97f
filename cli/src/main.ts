import type { Bus } from '@muster/bus/client';
import { ownBuild } from '@muster/config/builds';
import { Home } from '@muster/config/home';
import {
  didYouMean,
  EXIT_CODES,
  isErrno,
  isMusterError,
  messageOf,
  MusterError,
} from '@muster/protocol/errors';
import { type BoardModule, type Cli, loadCommand } from './command.ts';
import { undoNpmStart } from './npm-start.ts';
import { flushOutput, note, print } from './output/print.ts';
import { parseInput } from './parse.ts';
import { connect } from './start/connect.ts';

const HELP = ['--help', '-h'];
const VERSION = ['--version', '-v', '-V', 'version'];
/** What other tools call these commands. */
const SYNONYMS = new Map(
  Object.entries({
    ls: ['list', 'ps', 'status', 'sessions'],
    run: ['start', 'spawn'],
    kill: ['stop'],
    dismiss: ['rm', 'remove', 'delete'],
    answer: ['approve', 'allow', 'deny'],
  }).flatMap(([name, words]) => words.map((word) => [word, name])),
);

function createCli(loadBoard: () => Promise<BoardModule>): Cli {
  const home = new Home();
  let connecting: Promise<Bus> | undefined;
  const cli: Cli = {
    home,
    connect: () => (connecting ??= connect(home)),
    async openBoard(options = {}) {
      const target = options.target ?? { home, bus: await cli.connect() };
      await (await loadBoard()).runBoard(target, options);
    },
  };
  return cli;
}

async function dispatch(argv: string[], loadBoard: () => Promise<BoardModule>): Promise<number | void> {
  const [first, second] = argv;
  if (VERSION.includes(first ?? '')) return print(`muster ${ownBuild().version} (${ownBuild().id})`);
  if (first === undefined && process.stdin.isTTY && process.stdout.isTTY)
    return createCli(loadBoard).openBoard();
  if (first === undefined || first === '--json') return dispatch(['ls', ...argv], loadBoard);
  if (first === 'help') return dispatch([...argv.slice(1), '--help'], loadBoard);
  if (HELP.includes(first)) return (await import('./help.ts')).listCommands(COMMAND_NAMES);

  const name = [`${first} ${second}`, first].find((candidate) => COMMAND_NAMES.includes(candidate));
  if (name === undefined) {
    const topic = COMMAND_NAMES.filter((known) => known.startsWith(`${first} `));
    if (topic.length > 0 && (!second || HELP.includes(second)))
      return (await import('./help.ts')).listCommands(topic);
    const [typed, known] = topic.length > 0 ? [`${first} ${second}`, topic] : [first, COMMAND_NAMES];
    const hint = didYouMean(SYNONYMS.get(typed) ?? typed, [
      ...known,
      ...known.map((each) => each.replace(/ .*/, '')),
    ]);
    throw new MusterError(
      'usage',
      `There is no command "${typed}".${hint || ' `muster --help` lists them.'}`,
    );
  }

  const command = await loadCommand(name);
  const words = argv.slice(name.split(' ').length);
  const own = words.slice(0, [...words, '--'].indexOf('--'));
  if (own.some((word) => HELP.includes(word))) return (await import('./help.ts')).showHelp(name, command);
  return command.run(await parseInput(name, command, words), createCli(loadBoard));
}

function endOnLostOutput(error: Error): never {
  // A reader such as `head` that has had enough is no failure.
  if (isErrno(error, 'EPIPE')) process.exit(0);
  note(`muster: The output is incomplete (${error.message}). Send it somewhere else.`);
  process.exit(1);
}

function describeFailure(error: unknown): string {
  // Any relative path can meet this.
  const isFolderGone = isErrno(error, 'ENOENT') && (error as NodeJS.ErrnoException).syscall === 'uv_cwd';
  return isFolderGone ? 'The current folder no longer exists. Go to another.' : messageOf(error);
}

export async function main(argv: string[], loadBoard: () => Promise<BoardModule>): Promise<void> {
  process.stdout.on('error', endOnLostOutput);
  undoNpmStart(process.env);
  let code: number;
  try {
    code = (await dispatch(argv, loadBoard)) ?? 0;
  } catch (error) {
    note(`muster: ${describeFailure(error)}`);
    code = isMusterError(error) ? (EXIT_CODES[error.code] ?? 1) : 1;
  }
  await flushOutput();
  // A write to a file fails at once, but its event would come after the exit.
  if (process.stdout.errored) endOnLostOutput(process.stdout.errored);
  process.exit(code);
}
