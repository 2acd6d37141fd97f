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
  if (first === '--version' || first === '-v')
    return print(`muster ${ownBuild().version} (${ownBuild().id})`);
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
    const hint = didYouMean(typed, [...known, ...known.map((each) => each.replace(/ .*/, ''))]);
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

export async function main(argv: string[], loadBoard: () => Promise<BoardModule>): Promise<void> {
  // A reader such as `head` that has had enough is no failure.
  process.stdout.on('error', (error) => process.exit(isErrno(error, 'EPIPE') ? 0 : 1));
  undoNpmStart(process.env);
  let code: number;
  try {
    code = (await dispatch(argv, loadBoard)) ?? 0;
  } catch (error) {
    note(`muster: ${messageOf(error)}`);
    code = isMusterError(error) ? (EXIT_CODES[error.code] ?? 1) : 1;
  }
  await flushOutput();
  process.exit(code);
}
