import { once } from 'node:events';
import { MusterError } from '@muster/protocol/errors';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { session } from '../options.ts';
import { note } from '../output/print.ts';
import { record } from '../recorder.ts';

export default defineCommand({
  summary: 'Record a session and its hooks, for a bug report',
  description:
    'It runs until Ctrl+C or the end of the session, and writes an asciicast for `muster replay`. The file holds what the screen shows, prompts included, so read it before you share it.',
  examples: {
    'muster record claude-1 bug.cast': 'Then make the wrong state happen again',
    'muster record claude-1 bug.cast --keys': 'With the keystrokes, which can hold a password',
  },
  args: { session, file: Args.string({ description: 'A new file to write', required: true }) },
  flags: { keys: Flags.boolean({ summary: 'Include what is typed', default: false }) },
  async run({ args: { session: reference, file }, flags: { keys } }, { connect }) {
    const bus = await connect();
    const found = await bus.call('sessions.find', { session: reference, prefix: true }, { repeatable: true });
    if (found.pid === null)
      throw new MusterError('refused', `${found.name} is not running. \`muster read\` shows its output.`);
    const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
    const started = (): void => note(`Recording ${found.name}. Ctrl+C stops.`);
    await record(bus, found, { file, keys, started, stopped });
    note(`Wrote ${file}.`);
  },
});
