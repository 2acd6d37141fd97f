import { didYouMean, isMusterError, messageOf, MusterError } from '@muster/protocol/errors';
import { parse } from '@oclif/core/parser';
import type { Command } from './command.ts';

type Input = Parameters<Command['run']>[0];

/** oclif's messages run over several lines and end in advice of their own. */
function oneLine(name: string, command: Command, error: unknown): string {
  const [unknownFlag] = (error as { flags?: string[] }).flags ?? [];
  const flags = Object.keys(command.flags ?? {}).map((flag) => `--${flag}`);
  const hint = unknownFlag && didYouMean(unknownFlag, flags);
  const cause = messageOf(error)
    .replace(/\s*See more help.*/s, '')
    .replace(/^Parsing (--\S+)/, '$1:')
    .replace(/^The following errors? occurred:/, '')
    .replace(
      /^Missing \d+ required args?:\s*(\S+)\s+(.*).*/s,
      (_, arg: string) => `Missing ${arg.toUpperCase()}`,
    )
    .replace(/\s+/g, ' ')
    .replace(/^ |\.? ?$/g, '');
  if (cause.endsWith('?')) return cause;
  return `${cause}.${hint || ` See \`muster ${name} --help\`.`}`;
}

export async function parseInput(name: string, command: Command, words: string[]): Promise<Input> {
  const cut = command.passthrough && words.includes('--') ? words.indexOf('--') : words.length;
  // oclif would fill a missing argument from standard input, and swallow what was meant for the command.
  const args = Object.entries(command.args ?? {}).map(([key, arg]) => [key, { ...arg, ignoreStdin: true }]);
  try {
    const parsed = await parse(words.slice(0, cut), { flags: command.flags, args: Object.fromEntries(args) });
    return { args: parsed.args, flags: parsed.flags, passthrough: words.slice(cut + 1) } as Input;
  } catch (error) {
    throw new MusterError(isMusterError(error) ? error.code : 'usage', oneLine(name, command, error));
  }
}
