import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { style } from '../output/style.ts';

/** Each session's history is replayed, which takes up to a second after a flood. */
const SEARCH_TIMEOUT_MS = 120_000;

function highlight(line: string, text: string): string {
  const pattern = new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'giu');
  return printable(line).replace(pattern, (match) => style.bold(style.yellow(match)));
}

export default defineCommand({
  summary: 'Find text in the history of every session',
  description:
    'The text is taken literally, in any letter case, and ended sessions are searched too.\nLine numbers are those of `muster read --source history`. It exits with 1 when nothing is found.',
  examples: {
    'muster search ECONNREFUSED': 'Which session printed that',
    'muster search "tests failed" --session build': 'Look in one session',
    'muster search -- --force': 'Text that starts with a dash',
  },
  args: { text: Args.string({ description: 'What to find', required: true }) },
  flags: {
    session: Flags.string({ summary: 'Only this session', helpValue: 'S' }),
    limit: Flags.integer({ summary: 'The most lines to print', default: 200, min: 1, max: 10_000 }),
    json,
  },
  async run({ args: { text }, flags: { session, limit, json: asJson } }, { connect }) {
    if (text === '' || text !== printable(text))
      throw new MusterError('usage', 'Give one line of text to find.');
    const bus = await connect();
    const again = { repeatable: true };
    const sessions = session
      ? [await bus.call('sessions.find', { session, prefix: true }, again)]
      : await bus.call('sessions.list', {}, again);
    const names = new Map(sessions.map(({ id, name }) => [id, name]));
    const request = { ids: [...names.keys()], text, limit };
    const { matches, truncated } = await bus.call('pty.search', request, {
      ...again,
      timeoutMs: SEARCH_TIMEOUT_MS,
    });

    const found = matches.map((match) => ({ ...match, name: names.get(match.id) ?? match.id }));
    if (asJson) printJson(found);
    else
      print(
        found.map((at) => `${style.cyan(at.name)}${style.dim(`:${at.line}:`)} ${highlight(at.text, text)}`),
      );
    if (truncated) note(`There are more than ${limit}. Narrow the search, or raise --limit.`);
    if (found.length === 0) note(`No session's history has "${text}".`);
    return found.length > 0 ? 0 : 1;
  },
});
