import { didYouMean, isMusterError, messageOf, MusterError } from '@muster/protocol/errors';
import { parse } from '@oclif/core/parser';
import type { Command } from './command.ts';

type Input = Parameters<Command['run']>[0];

/** Before a dash that starts no flag: in text such as "- a list item" or "--force is broken", or after `--flag=`. */
const PLAIN_DASH = /^(?=-[^\s=]*\s)|^--[\w-]+=(?=-)/;
/** Hides that dash from oclif. No argument can hold it. */
const SHIELD = '\0';

function unshielded(values: object): object {
  const restore = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(restore) : typeof value === 'string' ? value.replace(SHIELD, '') : value;
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, restore(value)]));
}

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
    .replace(/^Expected (.*) to be one of:/s, '"$1" is not one of')
    .replace(/=true cannot/, ' cannot')
    .replaceAll(SHIELD, '')
    .replace(/\s+/g, ' ')
    .replace(/^ |\.? ?$/g, '');
  if (cause.endsWith('?')) return cause;
  if (cause.startsWith('Unexpected argument'))
    return `${cause}. Put text in quotes${command.passthrough ? ", and a program's own words after --" : ''}, or see \`muster ${name} --help\`.`;
  return `${cause}.${hint || ` See \`muster ${name} --help\`.`}`;
}

export async function parseInput(name: string, command: Command, words: string[]): Promise<Input> {
  const cut = command.passthrough && words.includes('--') ? words.indexOf('--') : words.length;
  const own = words.slice(0, cut).map((word) => word.replace(PLAIN_DASH, `$&${SHIELD}`));
  // oclif would fill a missing argument from standard input, and swallow what was meant for the command.
  const args = Object.entries(command.args ?? {}).map(([key, arg]) => [key, { ...arg, ignoreStdin: true }]);
  try {
    const parsed = await parse(own, { flags: command.flags, args: Object.fromEntries(args) });
    const passthrough = words.slice(cut + 1);
    return { args: unshielded(parsed.args), flags: unshielded(parsed.flags), passthrough } as Input;
  } catch (error) {
    throw new MusterError(isMusterError(error) ? error.code : 'usage', oneLine(name, command, error));
  }
}
