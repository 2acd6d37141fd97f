import { MusterError } from '@muster/protocol/errors';
import { defineCommand } from '../command.ts';
import { Flags } from '../oclif.ts';
import { json, session } from '../options.ts';
import { print, printJson } from '../output/print.ts';

const READ_TIMEOUT_MS = 30_000;

export default defineCommand({
  summary: "Print a session's screen, history or conversation as plain text",
  description: 'It works after the program has ended, and does not mark the session as seen.',
  examples: {
    'muster read claude-1': 'What is on its screen now',
    'muster read build --source history --lines 200': 'The last 200 lines that it printed',
    'muster read claude-1 --source transcript --follow': 'Its conversation, turn by turn, as it goes on',
  },
  args: { session },
  flags: {
    source: Flags.option({
      summary: 'What to read',
      options: ['screen', 'history', 'transcript'] as const,
      default: 'screen',
    })(),
    lines: Flags.integer({ char: 'n', summary: 'Only this many lines, or turns, from the end', min: 1 }),
    follow: Flags.boolean({
      char: 'f',
      summary: 'Print new turns until it ends; with --json, one a line',
      default: false,
    }),
    json,
  },
  async run({ args, flags: { source, lines: last, follow, json: asJson } }, { connect }) {
    if (follow && source !== 'transcript')
      throw new MusterError(
        'usage',
        '--follow needs --source transcript. `muster attach --watch` follows a screen.',
      );
    const bus = await connect();
    if (source === 'transcript')
      return (await import('../transcript.ts')).printTranscript(bus, { ...args, last, follow }, asJson);
    const { id } = await bus.call(
      'sessions.find',
      { session: args.session, prefix: true },
      { repeatable: true },
    );
    const options = { timeoutMs: READ_TIMEOUT_MS, repeatable: true };
    const { lines } = await bus.call('pty.read', { id, source, lines: last }, options);
    return asJson ? printJson({ id, source, lines }) : print(lines);
  },
});
