import type { Bus } from '@muster/bus/client';
import type { Input } from '@muster/protocol/catalog';
import { isMusterError, MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { style } from '../output/style.ts';

/** Each session's history is replayed, which takes up to a second after a flood. */

interface Found {
  /** A line of output has a `line`, and one of a conversation a `role`. */
  matches: {
    id: string;
    name: string;
    source: 'history' | 'transcript';
    text: string;
    line?: number;
    role?: string;
  }[];
  truncated: boolean;
}

async function inHistory(bus: Bus, { session, text, limit }: Input<'sessions.search'>): Promise<Found> {
  const sessions = session
    ? [await bus.call('sessions.find', { session, prefix: true }, READ)]
    : await bus.call('sessions.list', {}, READ);
  const names = new Map(sessions.map(({ id, name }) => [id, name]));
  const { matches, truncated } = await bus.call('pty.search', { ids: [...names.keys()], text, limit }, READ);
  return {
    matches: matches.map((match) => ({ ...match, name: names.get(match.id) ?? match.id, source: 'history' })),
    truncated,
  };
}

async function inTranscripts(bus: Bus, request: Input<'sessions.search'>): Promise<Found> {
  const { matches, truncated } = await bus.call('sessions.search', request, READ);
  return { matches: matches.map((match) => ({ ...match, source: 'transcript' })), truncated };
}

/** A dismissed session has a conversation and no output. */
function nothingIfDismissed(error: unknown): Found {
  if (!isMusterError(error, 'not-found')) throw error;
  return { matches: [], truncated: false };
}

function highlight(line: string, text: string): string {
  const pattern = new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'giu');
  return printable(line).replace(pattern, (match) => style.bold(style.yellow(match)));
}

export default defineCommand({
  summary: 'Find text in the output and the conversations of every session',
  description:
    'The text is taken literally, in any letter case, and past sessions are searched too.\nA match has its line number in `muster read --source history`, or its role in the transcript.\nIt exits with 1 when nothing is found.',
  examples: {
    'muster search ECONNREFUSED': 'Which session printed that',
    'muster search "tests failed" --session build': 'Look in one session',
    'muster search "rate limiter" --source transcript': 'Which conversation was about that',
    'muster search -- --force': 'Text that starts with a dash',
  },
  args: { text: Args.string({ description: 'What to find', required: true }) },
  flags: {
    session: Flags.string({ summary: 'Only this session', helpValue: 'S' }),
    source: Flags.option({
      summary: 'Only output, or only conversations',
      options: ['history', 'transcript'] as const,
    })(),
    limit: Flags.integer({ summary: 'The most lines to print', default: 200, min: 1, max: 10_000 }),
    json,
  },
  async run({ args: { text }, flags: { session, source, limit, json: asJson } }, { connect }) {
    if (text === '' || text !== printable(text))
      throw new MusterError('usage', 'Give one line of text to find.');
    const bus = await connect();
    const request = { session, text, limit };
    const results = await Promise.all([
      ...(source === 'transcript'
        ? []
        : [inHistory(bus, request).catch(source ? undefined : nothingIfDismissed)]),
      ...(source === 'history' ? [] : [inTranscripts(bus, request)]),
    ]);

    const all = results.flatMap(({ matches }) => matches);
    const found = all.slice(0, limit);
    if (asJson) printJson(found);
    else
      print(
        found.map(
          (at) =>
            `${style.cyan(printable(at.name))}${style.dim(`:${at.line ?? at.role}:`)} ${highlight(at.text, text)}`,
        ),
      );
    if (all.length > limit || results.some(({ truncated }) => truncated))
      note(`There are more than ${limit}. Narrow the search, or raise --limit.`);
    if (found.length === 0) note(`No session has "${text}".`);
    return found.length > 0 ? 0 : 1;
  },
});
