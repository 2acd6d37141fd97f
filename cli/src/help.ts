import { type Command, loadCommand } from './command.ts';
import { print } from './output/print.ts';
import { style } from './output/style.ts';
import { table } from './output/table.ts';

const INTRO =
  'Muster runs coding agents in sessions that outlive every window, and says which one needs you.';

/** The commands of a first day come first. */
const EVERYDAY = ['run', 'ls', 'attach', 'next', 'send', 'answer', 'read', 'wait', 'kill', 'demo'];

function section(title: string, rows: string[][]): string[] {
  if (rows.length === 0) return [];
  return [[style.bold(title), ...table(rows.map((row) => ['', ...row]))].join('\n')];
}

export function usageOf(name: string, { args = {}, flags = {}, passthrough }: Command): string {
  const words = Object.entries(args).map(([arg, { required, multiple }]) => {
    const word = `${arg.toUpperCase()}${multiple ? '...' : ''}`;
    return required ? word : `[${word}]`;
  });
  const rest = [Object.keys(flags).length > 0 && '[FLAGS]', passthrough && `[-- ${passthrough}...]`];
  return ['muster', name, ...words, ...rest].filter(Boolean).join(' ');
}

export function argumentRows({ args = {} }: Command): [argument: string, help: string][] {
  return Object.entries(args).map(([name, { description = '' }]) => [name.toUpperCase(), description]);
}

export function flagRows({ flags = {} }: Command): [flag: string, help: string][] {
  return Object.entries(flags).map(([name, flag]) => {
    const long = `--${name}${flag.type === 'option' ? ` ${flag.helpValue ?? flag.options?.join('|') ?? name.toUpperCase()}` : ''}`;
    const initial = flag.type === 'option' && ['string', 'number'].includes(typeof flag.default);
    const help = `${flag.summary ?? flag.description ?? ''}${initial ? ` (default: ${String(flag.default)})` : ''}`;
    return [flag.char ? `-${flag.char}, ${long}` : long, help];
  });
}

export function showHelp(name: string, command: Command): void {
  const examples = Object.entries(command.examples).flatMap(([line, does]) => [
    [style.dim(`# ${does}`)],
    [line],
  ]);
  const parts = [
    command.summary,
    ...section('Usage', [[usageOf(name, command)]]),
    command.description,
    ...section('Arguments', argumentRows(command)),
    ...section('Flags', flagRows(command)),
    ...section('Examples', examples),
  ];
  print(parts.filter(Boolean).join('\n\n'));
}

export async function listCommands(names: string[]): Promise<void> {
  const rows = (some: string[]): Promise<string[][]> =>
    Promise.all(some.map(async (name) => [name, (await loadCommand(name)).summary]));
  const everyday = await rows(EVERYDAY.filter((name) => names.includes(name)));
  const others = await rows(names.filter((name) => !EVERYDAY.includes(name)));
  const parts =
    everyday.length > 0
      ? [
          INTRO,
          '`muster` alone opens the board.',
          ...section('Every day', everyday),
          ...section('More', others),
        ]
      : section('Commands', others);
  print([...parts, '`muster COMMAND --help` has the flags and examples.'].join('\n\n'));
}
